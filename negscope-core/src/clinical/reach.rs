//! Which cues of a sentence reach a target: one walk to its left, and one to its right.

use core::ops::Range;

use super::triggers::{Line, Trigger};
use super::{Action, Meaning};
use crate::Span;
use crate::slices::Lenient;

/// Tokens in the longest aside in brackets that a walk steps over.
const LONGEST_ASIDE: usize = 40;
/// The kinds of answer, each of which has a cue of its own.
pub(super) const KINDS: [Meaning; 4] =
    [Meaning::STATUS, Meaning::HISTORICAL, Meaning::HYPOTHETICAL, Meaning::OTHER_PERSON];

/// What has been found to hold, with the cue for each of [`KINDS`].
#[derive(Clone, Copy, Default)]
pub(super) struct Verdict {
    pub meaning: Meaning,
    pub cues: [Span; 4],
}

impl Verdict {
    pub fn of(meaning: Meaning, cue: Span) -> Self {
        Self { meaning, cues: [cue; 4] }
    }

    /// Takes from `other` the kinds of answer that are still open.
    pub fn or(mut self, other: Self) -> Self {
        for (index, kind) in KINDS.into_iter().enumerate() {
            if !self.meaning.meets(kind) {
                self.meaning = self.meaning | other.meaning & kind;
                self.cues.put(index, other.cues.item(index));
            }
        }
        self
    }

    pub fn only(self, kept: Meaning) -> Self {
        Self { meaning: self.meaning & kept, ..self }
    }
}

/// The outcome of a walk.
#[derive(Default)]
pub(super) struct Walk {
    pub verdict: Verdict,
    /// Whether a comma, and whether a conjunction, lies between the target and its status cue.
    pub across_comma: bool,
    pub across_conjunction: bool,
    /// What can still arrive from beyond the sentence's edge.
    pub open: Meaning,
    /// A heading in the sentence ended the walk, so the section before it no longer counts.
    pub met_heading: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub line: Line<'a>,
    pub triggers: &'a [Trigger],
}

