//! The stream of tokens, and where its sentences end.

use super::lexer::Lexer;
use super::rules::WordKind;
use super::{Shape, TextRules, Token, lines};
use crate::chars::{char_at, is_apostrophe, is_lower, is_upper};
use crate::slices::Lenient;

/// What the tokens so far say about the sentence ending here.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stop {
    No,
    /// After a full stop, `!`, `?` or a list's number.
    Certain,
    /// After an abbreviation or an ellipsis: only if a sentence's usual first word follows.
    BeforeStarter,
    /// After the likes of `hepatitis B.`: unless a small letter follows, as in `with E. coli`.
    BeforeCapital,
}

/// An iterator over a text's tokens, each with whether it opens a sentence.
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    lexer: Lexer<'a>,
    at: usize,
    /// The last two tokens of this sentence, the latest first.
    recent: [Option<Token>; 2],
    stop: Stop,
}

impl Iterator for Tokens<'_> {
    type Item = (Token, bool);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let token = self.lexer.token_from(self.at)?;
        let is_one_space_on =
            token.span.start == self.at + 1 && self.lexer.text.item(self.at) == b' ';
        let opens = match &self.recent[0] {
            Some(_) if is_one_space_on && self.stop == Stop::No => false,
            Some(previous) => self.divides(previous, &token),
            None => true,
        };
        if opens {
            (self.recent, self.stop) = ([None; 2], Stop::No);
        }
        self.stop = if self.lexer.text.item(token.span.end - 1).is_ascii_alphanumeric() {
            Stop::No
        } else {
            self.stop_after(&token)
        };
        (self.recent, self.at) = ([Some(token), self.recent[0]], token.span.end);
        Some((token, opens))
    }
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(rules: TextRules<'a>, text: &'a [u8], from: usize) -> Self {
        Self { lexer: Lexer { rules, text }, at: from, recent: [None; 2], stop: Stop::No }
    }

    fn divides(&self, previous: &Token, next: &Token) -> bool {
        let first = self.first_char(next);
        let stopped = match self.stop {
            _ if self.closes(next) || matches!(first, ',' | ';') => false,
            Stop::No => false,
            Stop::Certain => true,
            Stop::BeforeCapital => !is_lower(first),
            Stop::BeforeStarter => {
                is_upper(first) && self.lexer.rules.is(WordKind::Starter, next.key)
            }
        };
        stopped || lines::divide(&self.lexer, previous, next)
    }

    fn stop_after(&self, token: &Token) -> Stop {
        let text = self.lexer.text;
        let follows_number = matches!(self.recent, [Some(number), None] if number.shape() == Shape::Number && number.span.len() <= 2);
        match (self.first_char(token), text.part(token.span.range())) {
            (_, b".") => self.stop_after_full_stop(token),
            ('…', _) | (_, [.., b'.']) => Stop::BeforeStarter,
            // In notes, `swollen ?fracture` and `Imp:? UTI` are doubts about the next word.
            ('?', _)
                if !self.hugs_previous(token)
                    || matches!(
                        text.item(token.span.start - 1),
                        b':' | b',' | b'(' | b'-' | b'/'
                    ) =>
            {
                Stop::No
            }
            ('!' | '?' | '。' | '！' | '？' | '।' | '؟', _) => Stop::Certain,
            (')', _) if follows_number => Stop::Certain,
            _ if self.closes(token) => self.stop,
            _ => Stop::No,
        }
    }

    /// A lone letter before a full stop is an initial, unless it completes a phrase.
    fn stop_after_full_stop(&self, stop: &Token) -> Stop {
        match self.recent {
            [Some(letter), before]
                if letter.span.len() == 1
                    && is_upper(self.first_char(&letter))
                    && self.hugs_previous(stop) =>
            {
                let completes = |word: Token| {
                    is_lower(self.first_char(&word))
                        && !self.lexer.rules.is(WordKind::Connective, word.key)
                };
                if before.is_some_and(completes) {
                    Stop::BeforeCapital
                } else {
                    Stop::BeforeStarter
                }
            }
            _ => Stop::Certain,
        }
    }

    /// Whether a token is a mark that still belongs to the sentence before it.
    fn closes(&self, token: &Token) -> bool {
        let first = self.first_char(token);
        token.is_punctuation()
            && self.hugs_previous(token)
            && (is_apostrophe(first)
                || matches!(
                    first,
                    '"' | '”' | '»' | ')' | ']' | '!' | '?' | '.' | '_' | '*' | '」'
                ))
    }

    fn hugs_previous(&self, token: &Token) -> bool {
        self.recent[0].is_some() && token.span.start == self.at
    }

    fn first_char(&self, token: &Token) -> char {
        char_at(self.lexer.text, token.span.start).map_or(' ', |(c, _)| c)
    }
}
