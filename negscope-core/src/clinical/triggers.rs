//! Which rule, if any, acts at each token of a sentence.

use bytemuck::{Pod, Zeroable};

use super::{Action, ClinicalStage, Meaning, Rule};
use crate::Span;
use crate::chars::{chars, chars_backward, is_space};
use crate::slices::Lenient;
use crate::text::{Shape, Token, line_breaks};

/// Words in the longest label that can follow an answer, as in `Fever: no  Night sweats: yes`.
const LONGEST_LABEL: usize = 3;

/// What the rules make of one token.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Trigger {
    /// The rule whose phrase opens here, with its direction settled.
    pub rule: Rule,
    /// The tokens of that phrase; 0 if there is none.
    pub length: u8,
    /// Nonzero inside a phrase, where punctuation has no effect of its own.
    pub in_phrase: u8,
    pub stops_forward: Meaning,
    pub stops_backward: Meaning,
    pub shields: Meaning,
}

/// A sentence's text and tokens, with the questions that rules ask of them.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a [u8],
    pub tokens: &'a [Token],
}

impl Line<'_> {
    /// The punctuation at a token, with every dash as `-`; 0 for a word or a hyphen, and past the end.
    pub fn mark(&self, at: usize) -> u8 {
        match self
            .tokens
            .get(at)
            .filter(|token| token.shape() == Shape::Punctuation)
            .map(|token| self.text.part(token.span.range()))
        {
            None => 0,
            Some([0xE2, 0x80, 0x90..=0x95]) => b'-',
            Some(bytes) => bytes.item(0),
        }
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| !token.is_punctuation())
    }

    pub fn is_hyphen(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.shape() == Shape::Hyphen)
    }

    fn is_dash(&self, at: usize) -> bool {
        self.mark(at) == b'-' || self.is_hyphen(at)
    }

    /// Whether a dash is the opposite of a plus nearby, as in `+nausea, -vomiting`, and no bullet.
    fn is_minus(&self, at: usize) -> bool {
        const NEARBY: usize = 12;
        let leads_word = |at: usize| {
            let (sign, word) = (self.tokens.item(at), self.tokens.get(at + 1));
            word.is_some_and(|word| word.shape() == Shape::Word && word.span.start == sign.span.end)
        };
        let is_plus =
            |at: usize| self.text.part(self.span(at, 1).range()) == b"+" && leads_word(at);
        self.mark(at) == b'-'
            && leads_word(at)
            && (at.saturating_sub(NEARBY)..self.tokens.len().min(at + NEARBY)).any(is_plus)
    }

    pub fn span(&self, at: usize, length: usize) -> Span {
        Span::new(self.tokens.item(at).span.start, self.tokens.item(at + length - 1).span.end)
    }

    /// The line breaks before a token. The start and the end of the text count as one.
    pub fn breaks_before(&self, at: usize) -> usize {
        match self.tokens.get(at) {
            Some(token) => {
                let gap_start =
                    chars_backward(self.text.part(..token.span.start)).find(|&(_, c)| !is_space(c));
                gap_start
                    .map_or(1, |(start, _)| line_breaks(self.text.part(start..token.span.start)))
            }
            None => {
                let rest = self.text.part(self.tokens.last().map_or(0, |token| token.span.end)..);
                chars(rest)
                    .find(|&(_, c)| !is_space(c))
                    .map_or(1, |(end, _)| line_breaks(rest.part(..end)))
            }
        }
    }

    /// Whether only bullets and the like stand before a token in its line.
    fn opens_line(&self, at: usize) -> bool {
        let first = at
            - (0..at)
                .rev()
                .take(4)
                .take_while(|&before| !self.is_word(before) && self.breaks_before(before + 1) == 0)
                .count();
        self.breaks_before(first) > 0
    }
}

