//! Where one token ends. The answer depends on the text alone, so reading can restart at any token.

use super::rules::WordKind;
use super::{Shape, TextRules, Token};
use crate::chars::{
    char_at, chars, chars_backward, is_apostrophe, is_space, is_unseen_in_word, is_word_part,
    offset_after,
};
use crate::slices::Lenient;
use crate::{Key, Span};

/// Bytes in the longest abbreviation, clitic or ending worth looking up.
const LONGEST_LISTED: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexer<'a> {
    pub rules: TextRules<'a>,
    pub text: &'a [u8],
}

impl Lexer<'_> {
    /// The first token at or after `from`.
    #[inline(always)]
    pub fn token_from(&self, from: usize) -> Option<Token> {
        let byte = |at: usize| self.text.get(at).copied().unwrap_or(b' ');
        let mut start = from + usize::from(byte(from) == b' ');
        while matches!(byte(start), b'\n' | b'\r') {
            start += 1;
        }
        // Nearly every token is a plain word or a lone mark, after at most one space.
        let (key, end) = Key::of_ascii_letters(self.text, start);
        if end > start {
            let ends_word = match byte(end) {
                b' ' | b',' | b'\n' | b'\r' | b';' | b'!' | b'?' | b'"' | b')' | b'-' => true,
                b'.' => {
                    byte(end + 1) <= b' ' && !self.rules.knows(Key::of(self.text.get(start..=end)?))
                }
                _ => false,
            };
            if ends_word && self.rules.fused_split(key).is_none() {
                return Some(Token::new(Span::new(start, end), key, Shape::Word));
            }
        } else if matches!(byte(start), b',' | b';' | b'.') && byte(start + 1) != b'.' {
            let key = Key::of([byte(start)]);
            return Some(Token::new(Span::new(start, start + 1), key, Shape::Punctuation));
        }
        self.any_token_from(start)
    }

    #[inline(never)]
    fn any_token_from(&self, from: usize) -> Option<Token> {
        let start = self.past_unseen(from);
        let (first, width) = char_at(self.text, start)?;
        let end = if is_word_part(first) {
            self.word_end(start)
        } else {
            self.mark_end(start, first, width)
        };
        let token = Token::read(self.text, Span::new(start, end));
        let first_half = self
            .rules
            .fused_split(token.key)
            .map(|count| offset_after(self.text.part(start..end), count));
        Some(
            first_half
                .map_or(token, |length| Token::read(self.text, Span::new(start, start + length))),
        )
    }

    /// Skips what a reader does not see: spaces, soft hyphens and a terminal's colour codes.
    fn past_unseen(&self, mut at: usize) -> usize {
        loop {
            at = self.skip(at, |c| is_space(c) || is_unseen_in_word(c));
            let opens_code =
                self.text.get(at.wrapping_sub(1)..).is_some_and(|rest| rest.starts_with(b"\x1b["));
            let end =
                if opens_code { self.skip(at + 1, |c| matches!(c, '0'..='9' | ';')) } else { at };
            if !opens_code || self.text.get(end) != Some(&b'm') {
                return at;
            }
            at = end + 1;
        }
    }

    fn word_end(&self, start: usize) -> usize {
        let mut end = self.skip(start, is_word_part);
        // Each turn looks at a mark that has more of a word after it.
        while let Some((mark, width)) = char_at(self.text, end) {
            if matches!(mark, '.' | '/')
                && let Some(end) = self.abbreviation_end(start, end)
            {
                return end;
            }
            if self.text.part(end..).starts_with(b"://")
                || mark == '.' && self.text.part(start..end).eq_ignore_ascii_case(b"www")
            {
                return self.address_end(end);
            }
            let next_end = self.skip(end + width, is_word_part);
            if next_end == end + width || is_space(mark) {
                break;
            }
            let joins = if is_apostrophe(mark) {
                // A clitic begins at its apostrophe or, like `n't`, one letter before.
                match [end - 1, end].into_iter().find(|&at| self.is(WordKind::Clitic, at, next_end))
                {
                    Some(clitic) => return if clitic > start { clitic } else { next_end },
                    None => true,
                }
            } else if self.text.item(end - 1).is_ascii_digit()
                && self.text.item(end + width).is_ascii_digit()
            {
                matches!(mark, '.' | ',' | ':' | '/')
            } else {
                mark == '@' || mark == '.' && self.is(WordKind::Ending, end, next_end)
            };
            if !joins {
                break;
            }
            end = next_end;
        }
        end
    }

    /// The end of the longest abbreviation at `start` that takes in the mark at `mark`.
    fn abbreviation_end(&self, start: usize, mark: usize) -> Option<usize> {
        let limit = self.text.len().min(start + LONGEST_LISTED);
        let near = Self { text: self.text.part(..limit), ..*self };
        let (mut found, mut at, mut only_initials) =
            (None, mark, mark == start + 1 && self.text.item(start).is_ascii_alphabetic());
        while let Some(&byte @ (b'.' | b'/')) = near.text.get(at) {
            only_initials &= byte == b'.';
            let next_end = near.skip(at + 1, is_word_part);
            let is_initials = only_initials && at > mark;
            if is_initials || self.is(WordKind::Abbreviation, start, at + 1) {
                found = Some(at + 1);
            }
            if next_end == at + 1 || next_end == start + LONGEST_LISTED {
                break;
            }
            only_initials &= next_end == at + 2 && self.text.item(at + 1).is_ascii_alphabetic();
            if only_initials || self.is(WordKind::Abbreviation, start, next_end) {
                found = Some(next_end);
            }
            at = next_end;
        }
        found.or_else(|| self.is_number_prefix(start, mark + 1).then_some(mark + 1))
    }

    /// `No. 5` is a number, but in `Smoker: no. 2 children` the word answers a question.
    fn is_number_prefix(&self, start: usize, end: usize) -> bool {
        let mut before = chars_backward(self.text.part(..start))
            .map(|(_, c)| c)
            .take(4)
            .skip_while(|&c| is_space(c));
        let mut after = chars(self.text.part(end..))
            .map(|(_, c)| c)
            .take(2)
            .skip_while(|&c| matches!(c, ' ' | '\u{a0}'));
        after.next().is_some_and(|c| c.is_ascii_digit())
            && self.is(WordKind::NumberPrefix, start, end)
            && !matches!(before.next(), Some(':' | '?' | '-'))
    }

    /// A web address runs to the next space, less the sentence's own punctuation.
    fn address_end(&self, from: usize) -> usize {
        let end = self.skip(from, |c| c.is_ascii_graphic() && !matches!(c, '"' | '<' | '>'));
        self.text
            .part(from..end)
            .iter()
            .rposition(|&byte| byte.is_ascii_alphanumeric() || byte == b'/')
            .map_or(from, |last| from + last + 1)
    }

    fn mark_end(&self, start: usize, mark: char, width: usize) -> usize {
        if is_apostrophe(mark) {
            let near = Self {
                text: self.text.part(..self.text.len().min(start + LONGEST_LISTED)),
                ..*self
            };
            let end = near.skip(start + width, is_word_part);
            if self.is(WordKind::Clitic, start, end) {
                return end;
            }
        }
        let repeats = matches!(mark, '-' | '.' | '!' | '?' | '*' | '=' | '_' | '#' | '`' | '\'');
        if repeats { self.skip(start, |c| c == mark) } else { start + width }
    }

    fn is(&self, kind: WordKind, start: usize, end: usize) -> bool {
        end - start <= LONGEST_LISTED && self.rules.is(kind, Key::of(self.text.part(start..end)))
    }

    #[inline]
    pub fn skip(&self, mut at: usize, wanted: impl Fn(char) -> bool) -> usize {
        while let Some((_, width)) = char_at(self.text, at).filter(|&(c, _)| wanted(c)) {
            at += width;
        }
        at
    }
}