impl Reader<'_> {
    fn free_mark(&self, at: usize) -> u8 {
        if self.triggers.get(at).is_some_and(|trigger| trigger.in_phrase == 0) {
            self.line.mark(at)
        } else {
            0
        }
    }

    fn tokens_between(&self, range: Range<usize>) -> usize {
        range.take(u8::MAX.into()).filter(|&at| !self.line.is_hyphen(at)).count()
    }

    /// Walks left from a target on tokens `first..=last`. `vetoes(cue)` asks the network about the negation on those tokens.
    pub fn walk_left(
        &self,
        first: usize,
        last: usize,
        mut vetoes: impl FnMut(Range<usize>) -> bool,
    ) -> Walk {
        let mut walk = Walk { open: Meaning::ALL, ..Walk::default() };
        let (mut comma, mut conjunction, mut shielded) = (false, false, Meaning::NONE);
        let mut at = self.triggers.len().min(first + 1);
        while let Some(here) = at.checked_sub(1) {
            at = here;
            let Trigger { rule, length, stops_forward, shields, .. } = self.triggers.item(at);
            let end = at + usize::from(length);
            let is_own = at == first;
            if rule.action() == Action::Heading && end <= first {
                walk.verdict =
                    walk.verdict.or(Verdict::of(rule.forward, self.line.span(at, length.into())));
                walk.met_heading = true;
                break;
            }
            let acts = rule.action() != Action::Heading
                && !(is_own && (rule.is_as_written() || end > last));
            let mut meaning = passing(rule.forward, walk.open - shielded);
            if acts
                && meaning != Meaning::NONE
                && rule.reaches(self.tokens_between(end..first), comma)
            {
                if meaning.meets(Meaning::NEGATED)
                    && walk.verdict.meaning.meets(Meaning::UNCERTAIN)
                    && !comma
                    && !conjunction
                {
                    // `No findings suspicious for cancer` denies the doubt as well.
                    walk.verdict.meaning = walk.verdict.meaning - Meaning::STATUS;
                }
                if !walk.verdict.meaning.meets(Meaning::STATUS) && meaning.meets(Meaning::STATUS) {
                    if rule.asks_network() && end + 1 < first && vetoes(at..end) {
                        (meaning, walk.open) = (Meaning::NONE, walk.open - Meaning::STATUS);
                    }
                    (walk.across_comma, walk.across_conjunction) = (comma, conjunction);
                }
                walk.verdict =
                    walk.verdict.or(Verdict::of(meaning, self.line.span(at, length.into())));
            }
            if is_own {
                continue;
            }
            if rule.backward.meets(Meaning::STATUS) || rule.action() == Action::Sign {
                walk.open = walk.open - Meaning::STATUS;
            }
            // A dash that opens the line is a bullet.
            if at > 0 || self.line.is_word(0) {
                walk.open = walk.open - stops_forward;
            }
            shielded = shielded | if comma { Meaning::NONE } else { shields };
            conjunction |= rule.action() == Action::Conjunction && !comma;
            match self.free_mark(at) {
                b',' => comma = true,
                // A label begins something new, unless it is the cue's own, as in `Denies: fever`.
                b':' if at > 0 && self.triggers.item(at - 1).in_phrase == 0 => {
                    walk.open = walk.open - Meaning::NEGATED
                }
                b')' => {
                    at = (0..at)
                        .rev()
                        .take(LONGEST_ASIDE)
                        .find(|&open| self.free_mark(open) == b'(')
                        .unwrap_or(at)
                }
                _ => {}
            }
        }
        walk
    }

    /// Walks right from token `last`.
    pub fn walk_right(&self, last: usize) -> Walk {
        let mut walk = Walk { open: Meaning::ALL, ..Walk::default() };
        // A cue reaches back over a comma only in a list that a conjunction closes.
        let (mut comma, mut list_is_open) = (false, false);
        let mut at = last + 1;
        while let Some(&Trigger { rule, length, stops_backward, .. }) =
            self.triggers.get(at).filter(|_| walk.open != Meaning::NONE)
        {
            let end = at + usize::from(length).max(1);
            let meaning = passing(rule.backward, walk.open);
            if meaning != Meaning::NONE
                && !list_is_open
                && rule.reaches(self.tokens_between(last + 1..at), comma)
            {
                if !walk.verdict.meaning.meets(Meaning::STATUS) {
                    walk.across_comma = comma;
                }
                walk.verdict =
                    walk.verdict.or(Verdict::of(meaning, self.line.span(at, length.into())));
            }
            if (rule.forward | rule.backward).meets(Meaning::STATUS) {
                walk.open = walk.open - Meaning::STATUS;
            }
            walk.open = walk.open - stops_backward;
            // In `pneumonia, resolved` and `cancer (father)`, the mark only sets the cue off.
            let sets_off_cue =
                self.triggers.get(end).is_some_and(|next| next.rule.backward != Meaning::NONE);
            match (rule.action(), self.free_mark(at)) {
                (Action::Heading, _) => walk.open = Meaning::NONE,
                (Action::Conjunction, _) => {
                    list_is_open = false;
                    walk.across_conjunction |= !walk.verdict.meaning.meets(Meaning::STATUS);
                }
                _ if sets_off_cue => {}
                (_, b',') => (comma, list_is_open) = (true, true),
                (_, b':' | b'-') if end < self.triggers.len() => walk.open = Meaning::NONE,
                (_, b'(') => {
                    at = (end..self.triggers.len())
                        .take(LONGEST_ASIDE)
                        .find(|&close| self.free_mark(close) == b')')
                        .unwrap_or(end);
                    continue;
                }
                _ => {}
            }
            at = end;
        }
        walk.open = if comma { Meaning::NONE } else { walk.open };
        walk
    }
}

/// What is left of a cue's meaning where only `open` can pass. What `resolved` does not negate, it
/// does not put in the past either.
fn passing(meaning: Meaning, open: Meaning) -> Meaning {
    if meaning.meets(Meaning::STATUS - open) { Meaning::NONE } else { meaning & open }
}

/// Settles the two walks' claims to a target's status.
pub(super) fn combine(left: &Walk, right: &Walk) -> Verdict {
    // In `no rales or wheezes present` and `no pneumonia is suspected`, the word after is denied too.
    let is_in_negation = left.verdict.meaning.meets(Meaning::NEGATED)
        && (!left.across_comma || left.across_conjunction || right.across_conjunction);
    if is_in_negation
        || right.verdict.meaning.meets(Meaning::AFFIRMED)
            && left.verdict.meaning.meets(Meaning::UNCERTAIN)
            && !left.across_comma
    {
        left.verdict.or(right.verdict)
    } else {
        right.verdict.only(Meaning::STATUS).or(left.verdict).or(right.verdict)
    }
}
