//! What the English model's recipe needs of English: WordNet, a dictionary, and ways to negate a sentence.

pub mod affixes;
pub mod dictionary;
pub mod negate;
pub mod wordnet;
