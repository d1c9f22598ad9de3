//! Learning: gradient descent for the teacher and the small networks, and a solver for the SVR.

mod adam;
mod affine;
mod fit;
mod math;
mod parameters;
pub mod svr;

pub use affine::Affine;
pub use fit::{Learner, Schedule, fit, in_batches};
pub use math::{binary_cross_entropy, cpu_slice, dropout, sigmoid, tanh};
pub use parameters::Parameters;
