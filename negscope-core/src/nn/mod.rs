//! Quantized networks: numerics with no linguistics.

mod abreast;
pub(crate) mod activation;
pub(crate) mod embedding;
pub(crate) mod layer;
pub(crate) mod linear;
pub(crate) mod lstm;
mod network;

pub use abreast::MAX_BATCH;
pub use network::Logits;
pub(crate) use network::{MAX_INPUTS, Network, Scratch, ScratchSize};