impl ClinicalStage<'_> {
    /// Fills `triggers`, one for each token. The longest phrase wins and hides those inside it.
    pub(super) fn find_triggers(&self, line: Line, triggers: &mut [Trigger]) {
        triggers.fill(Trigger::default());
        let (mut at, mut signs_lead) = (0, false);
        while at < line.tokens.len() {
            let mut found = Trigger::default();
            self.matches(line.tokens.part(at..), |rule, length| match rule.action() {
                Action::None | Action::Affix | Action::Itself => {}
                Action::Stop => {
                    (found.stops_forward, found.stops_backward) =
                        (found.stops_forward | rule.forward, found.stops_backward | rule.backward)
                }
                Action::Shield => found.shields = found.shields | rule.forward,
                _ if length == found.length.into() => {}
                _ => {
                    if let Some(rule) = self.settle(rule, line, at, at + length, signs_lead) {
                        (found.rule, found.length) = (rule, length as u8);
                    }
                }
            });
            if found.rule.action() == Action::Sign {
                signs_lead = found.rule.forward != Meaning::NONE;
            }
            let length = usize::from(found.length);
            triggers.put(at, found);
            triggers.part_mut(at..at + length).iter_mut().for_each(|trigger| trigger.in_phrase = 1);
            at += length.max(1);
        }
    }

    /// The rule as it acts on tokens `start..end`, or `None` if it does not apply there.
    fn settle(
        &self,
        mut rule: Rule,
        line: Line,
        start: usize,
        end: usize,
        signs_lead: bool,
    ) -> Option<Rule> {
        let mut digits = line
            .text
            .part(line.span(start, end - start).range())
            .iter()
            .copied()
            .filter(u8::is_ascii_digit);
        let applies = match rule.action() {
            _ if rule.needs_zero() && digits.next() != Some(b'0') => false,
            Action::Heading => {
                // `History:` inside `Social history:` is no heading of its own, but a capital shows a new one.
                let may_open = start == 0
                    || !line.is_word(start - 1)
                    || line.text.item(line.tokens.item(start).span.start).is_ascii_uppercase()
                    || end - start > 1;
                let is_set_off =
                    line.mark(end) == b'-' || line.is_hyphen(end) || line.breaks_before(end) > 0;
                line.mark(end) == b':' && may_open || is_set_off && line.opens_line(start)
            }
            Action::Suffix => start > 0 && line.is_hyphen(start - 1),
            Action::Answer => self.ends_item(line, end),
            Action::Sign if end - start == 1 && line.is_dash(start) && !line.is_minus(start) => {
                false
            }
            Action::Sign => {
                let follows_word =
                    start > 0 && (line.is_word(start - 1) || line.mark(start - 1) == b')');
                let stands_apart = end - start == 1
                    && start > 0
                    && line.tokens.item(start - 1).span.end < line.tokens.item(start).span.start;
                if line.is_word(end)
                    && !self.ends_item(line, end)
                    && (signs_lead || stands_apart || !follows_word)
                {
                    rule.backward = Meaning::NONE;
                } else {
                    rule.forward = Meaning::NONE;
                }
                true
            }
            _ => true,
        };
        applies.then_some(rule)
    }

    /// Whether nothing of the same item stands at token `at` or after.
    pub(super) fn ends_item(&self, line: Line, at: usize) -> bool {
        if !line.is_word(at) {
            // `No: fever` and `no "real" pain` go on, but `Fever: no - cough: yes` does not.
            return !line.is_hyphen(at)
                && !matches!(
                    line.mark(at),
                    b':' | b'"' | b'\'' | b'/' | b'?' | b'*' | b'_' | b'[' | 0xE2
                )
                || at + 1 >= line.tokens.len() && line.mark(at) != b':';
        }
        let words = (at..).take(LONGEST_LABEL).take_while(|&next| line.is_word(next)).count();
        let is_answer = |token: &Token| {
            self.rules_of(token.key).iter().any(|rule| rule.action() == Action::Answer)
        };
        let follows_label = at >= 2 && line.mark(at - 2) == b':';
        follows_label
            && line.mark(at + words) == b':'
            && (words == 1 || line.tokens.get(at + words + 1).is_some_and(is_answer))
    }
}
