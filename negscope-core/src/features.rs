//! What a network is told about a token. Training and inference both ask here.

use serde::{Deserialize, Serialize};

use crate::Key;
use crate::chars::{chars, chars_backward, fold, folded, is_upper};
use crate::text::Token;

/// Characters in a prefix or suffix.
const AFFIX_LENGTH: usize = 3;
/// Distances share a value from each of these to the next.
const DISTANCE_STEPS: [u32; 10] = [1, 2, 3, 4, 5, 7, 10, 14, 20, 30];

/// One fact about a token. Each has its own table of vectors in a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Feature {
    /// The word itself.
    Word,
    /// Its first three characters.
    Prefix,
    /// Its last three characters.
    Suffix,
    /// Its [`Shape`](crate::text::Shape).
    Shape,
    /// Whether its first and second characters are capitals. No other feature sees case.
    Case,
    /// Whether it is part of the cue at hand.
    Cue,
    /// How far it is from that cue, and on which side.
    Distance,
    /// Its part of speech, from the model's own tagger.
    Tag,
    /// That part of speech in the model's coarser set.
    CoarseTag,
}

impl Feature {
    /// The feature's value for a token of `text`.
    pub fn of(self, text: &[u8], token: &Token) -> Key {
        let word = text.get(token.span.range()).unwrap_or_default();
        let number = match self {
            Self::Word => return token.key,
            // Marks have several spellings, which only their key evens out.
            Self::Prefix | Self::Suffix if token.is_punctuation() => return token.key,
            Self::Prefix => return Key::of_folded(folded(word).map(|(_, c)| c).take(AFFIX_LENGTH)),
            Self::Suffix if word.is_ascii() => {
                let mut backward = [0; AFFIX_LENGTH];
                backward.iter_mut().zip(word.iter().rev()).for_each(|(slot, &byte)| *slot = byte);
                return Key::of(backward);
            }
            Self::Suffix => {
                return Key::of_folded(
                    chars_backward(word).filter_map(|(_, c)| fold(c)).take(AFFIX_LENGTH),
                );
            }
            Self::Shape => token.shape() as u64,
            Self::Case => chars(word)
                .take(2)
                .zip([1, 2])
                .map(|((_, c), bit)| bit * u64::from(is_upper(c)))
                .sum(),
            Self::Cue => u64::from(token.distance == 0),
            Self::Distance => {
                let step =
                    DISTANCE_STEPS.partition_point(|&step| step <= token.distance.unsigned_abs());
                2 * step as u64 + u64::from(token.distance < 0)
            }
            Self::Tag => token.tag.into(),
            Self::CoarseTag => token.coarse_tag.into(),
        };
        Key::of_number(number)
    }

    pub(crate) fn needs_tags(self) -> bool {
        matches!(self, Self::Tag | Self::CoarseTag)
    }
}
