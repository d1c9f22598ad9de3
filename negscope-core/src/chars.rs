//! Characters: reading them from bytes, sorting them into kinds, and folding their variants together.

use crate::offsets::is_continuation;
use crate::slices::Lenient;

/// The character at a byte offset, and its width. A byte that is not UTF-8 reads as U+FFFD.
#[inline]
pub(crate) fn char_at(text: &[u8], at: usize) -> Option<(char, usize)> {
    let first = *text.get(at)?;
    if first.is_ascii() { Some((char::from(first), 1)) } else { Some(wide_char(text.part(at..))) }
}

fn wide_char(bytes: &[u8]) -> (char, usize) {
    let width = bytes.item(0).leading_ones() as usize;
    let decoded = bytes.get(..width).and_then(|bytes| str::from_utf8(bytes).ok()?.chars().next());
    decoded.map_or((char::REPLACEMENT_CHARACTER, 1), |c| (c, width))
}

/// Each character with its offset.
pub(crate) fn chars(text: &[u8]) -> impl Iterator<Item = (usize, char)> + Clone {
    let mut at = 0;
    core::iter::from_fn(move || {
        let (c, width) = char_at(text, at)?;
        at += width;
        Some((at - width, c))
    })
}

/// The characters of a text from the last to the first.
pub(crate) fn chars_backward(text: &[u8]) -> impl Iterator<Item = (usize, char)> + Clone {
    (0..text.len())
        .rev()
        .filter(|&at| !is_continuation(text.item(at)))
        .filter_map(|at| Some((at, char_at(text, at)?.0)))
}

/// The characters that make up a word's identity, each with its offset.
pub(crate) fn folded(word: &[u8]) -> impl Iterator<Item = (usize, char)> + Clone {
    chars(word).flat_map(|(at, c)| {
        // Text from a PDF has ligatures.
        let (first, rest) = match c {
            'ﬀ' => (Some('f'), "f"),
            'ﬁ' => (Some('f'), "i"),
            'ﬂ' => (Some('f'), "l"),
            'ﬃ' => (Some('f'), "fi"),
            'ﬄ' => (Some('f'), "fl"),
            _ => (fold(c), ""),
        };
        first.into_iter().chain(rest.chars()).map(move |c| (at, c))
    })
}

/// The byte offset after a word's first `count` folded characters.
pub(crate) fn offset_after(word: &[u8], count: usize) -> usize {
    folded(word).nth(count).map_or(word.len(), |(at, _)| at)
}

/// The unaccented letters of U+00C0 to U+017F; `.` stands for a character that has none.
const LATIN_BASES: &[u8; 192] = b"aaaaaa.ceeeeiiii.nooooo..uuuuy..aaaaaa.ceeeeiiii.nooooo..uuuuy.y\
aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkk.lllllll\
lllnnnnnn...oooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

/// Drops case, accents, the values of digits and the shapes of quotes.
#[inline]
pub(crate) fn fold(c: char) -> Option<char> {
    Some(match c {
        '0'..='9' => '0',
        '`' => '\'',
        '\0'..='\x7f' => c.to_ascii_lowercase(),
        '“' | '”' | '„' | '«' | '»' => '"',
        '‐' | '‑' | '−' => '-',
        '–' | '―' => '—',
        '\u{c0}'..='\u{17f}' if LATIN_BASES.item(c as usize - 0xC0) != b'.' => {
            char::from(LATIN_BASES.item(c as usize - 0xC0))
        }
        'Ａ'..='Ｚ' | 'ａ'..='ｚ' => char::from(0x60 | c as u8 & 0x1F),
        _ if is_apostrophe(c) => '\'',
        _ if is_unseen_in_word(c) => return None,
        _ => c.to_lowercase().next()?,
    })
}

/// Whether a character has a small form. The tables of `char::is_uppercase` have a bounds check that
/// the compiler cannot remove.
#[inline]
pub(crate) fn is_upper(c: char) -> bool {
    c.is_ascii_uppercase() || !c.is_ascii() && c.to_lowercase().next() != Some(c)
}

/// Whether a character has a capital form.
#[inline]
pub(crate) fn is_lower(c: char) -> bool {
    c.is_ascii_lowercase() || !c.is_ascii() && c.to_uppercase().next() != Some(c)
}

pub(crate) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | 'ʼ' | '´' | '`' | '′' | '＇')
}

/// Combining accents, soft hyphens, joiners and variation selectors.
pub(crate) fn is_unseen_in_word(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}')
}

#[inline]
pub(crate) fn is_space(c: char) -> bool {
    c <= ' '
        || c >= '\x7f'
            && (c.is_whitespace()
                || c.is_control()
                || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}'))
}

/// Whether a character continues a word. Chinese and Japanese ones do not: each is a token.
#[inline]
pub(crate) fn is_word_part(c: char) -> bool {
    match c {
        '\0'..='\x7f' => c.is_ascii_alphanumeric(),
        'ʼ'
        | '–'..='…'
        | '।'
        | '॥'
        | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}'
        | '\u{20000}'..='\u{3ffff}' => false,
        // The scripts of South and Southeast Asia have signs that are not letters inside their words.
        '\u{900}'..='\u{eff}' => true,
        _ => c.is_alphanumeric() || is_unseen_in_word(c),
    }
}

/// Marks that stand for a word, unlike punctuation.
pub(crate) fn is_symbol(c: char) -> bool {
    matches!(
        c,
        '$' | '%'
            | '&'
            | '+'
            | '<'
            | '='
            | '>'
            | '@'
            | '£'
            | '€'
            | '¥'
            | '°'
            | '±'
            | '≤'
            | '≥'
            | '×'
    )
}
