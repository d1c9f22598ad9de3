//! One target's answer, from its own word, its sentence, and the note around that.

use super::layout::Layout;
use super::reach::{Reader, Verdict, combine};
use super::triggers::Line;
use super::veto::Veto;
use super::{Action, ClinicalStage, Meaning, Rule};
use crate::segment::Segment;
use crate::slices::{Lenient, first_few};
use crate::text::{Token, Tokens};
use crate::{Key, Model, Span};

/// Bytes in the longest affix.
const LONGEST_AFFIX: usize = 16;

pub(super) fn judge(
    stage: &ClinicalStage,
    reader: Reader,
    layout: &Layout,
    answer: Verdict,
    target: Span,
    network: &mut Veto,
) -> Verdict {
    let line = reader.line;
    let first = line.tokens.partition_point(|token| token.span.end <= target.start);
    let last = line
        .tokens
        .partition_point(|token| token.span.start < target.end)
        .saturating_sub(1)
        .max(first);
    let left = reader.walk_left(first, last, |cue| network.vetoes(line, cue, first));
    let mut right = reader.walk_right(last);
    if answer.meaning != Meaning::NONE && !right.verdict.meaning.meets(Meaning::NEGATED) {
        // The answer settles a question, whose mark alone would make its targets uncertain.
        right.verdict = answer.or(right.verdict);
    }
    let mut verdict = combine(&left, &right);
    let affix = affix(
        stage,
        line.text,
        Span::new(line.tokens.item(first).span.start, line.tokens.item(last).span.end),
        target,
    );
    let has_suffix = || {
        let next = line.tokens.get(last + 1 + usize::from(line.is_hyphen(last + 1)));
        right.verdict.meaning.meets(Meaning::NEGATED)
            && next.is_some_and(|word| {
                stage.rules_of(word.key).iter().any(|rule| rule.action() == Action::Suffix)
            })
    };
    if (affix.meaning.meets(Meaning::NEGATED) || has_suffix())
        && left.verdict.meaning.meets(Meaning::NEGATED)
        && !left.across_comma
        && is_beside(line, left.verdict.cues[0], first)
    {
        // `Not afebrile` and `not pain-free`: the two cancel.
        verdict = Verdict::of(Meaning::AFFIRMED, Span::default()).or(verdict);
    } else {
        verdict = affix.or(own_words(stage, reader, first)).or(verdict);
    }
    if left.met_heading {
        verdict
    } else {
        verdict.or(layout.lead_in.only(left.open)).or(layout.section)
    }
}

/// What a target's first word says of it, or a negation in the phrase that the target is part of,
/// as `allergies` is of `no known allergies`.
fn own_words(stage: &ClinicalStage, Reader { line, triggers }: Reader, first: usize) -> Verdict {
    let says = |at: usize, wanted: fn(&&Rule) -> bool| {
        Some(Verdict::of(
            stage.rules_of(line.tokens.item(at).key).iter().find(wanted)?.forward,
            line.span(at, 1),
        ))
    };
    let opening = (0..=first)
        .rev()
        .take_while(|&at| triggers.item(at).in_phrase != 0)
        .find(|&at| triggers.item(at).length > 0)
        .unwrap_or(first);
    let negation = || (opening..first).find_map(|at| says(at, |rule| rule.asks_network()));
    says(first, |rule| rule.action() == Action::Itself).or_else(negation).unwrap_or_default()
}

fn is_beside(line: Line, cue: Span, token: usize) -> bool {
    line.tokens.part(token.saturating_sub(2)..token).iter().any(|before| before.span.end == cue.end)
}

/// What the rest of its word says of a target that is only part of one.
fn affix(stage: &ClinicalStage, text: &[u8], words: Span, target: Span) -> Verdict {
    let says = |piece: Span, direction: fn(&Rule) -> Meaning| {
        let bytes =
            text.get(piece.range()).filter(|bytes| (1..=LONGEST_AFFIX).contains(&bytes.len()));
        let rules = bytes.map_or(&[][..], |bytes| stage.rules_of(Key::of(bytes)));
        let rule = rules.iter().find(|rule| {
            matches!(rule.action(), Action::Affix | Action::Cue) && direction(rule) != Meaning::NONE
        });
        Verdict::of(rule.map_or(Meaning::NONE, direction), piece)
    };
    says(Span::new(words.start, target.start), |rule| rule.forward)
        .or(says(Span::new(target.end, words.end), |rule| rule.backward))
}

/// The answer that opens the next sentence, if this one is a question or a label: `Fever? No.`
pub(super) fn answer_after(
    stage: &ClinicalStage,
    model: &Model,
    segment: &Segment,
    line: Line,
) -> Verdict {
    let last = line.tokens.len() - 1;
    let has_leader = line.mark(last) == b'.' && line.span(last, 1).len() > "...".len();
    let asks = has_leader || matches!(line.mark(last), b'?' | b':');
    let Some(next) = segment.following.filter(|next| asks && next.context == next.next) else {
        return Verdict::default();
    };
    let tokens = Tokens::new(model.text, line.text, next.context)
        .enumerate()
        .take_while(|&(index, (_, opens))| index == 0 || !opens);
    let tokens: heapless::Vec<Token, 8> = first_few(tokens.map(|(_, (token, _))| token));
    let (line, mut verdict) = (Line { tokens: &tokens, ..line }, Verdict::default());
    stage.matches(&tokens, |rule, length| {
        if rule.action() == Action::Answer && stage.ends_item(line, length) {
            verdict = Verdict::of(rule.backward, line.span(0, length));
        }
    });
    verdict
}
