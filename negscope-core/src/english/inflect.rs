//! The spelling rules of regular verbs. A model's dictionary holds only what they get wrong.

use crate::dictionary::Fact;

/// A form that `do` can carry for a verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tense {
    /// As after `did`.
    Past,
    /// As after `does`.
    ThirdPerson,
}

impl Tense {
    /// The dictionary's name for an exception in this tense.
    pub fn fact(self) -> Fact {
        match self {
            Self::Past => Fact::Past,
            Self::ThirdPerson => Fact::ThirdPerson,
        }
    }
}

/// A form of a verb, in pieces, so that the letters that stay are kept as typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inflection<'a>(pub [&'a str; 3]);

impl<'a> Inflection<'a> {
    /// The regular form of a verb.
    pub fn regular(verb: &'a str, tense: Tense) -> Self {
        let is_vowel = |letter: u8| b"aeiou".contains(&letter.to_ascii_lowercase());
        let from_end = |back| verb.bytes().nth_back(back).unwrap_or(b'a').to_ascii_lowercase();
        let (stem, last) =
            verb.split_at_checked(verb.len().saturating_sub(1)).unwrap_or((verb, ""));
        let after_consonant = !is_vowel(from_end(1));
        Self(match (tense, from_end(0)) {
            (Tense::Past, b'y') if after_consonant => [stem, "", "ied"],
            (Tense::Past, b'e') => [verb, "", "d"],
            (Tense::Past, b'b' | b'd' | b'g' | b'l' | b'm' | b'n' | b'p' | b'r' | b't')
                if !after_consonant
                    && verb.bytes().filter(|&letter| is_vowel(letter)).count() == 1 =>
            {
                [verb, last, "ed"]
            }
            (Tense::Past, _) => [verb, "", "ed"],
            (Tense::ThirdPerson, b'y') if after_consonant => [stem, "", "ies"],
            (Tense::ThirdPerson, b's' | b'x' | b'z') => [verb, "", "es"],
            (Tense::ThirdPerson, b'h') if matches!(from_end(1), b'c' | b's') => [verb, "", "es"],
            (Tense::ThirdPerson, _) => [verb, "", "s"],
        })
    }
}
