//! Gradient descent, shared by the teacher and the small networks.

mod adam;
mod affine;
mod fit;
mod math;
mod parameters;

pub use affine::Affine;
pub use fit::{Learner, Schedule, batches_by_length, fit};
pub use math::{binary_cross_entropy, cpu_slice, dropout, sigmoid, tanh};
pub use parameters::Parameters;
