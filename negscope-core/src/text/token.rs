//! A token and what the networks may know of it.

use bytemuck::{Pod, Zeroable};

use crate::chars::{chars, folded, is_space, is_symbol};
use crate::slices::Lenient;
use crate::{Key, Span};

/// What a token is made of. Case plays no part, so that capitals never change an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Letters, and perhaps marks among them.
    Word,
    /// Digits, and perhaps marks among them.
    Number,
    /// Both letters and digits.
    Mixed,
    /// A mark that stands for a word, such as `%`.
    Symbol,
    /// Any other mark.
    Punctuation,
    /// A hyphen with no space on either side.
    Hyphen,
    /// A piece of a word that an affix cue has split.
    Piece,
}

/// A word, number or mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Token {
    /// Its place in the text.
    pub span: Span,
    /// Its identity.
    pub key: Key,
    /// Tokens from the cue at hand: negative before it, and 0 in it.
    pub(crate) distance: i32,
    shape: u16,
    /// Its part of speech, as a position in the model's tag set.
    pub(crate) tag: u8,
    pub(crate) coarse_tag: u8,
}

impl Token {
    /// Reads the token at a span that lies within `text`.
    pub(crate) fn read(text: &[u8], span: Span) -> Self {
        let (key, end) = Key::of_ascii_letters(text.part(..span.end), span.start);
        if end == span.end {
            return Self::new(span, key, Shape::Word);
        }
        let word = plain_mark(text.part(span.range()));
        if matches!(word, [0xE2, 0x80, 0x93..=0x9F]) {
            // Dashes and curly quotes are common, and Unicode's tables are slow.
            return Self::new(span, Key::of(word), Shape::Punctuation);
        }
        let has = |kind: fn(char) -> bool| chars(word).any(|(_, c)| kind(c));
        let is_solid = |side: Option<&u8>| side.is_some_and(|&byte| !is_space(char::from(byte)));
        let shape = match (has(char::is_alphabetic), has(char::is_numeric)) {
            (true, true) => Shape::Mixed,
            (true, false) => Shape::Word,
            (false, true) => Shape::Number,
            _ if has(is_symbol) => Shape::Symbol,
            _ if folded(word).map(|(_, c)| c).eq(['-'])
                && is_solid(text.part(..span.start).last())
                && is_solid(text.get(span.end)) =>
            {
                Shape::Hyphen
            }
            _ => Shape::Punctuation,
        };
        Self::new(span, Key::of(word), shape)
    }

    #[inline]
    pub(crate) fn new(span: Span, key: Key, shape: Shape) -> Self {
        Self { span, key, distance: 0, shape: shape as u16, tag: 0, coarse_tag: 0 }
    }

    /// What the token is made of.
    pub fn shape(&self) -> Shape {
        use Shape::*;
        [Word, Number, Mixed, Symbol, Punctuation, Hyphen, Piece]
            .get(usize::from(self.shape))
            .copied()
            .unwrap_or(Word)
    }

    /// Whether the token is a mark that stands for no word.
    pub fn is_punctuation(&self) -> bool {
        matches!(self.shape(), Shape::Punctuation | Shape::Hyphen)
    }
}

/// The bytes from the first of some tokens to the last.
pub(crate) fn span_of(tokens: &[Token]) -> Span {
    let ends = tokens.first().zip(tokens.last());
    ends.map_or(Span::default(), |(first, last)| Span::new(first.span.start, last.span.end))
}

/// One spelling for marks that typists and treebanks write in several ways.
fn plain_mark(word: &[u8]) -> &[u8] {
    match word {
        b"``" | b"''" => b"\"",
        b"-LRB-" => b"(",
        b"-RRB-" => b")",
        [b'-', b'-', ..] if word.iter().all(|&byte| byte == b'-') => "—".as_bytes(),
        [b'.', b'.', ..] => "…".as_bytes(),
        _ => word,
    }
}
