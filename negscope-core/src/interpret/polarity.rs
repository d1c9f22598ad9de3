//! Words that need a negation, and those that take their place without one.

use super::clause::Clause;
use super::edit::{Edit, Edits};
use crate::english::Words;

/// Each of these licenses the polarity items after it, so those are not this negation's.
const OTHER_LICENSERS: &str = "not n't nt never no nor neither nobody nothing none nowhere without hardly if unless whether than before";
/// After these, `much` needs no negation.
const DEGREES: &str = "very too so that this as how";
/// `did not wait until noon` denies the waiting, but `did not leave until noon` says when.
const LASTING_VERBS: &str =
    "wait waited waiting stay stayed last lasted remain live lived continue sleep work keep hold";

/// Rewrites the items from the mark to `end`, where its clause ends, and those that trail it.
pub(super) fn rewrite(clause: &Clause, end: usize, edits: &mut Edits) {
    let words = clause.words;
    let is_command =
        clause.subject().is_none() && clause.verb.operator.is_some_and(|at| words.at(at).is("do"));
    let (mut at, mut has_indefinite) = (clause.verb.mark.end, false);
    while at < words.len() && !words.at(at).is(OTHER_LICENSERS) && (at < end || trails(words, at)) {
        let ends_phrase = |at: usize| {
            let word = words.at(at);
            !word.opens_noun_phrase() && !word.is("of")
                || word.is("today tonight tomorrow yesterday")
        };
        let (word, next) = (words.at(at), words.at(at + 1));
        let (count, replacement) = match (word.spelling(), next.spelling()) {
            ("any", "more") if words.before(at).is("have has had want need") => (1, "some"),
            ("any", "longer" | "more") if ends_phrase(at + 2) && !words.at(at + 2).is("than") => {
                (2, "still")
            }
            ("any", _) if next.is_tagged("JJR RBR") && ends_phrase(at + 2) => (1, "somewhat"),
            ("any", _) => (1, "some"),
            ("anymore", _) if next.is_noun() => (1, "some more"),
            ("anymore", _) => (1, "still"),
            ("anyone", _) => (1, "someone"),
            ("anybody", _) => (1, "somebody"),
            ("anything", _) => (1, "something"),
            ("anywhere", _) => (1, "somewhere"),
            ("anyplace", _) => (1, "someplace"),
            ("anytime", _) => (1, "sometime"),
            ("at", "all")
                if ends_phrase(at + 2)
                    || at == clause.verb.mark.end && words.at(at + 2).is_tagged("JJ") =>
            {
                (2, if has_indefinite { "" } else { "somewhat" })
            }
            ("as" | "just", "yet") => (2, "already"),
            ("yet", _) if !(words.before(at).is(", and") && next.is_word()) => (1, "already"),
            ("either", _)
                if !next.is_word() || next.is_tagged("CC") || next.is("so because as since") =>
            {
                (1, "too")
            }
            ("either", _) if !(at..words.len()).any(|later| words.at(later).is("or")) => (1, "one"),
            ("either", "of") => (1, "one"),
            ("much", _) if !next.is_word() && !words.before(at).is(DEGREES) => (1, "a lot"),
            ("long", _) if !next.is_word() && words.before(at).is("take taken last stay wait") => {
                (1, "a long time")
            }
            ("ever", _) if is_command => (1, ""),
            ("ever", "again") | ("whatsoever", _) => (1, ""),
            ("ever", _) if !next.is("since so -") => (1, "sometimes"),
            ("until" | "till", _) if at < end && !clause.main().is(LASTING_VERBS) => (1, "before"),
            _ => (0, ""),
        };
        if count > 0 && edits.get(at) == Edit::KEEP {
            edits.set_all(at..at + count, Edit::DROP);
            if !replacement.is_empty() {
                edits.set(at, Edit::replace(replacement));
            }
            has_indefinite |= word.spelling().starts_with("any");
        }
        at += count.max(1);
    }
}

/// Whether a word after the last role still belongs to the clause.
fn trails(words: Words, at: usize) -> bool {
    let word = words.at(at);
    if word.is_word() {
        let opens_clause =
            word.is_tagged("MD WRB") || word.is_verb() && !word.is_tagged("VB VBG VBN");
        !opens_clause && !word.is("and but so because")
    } else {
        word.is(",")
            && words.at(at + 1).is("either yet anymore ever")
            && !words.at(at + 2).is_word()
    }
}
