//! English words and their forms: what interpretations and comparisons know in code.

mod inflect;
mod word;

pub use inflect::{Inflection, Tense};
pub(crate) use word::{Auxiliary, Word, Words};
