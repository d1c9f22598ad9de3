//! Learning: gradient descent for the teacher and the small networks, and a solver for the SVR.

mod adam;
mod affine;
mod fit;
mod math;
mod parameters;
pub mod svr;

pub use affine::Affine;
pub use fit::{Learner, Schedule, batches_by_length, fit};
pub use math::{binary_cross_entropy, cpu_slice, dropout, sigmoid, tanh};
pub use parameters::Parameters;
