//! What the English model's recipe needs of English: WordNet, and ways to negate a sentence.

pub mod affixes;
pub mod negate;
pub mod wordnet;
