//! Pairs the negations of two texts, and weighs those that are left.

use core::ops::RangeInclusive;

use super::profile::{Denial, Force, NOWHERE, Profile, Term};
use super::vocabulary::{Part, spelling, stem};
use crate::dictionary::{Dictionary, Fact};
use crate::{Key, Label};

/// The severity of a pair that negates different words, which are probably synonyms.
const REWORDED: f32 = 0.1;

/// Forgets an earlier comparison, and finds where `other` echoes each negated word.
pub(super) fn begin(own: &mut Profile, other: &Profile) {
    for at in 0..own.denials().len() {
        let heads =
            own.denials().get(at).map_or([NOWHERE; 2], |denial| [denial.head, denial.second]);
        let [echo, second_echo] = heads.map(|head| echo(own, head, other).unwrap_or(NOWHERE));
        let phrase = own.denials().get(at).map_or(&[][..], |denial| own.phrase_of(denial));
        let affirmed = other.phrases().filter(|terms| terms.iter().all(|term| term.is_head == 0));
        let shared_with_affirmed = affirmed.map(|terms| shared(phrase, terms)).max().unwrap_or(0);
        if let Some(denial) = own.denials_mut().get_mut(at) {
            *denial = Denial {
                shared_with_affirmed,
                echo,
                second_echo,
                partner: NOWHERE,
                severity: 0.0,
                is_settled: 0,
                ..*denial
            };
        }
    }
}

/// The words of content in one phrase that the other has too. A long phrase counts by its start.
fn shared(own: &[Term], other: &[Term]) -> usize {
    const LONGEST_PHRASE: usize = 24;
    let content = own.iter().take(LONGEST_PHRASE).filter(|term| term.is(Part::Content));
    content
        .filter(|term| other.iter().take(LONGEST_PHRASE).any(|found| found.stem == term.stem))
        .count()
}

/// Whether each negation's phrase is more like one that the other text affirms than like the other's.
fn are_crossed(own: &Profile, a: &Denial, other: &Profile, b: &Denial) -> bool {
    let (ours, theirs) = (own.phrase_of(a), other.phrase_of(b));
    a.shared_with_affirmed > shared(ours, theirs) && b.shared_with_affirmed > shared(theirs, ours)
}

fn unnegated(profile: &Profile, stem: u32) -> impl Iterator<Item = usize> {
    let is_match = move |(_, term): &(usize, &Term)| term.stem == stem && term.is_head == 0;
    profile.terms().iter().enumerate().filter(is_match).map(|(at, _)| at)
}

/// How far apart two positions are, as shares of their texts.
fn distance(own: &Profile, at: usize, other: &Profile, other_at: usize) -> usize {
    at.saturating_mul(other.terms().len()).abs_diff(other_at.saturating_mul(own.terms().len()))
}

fn echo(own: &Profile, at: usize, other: &Profile) -> Option<usize> {
    let Term { stem, .. } = *own.terms().get(at)?;
    let has_one_more = unnegated(other, stem).count()
        > unnegated(own, stem).filter(|&own_at| own_at != at).count();
    unnegated(other, stem)
        .filter(|_| has_one_more)
        .min_by_key(|&other_at| distance(own, at, other, other_at))
}

/// Pairs each open negation of `own` with the nearest open one of `other` that `fits`.
fn pair<'a>(
    own: &mut Profile<'a>,
    other: &mut Profile<'a>,
    fits: impl Fn(&Profile, &Denial, &Profile, &Denial) -> bool,
    severity: impl Fn(&Denial, &Denial) -> f32,
) {
    for at in 0..own.denials().len() {
        let Some(&denial) = own.denials().get(at).filter(|denial| denial.is_settled == 0) else {
            continue;
        };
        let open = other
            .denials()
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, found)| found.is_settled == 0 && fits(own, &denial, other, found));
        if let Some((other_at, found)) =
            open.min_by_key(|(_, found)| distance(own, denial.head, other, found.head))
        {
            let severity = severity(&denial, &found);
            for (profile, at, partner) in [(&mut *own, at, other_at), (&mut *other, other_at, at)] {
                if let Some(denial) = profile.denials_mut().get_mut(at) {
                    (denial.partner, denial.severity, denial.is_settled) = (partner, severity, 1);
                }
            }
        }
    }
}

/// `not all` against `none` is a move, though both negate the same word.
fn differ_in_extent(a: &Denial, b: &Denial) -> bool {
    matches!(
        (a.force(), b.force()),
        (Force::Partial, Force::Plain | Force::Lexical)
            | (Force::Plain | Force::Lexical, Force::Partial)
    )
}

