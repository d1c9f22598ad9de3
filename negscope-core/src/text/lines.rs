//! Whether a line break ends a sentence that has no full stop, or only wraps it.

use super::lexer::Lexer;
use super::rules::WordKind;
use super::{Shape, Token};
use crate::chars::{chars, chars_backward, fold, is_lower, is_upper};
use crate::slices::Lenient;

/// Text is wrapped at 60 to 100 columns, so a line well under or over that was ended on purpose.
const WRAPPED_LINE: core::ops::RangeInclusive<usize> = 48..=100;
/// Characters in the longest label, such as `Past medical history`.
const LONGEST_LABEL: usize = 32;

pub(super) fn divide(lexer: &Lexer, previous: &Token, next: &Token) -> bool {
    match line_breaks(lexer.text.part(previous.span.end..next.span.start)) {
        0 => false,
        1 => line_ends_sentence(lexer, previous, next),
        _ => true,
    }
}

pub(crate) fn line_breaks(gap: &[u8]) -> usize {
    let weight = |(at, c)| match c {
        // A CRLF that was converted once too often has two carriage returns.
        '\r' if matches!(gap.part(at + 1..), [b'\n', ..] | [b'\r', b'\n', ..]) => 0,
        '\n' | '\r' | '\u{b}' | '\u{85}' | '\u{2028}' => 1,
        '\u{c}' | '\u{2029}' => 2,
        _ => 0,
    };
    chars(gap).map(weight).sum()
}

fn line_ends_sentence(lexer: &Lexer, previous: &Token, next: &Token) -> bool {
    let in_line = |&c: &char| c != '\n' && c != '\r';
    let line =
        chars_backward(lexer.text.part(..previous.span.end)).map(|(_, c)| c).take_while(in_line);
    let line = line.filter(|&c| fold(c).is_some()).take(WRAPPED_LINE.end() + 1);
    let next_line = chars(lexer.text.part(next.span.start..)).map(|(_, c)| c).take_while(in_line);
    let (Some(last), Some(first)) = (line.clone().next(), next_line.clone().next()) else {
        return true;
    };

    if last == ':' || is_bullet(first) && next.span.len() == first.len_utf8() {
        return true;
    }
    // A lone capital is a name, as in `vitamin A`, and not the article.
    let is_connective = lexer.rules.is(WordKind::Connective, previous.key)
        && !(previous.span.len() == 1 && is_upper(last));
    if is_connective || matches!(last, '(' | '/' | '&') {
        return false;
    }
    let has_label = starts_with_label(next_line.clone());
    if is_list_number(lexer, next)
        || has_label && (is_upper(first) || line.clone().any(|c| c == ':'))
    {
        return true;
    }
    if last == ','
        || previous.shape() != Shape::Word
            && last == '-'
            && line.clone().nth(1).is_some_and(char::is_alphabetic)
    {
        return false;
    }
    let length = line.clone().count();
    let is_all_capitals = !line.clone().any(is_lower);
    if WRAPPED_LINE.contains(&length) {
        is_upper(first)
            && !is_all_capitals
            && (lexer.rules.is(WordKind::Starter, next.key) || !looks_wrapped(line, next_line))
    } else if is_lower(first) {
        // Someone who began the line with a capital would have begun a new sentence with one too.
        let began_with_capital = line.filter(|c| c.is_alphabetic()).last().is_some_and(is_upper);
        length < *WRAPPED_LINE.start() && (is_all_capitals || !began_with_capital)
    } else {
        true
    }
}

/// Whether a capital after a long line is a name in wrapped prose, and not a note's next item: the
/// line carries a sentence on, or the next is about as long, or ends the sentence in full.
fn looks_wrapped(
    line_backward: impl Iterator<Item = char> + Clone,
    next_line: impl Iterator<Item = char>,
) -> bool {
    const RAGGED_MARGIN: usize = 10;
    let (next_length, has_stop) = next_line
        .take(WRAPPED_LINE.end() + 1)
        .filter(|&c| fold(c).is_some())
        .fold((0usize, false), |(length, has_stop), c| {
            (length + 1, has_stop || matches!(c, '.' | '!' | '?'))
        });
    let length = line_backward.clone().count();
    let carries_on = line_backward.filter(|c| c.is_alphabetic()).last().is_some_and(is_lower);
    carries_on
        || length <= 80
            && next_length <= 80
            && (next_length.abs_diff(length) <= RAGGED_MARGIN || has_stop)
}

fn is_bullet(c: char) -> bool {
    // Word processors leave their bullets in the private-use area.
    matches!(c, '-' | '*' | '+' | '#' | '[' | '–' | '•' | '·' | '‣' | '⁃' | '■'..='◿' | '☐'..='☒' | '✓'..='✘' | '➢' | '\u{f000}'..='\u{f0ff}')
}

fn is_list_number(lexer: &Lexer, token: &Token) -> bool {
    token.shape() == Shape::Number
        && token.span.len() <= 2
        && matches!(lexer.text.get(token.span.end), Some(b'.' | b')'))
}

/// Whether a line opens with a few words and a colon.
fn starts_with_label(line: impl Iterator<Item = char>) -> bool {
    line.take(LONGEST_LABEL + 1)
        .find(|&c| matches!(c, ':' | ',' | '.' | ';' | '"' | '“' | '”' | '0'..='9'))
        == Some(':')
}
