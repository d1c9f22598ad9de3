//! Reads negation corpora into one shape, and scores predictions as the *SEM 2012 shared task did.

pub mod analysis;
pub mod bioscope;
pub mod brat;
pub mod conllu;
mod corpus;
mod error;
pub mod files;
pub mod jsonl;
pub mod measures;
pub mod norec;
mod passage;
mod predict;
pub mod propbank;
mod reading;
pub mod sem;

pub use corpus::{read, read_many};
pub use error::{Error, Result};
pub use passage::{Negation, Passage, Token};
pub use predict::{Task, sentences, tag_accuracy};
pub use reading::{Interpretation, Reading};
