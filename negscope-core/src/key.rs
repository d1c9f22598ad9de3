//! Words as numbers. Models store no strings, so this hash is part of the file format.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::chars::{fold, folded};

/// A 64-bit hash of a word, blind to case, accents, the values of digits and the shapes of quotes.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[serde(from = "[u8; 8]", into = "[u8; 8]")]
#[repr(transparent)]
pub struct Key(u64);

const EVERY_BYTE: u64 = u64::MAX / 0xFF;

impl Key {
    /// The key of a word.
    #[inline]
    pub fn of(word: impl AsRef<[u8]>) -> Self {
        match word.as_ref() {
            short if short.len() < 8 && short.is_ascii() => {
                let chunk =
                    |chunk: u64, &byte: &u8| chunk << 8 | fold(byte.into()).map_or(0, u64::from);
                Self(0).absorb(short.iter().rev().fold(0, chunk))
            }
            word => Self::of_folded(folded(word).map(|(_, c)| c)),
        }
    }

    /// The key of a small number, for features that are not words.
    pub fn of_number(number: u64) -> Self {
        Self(u64::MAX).absorb(number)
    }

    /// The key of a name, in which every byte counts as it is.
    pub(crate) fn of_bytes(name: &[u8]) -> Self {
        (0..=name.len()).step_by(8).fold(Self(1), |key, at| key.absorb(eight_bytes(name, at)))
    }

    /// The key of this phrase with one more word.
    #[inline]
    pub fn then(self, word: Self) -> Self {
        Self(self.0.rotate_left(17)).absorb(word.0)
    }

    pub(crate) fn of_folded(word: impl Iterator<Item = char>) -> Self {
        let (mut key, mut chunk, mut filled) = (Self(0), 0, 0);
        for c in word {
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                chunk |= u64::from(byte) << (8 * filled);
                filled += 1;
                if filled == 8 {
                    (key, chunk, filled) = (key.absorb(chunk), 0, 0);
                }
            }
        }
        key.absorb(chunk)
    }

    /// Finds the end of the ASCII letters at `start`, and their key, eight bytes at a time.
    #[inline]
    pub(crate) fn of_ascii_letters(text: &[u8], start: usize) -> (Self, usize) {
        let (mut key, mut at) = (Self(0), start);
        loop {
            let lower = eight_bytes(text, at) | (0x20 * EVERY_BYTE);
            // Adding to seven bits sets the eighth where a byte has reached a bound.
            let reaches =
                |bound: u8| (lower & (0x7F * EVERY_BYTE)) + (0x80 - u64::from(bound)) * EVERY_BYTE;
            let others = !(reaches(b'a') & !reaches(b'z' + 1) & !lower) & (0x80 * EVERY_BYTE);
            if others != 0 {
                let letters = others.trailing_zeros() / 8;
                return (key.absorb(lower & ((1 << (8 * letters)) - 1)), at + letters as usize);
            }
            (key, at) = (key.absorb(lower), at + 8);
        }
    }

    /// The key of a run of ASCII letters whose end is known.
    #[inline(always)]
    pub(crate) fn of_letters(text: &[u8], start: usize, end: usize) -> Self {
        let (mut key, mut at) = (Self(0), start);
        let lower = |at| eight_bytes(text, at) | (0x20 * EVERY_BYTE);
        while at + 8 <= end {
            (key, at) = (key.absorb(lower(at)), at + 8);
        }
        key.absorb(lower(at) & ((1 << (8 * (end - at))) - 1))
    }

    #[inline]
    fn absorb(self, chunk: u64) -> Self {
        let mixed = (self.0 ^ chunk).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        Self(mixed ^ mixed >> 32)
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}

/// The bytes at an offset, with zeros past the end of the text.
#[inline]
fn eight_bytes(text: &[u8], at: usize) -> u64 {
    let rest = text.get(at..).unwrap_or_default();
    match rest.first_chunk() {
        Some(&bytes) => u64::from_le_bytes(bytes),
        None => rest.iter().rev().fold(0, |chunk, &byte| chunk << 8 | u64::from(byte)),
    }
}

impl From<[u8; 8]> for Key {
    fn from(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }
}

impl From<Key> for [u8; 8] {
    fn from(key: Key) -> Self {
        key.0.to_le_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_agrees_with_the_general_one() {
        let letters = b"AzaZUncharacteristically";
        for (length, next) in
            (0..letters.len()).flat_map(|length| (0..=255u8).map(move |next| (length, next)))
        {
            let mut text = *letters;
            text[length] = next;
            let expected = (Key::of(&letters[..length]), length);
            assert_eq!(Key::of_letters(&text, 0, length), expected.0);
            assert_eq!(Key::of_ascii_letters(&letters[..length], 0), expected);
            assert_eq!(Key::of_ascii_letters(&text, 0) == expected, !next.is_ascii_alphabetic());
        }
    }

    #[test]
    fn spellings_of_one_word_share_a_key() {
        for (a, b) in [
            ("NOT", "not"),
            ("n’t", "n't"),
            ("ningún", "ningu\u{301}n"),
            ("Żółć", "zolc"),
            ("НЕТ", "нет"),
            ("eﬀusion", "Ｅｆfusion"),
            ("identiﬁed", "identified"),
            ("1892", "2024"),
        ] {
            assert_eq!(Key::of(a), Key::of(b), "{a} and {b}");
        }
        assert_ne!(Key::of("not"), Key::of("note"));
        assert_ne!(Key::of("ø"), Key::of("o"));
    }
}