/// Pairs the negations of the same word. Most end here, and need no scope.
pub(super) fn by_head<'a>(reference: &mut Profile<'a>, hypothesis: &mut Profile<'a>) {
    let same_head = |own: &Profile, a: &Denial, other: &Profile, b: &Denial| {
        own.head(a).map(|term| term.stem) == other.head(b).map(|term| term.stem)
            && (a.force() == Force::Cancelled) == (b.force() == Force::Cancelled)
            && !are_crossed(own, a, other, b)
    };
    pair(reference, hypothesis, same_head, |a, b| if differ_in_extent(a, b) { 0.6 } else { 0.0 });
}

fn covers(denial: &Denial, profile: &Profile, at: usize) -> bool {
    profile.terms().get(at).is_some_and(|term| {
        term.span.covered_by(&denial.scope).is_some()
            && (denial.is_infinitive == 0 || term.span.start > denial.cue.start)
    })
}

/// Pairs the negations of which neither text affirms what the other negates.
pub(super) fn by_scope<'a>(reference: &mut Profile<'a>, hypothesis: &mut Profile<'a>) {
    let agree = |own: &Profile, a: &Denial, other: &Profile, b: &Denial| {
        let escapes = |echo: usize, denial: &Denial, profile: &Profile| {
            echo != NOWHERE && !covers(denial, profile, echo)
        };
        let (a_escapes, b_escapes) = (escapes(a.echo, b, other), escapes(b.echo, a, own));
        // A second word is weaker evidence, so it takes one on each side.
        let both_escape = escapes(a.second_echo, b, other)
            && a.echo == NOWHERE
            && escapes(b.second_echo, a, own)
            && b.echo == NOWHERE;
        let is_raised = a.is_raised != 0 && covers(a, own, b.echo)
            || b.is_raised != 0 && covers(b, other, a.echo);
        let stands =
            |denial: &Denial| denial.force() != Force::Cancelled || denial.may_stand_alone != 0;
        // Both texts have both words in one order, and `not` went from one word to the other.
        let has_hopped = a.is_verbal != 0
            && b.is_verbal != 0
            && a.echo != NOWHERE
            && b.echo != NOWHERE
            && a.force() != Force::Partial
            && (a.head < b.echo) == (a.echo < b.head);
        let have_same_reach = is_raised && !(a_escapes && b_escapes)
            || !a_escapes && !b_escapes && !both_escape && !has_hopped;
        have_same_reach && stands(a) && stands(b) && !are_crossed(own, a, other, b)
    };
    // The closest kinds of match go first, so that a faint negation cannot take a plain one's partner.
    let overlap = |own: &Profile, a: &Denial, other: &Profile, b: &Denial| {
        (a.echo != NOWHERE || b.echo != NOWHERE) && agree(own, a, other, b)
    };
    let alike = |own: &Profile, a: &Denial, other: &Profile, b: &Denial| {
        a.force() == b.force() && agree(own, a, other, b)
    };
    let severity = |a: &Denial, b: &Denial| match (a.echo, b.echo) {
        _ if differ_in_extent(a, b) => 0.6,
        (NOWHERE, _) | (_, NOWHERE) => REWORDED,
        _ => 0.0,
    };
    let overlap_as_peers = |own: &Profile, a: &Denial, other: &Profile, b: &Denial| {
        (a.force() == Force::Faint) == (b.force() == Force::Faint) && overlap(own, a, other, b)
    };
    pair(reference, hypothesis, overlap_as_peers, severity);
    pair(reference, hypothesis, alike, severity);
    pair(reference, hypothesis, overlap, severity);
    pair(reference, hypothesis, agree, severity);
}

/// Whether a negation's echo follows `or`, `and` or a comma, so that another's scope may take it in.
pub(super) fn is_listed(denial: &Denial, other: &Profile) -> bool {
    let before = other.terms().get(..denial.echo).unwrap_or_default();
    before
        .iter()
        .rev()
        .take(4)
        .find(|term| !term.is(Part::Function))
        .is_some_and(|term| term.is(Part::Link))
}

/// Weighs each open negation of `own`, and settles those that `other` says in another way.
pub(super) fn weigh(own: &mut Profile, text: &[u8], other: &Profile, dictionary: Dictionary) {
    let count =
        |profile: &Profile, part| profile.terms().iter().filter(|term| term.is(part)).count();
    let has_more = |part| count(other, part) > count(own, part);
    let open = own.denials().iter().filter(|denial| denial.is_settled == 0).count();
    let needs = |profile| {
        ["need", "require"]
            .into_iter()
            .any(|verb| unnegated(profile, stem(Label::new(verb), dictionary)).next().is_some())
    };
    let has_cancelled = other
        .denials()
        .iter()
        .any(|found| found.force() == Force::Cancelled && found.is_settled == 0);
    // `not until` is `only`, `not without` is `need`, and `nobody who does not` is `everybody`.
    let is_restated = (has_more(Part::Exclusive) || open == 2 && needs(other))
        && count(own, Part::Exception) > 0
        || has_more(Part::Universal) && open == 2;

    for at in 0..own.denials().len() {
        let Some(denial) = own.denials().get(at).filter(|denial| denial.is_settled == 0) else {
            continue;
        };
        let is_shared = is_listed(denial, other)
            && other
                .denials()
                .iter()
                .any(|found| covers(found, other, denial.echo) && found.head < denial.echo);
        let has_opposite = denial.echo == NOWHERE
            && own.head(denial).is_some_and(|head| {
                let word = spelling(text.get(head.span.range()).unwrap_or_default());
                opposites(word, dictionary)
                    .any(|stem| unnegated(other, stem).count() > unnegated(own, stem).count())
            });
        // In `nobody disagreed` against `nobody agreed`, the other text's word has a negation, but one fewer.
        let is_doubled = own.denials().iter().any(|twin| {
            twin.head == denial.head
                && other
                    .denials()
                    .get(twin.partner)
                    .and_then(|found| other.head(found))
                    .is_some_and(|head| Some(head.stem) == own.head(denial).map(|own| own.stem))
        });
        let severity = match (denial.force(), denial.echo != NOWHERE || is_doubled) {
            _ if is_shared || has_opposite => 0.0,
            (Force::Cancelled, _) => 0.0,
            _ if is_restated || is_said_by_neighbour(own, denial, other, dictionary) => 0.3,
            (Force::Plain, true) => 0.95,
            (Force::Plain | Force::Partial, _) => 0.7,
            (Force::Implied | Force::Lexical, true) => 0.85,
            _ if has_cancelled => 0.7,
            (Force::Implied, false) => 0.6,
            (Force::Lexical, false) => 0.25,
            (Force::Faint, true) => 0.2,
            (Force::Faint, false) => 0.15,
        };
        if let Some(denial) = own.denials_mut().get_mut(at) {
            (denial.severity, denial.is_settled) = (severity, u16::from(severity == 0.0));
        }
    }
}

/// Whether a word that only the other text has negates the echo, as in `stopped smoking`.
fn is_said_by_neighbour(
    own: &Profile,
    denial: &Denial,
    other: &Profile,
    dictionary: Dictionary,
) -> bool {
    const NEIGHBOURS: [(&str, RangeInclusive<isize>); 3] =
        [("stop", -1..=-1), ("quit", -1..=-1), ("doubt", -6..=-1)];
    denial.echo != NOWHERE
        && NEIGHBOURS.into_iter().any(|(word, places)| {
            let word = stem(Label::new(word), dictionary);
            let mut near = places
                .filter_map(|offset| other.terms().get(denial.echo.checked_add_signed(offset)?));
            near.any(|term| term.stem == word) && own.terms().iter().all(|term| term.stem != word)
        })
}

/// The stems of a word's antonyms, which the dictionary lists under its plain form.
fn opposites(word: Label, dictionary: Dictionary) -> impl Iterator<Item = u32> {
    let typed = word.as_str();
    let without = |ending| typed.strip_suffix(ending).map(Label::new);
    let with_e = typed.strip_suffix("ing").map(|rest| rest.chars().chain(['e']).collect());
    let forms = [
        Some(word),
        dictionary.get(Key::of(typed), Fact::Base),
        without("s"),
        without("d"),
        without("ed"),
        without("ing"),
        with_e,
    ];
    let opposites = move |form: Label| dictionary.all(Key::of(form.as_str()), Fact::Antonym);
    forms.into_iter().flatten().flat_map(opposites).map(move |opposite| stem(opposite, dictionary))
}

/// Pairs what is left, if it is more than faint: a negation that one text lost, the other has elsewhere.
pub(super) fn as_moved<'a>(reference: &mut Profile<'a>, hypothesis: &mut Profile<'a>) {
    let are_firm = |own: &Profile, a: &Denial, other: &Profile, b: &Denial| {
        a.force() != Force::Faint && b.force() != Force::Faint || are_crossed(own, a, other, b)
    };
    pair(reference, hypothesis, are_firm, |a, b| a.severity.max(b.severity).max(0.6));
}

/// Whether a pair is worth reporting.
pub(super) fn is_difference(denial: &Denial) -> bool {
    denial.severity > REWORDED
}
