//! The positive counterpart, as an edit for each word: the three steps of Blanco and Sarabi's 4.1.

use super::clause::Clause;
use super::edit::{Edit, Edits};
use super::polarity;
use crate::dictionary::Fact;
use crate::english::{Auxiliary, Tense, Word};

pub(super) fn plan(clause: &Clause, edits: &mut Edits) {
    drop_mark(clause, edits);
    let end = repair_verb(clause, edits);
    polarity::rewrite(clause, end.max(clause.end()), edits);
}

fn drop_mark(Clause { words, verb, .. }: &Clause, edits: &mut Edits) {
    edits.set_all(verb.mark.clone(), Edit::DROP);
    if words.before(verb.mark.end).is("longer") {
        edits.set(verb.mark.start, Edit::replace("still"));
    }
    // What `still` has not happened, in the positive `already` has.
    let before = verb.operator.map_or(verb.mark.start, |operator| operator.min(verb.mark.start));
    for at in [before, verb.mark.start].into_iter().filter(|&at| words.before(at).is("still")) {
        edits.set(at - 1, Edit::replace("already"));
    }
    // `never ever` is one mark, said twice.
    let echo = verb.mark.end + usize::from(words.at(verb.mark.end).is(","));
    if words.at(verb.mark.start).is("never") && words.at(echo).is("ever") {
        edits.set_all(verb.mark.end..echo + 1, Edit::DROP);
    }
}

/// Returns the position just past the last verb that shares the negation.
fn repair_verb(clause: &Clause, edits: &mut Edits) -> usize {
    let Clause { words, verb, .. } = clause;
    let Some(at) = verb.operator else { return verb.main + 1 };
    let operator = words.at(at);
    let subject = if verb.is_inverted {
        words.at(verb.mark.end.max(at + 1))
    } else {
        words.at(words.before_adverbs(at))
    };
    // `Never have I seen` has no reason to stay inverted.
    let straightens = at > verb.mark.start && verb.is_inverted && verb.main != at;
    match operator.spelling() {
        "ca" => edits.set(at, Edit::replace("can")),
        "wo" => edits.set(at, Edit::replace("will")),
        "sha" => edits.set(at, Edit::replace("shall")),
        "ai" => edits.set(at, Edit::replace(for_aint(subject, clause.main()))),
        "are" if verb.is_inverted && subject.is("i") => edits.set(at, Edit::replace("am")),
        "need" | "dare" if !verb.is_inverted && verb.main != at => {
            if !words.at(verb.mark.end).is("to") {
                edits.set(verb.mark.start, Edit::replace("to"));
            }
            if is_singular(subject) {
                edits.set(at, Edit::inflect(Tense::ThirdPerson));
            }
        }
        _ => {}
    }
    if operator.auxiliary() == Some(Auxiliary::Do)
        && verb.main != at
        && (!verb.is_inverted || straightens)
    {
        edits.set(at, Edit::DROP);
        let tense = match operator.spelling() {
            "did" => Some(Tense::Past),
            "does" => Some(Tense::ThirdPerson),
            _ => subject.is("he she").then_some(Tense::ThirdPerson),
        };
        return tense.map_or(verb.main + 1, |tense| inflect_verbs(clause, tense, edits));
    }
    if straightens {
        edits.set(at, Edit::DROP);
        edits.set(at + 2, Edit::insert(operator.spelling()));
    }
    verb.main + 1
}

fn is_singular(subject: Word) -> bool {
    subject.is("he she it this that there") || subject.is_tagged("NN NNP")
}

fn for_aint(subject: Word, main: Word) -> &'static str {
    match (main.is("got seen been had done heard"), is_singular(subject)) {
        (true, true) => "has",
        (true, false) => "have",
        (false, true) => "is",
        (false, false) if subject.is("i") => "am",
        (false, false) => "are",
    }
}

/// Moves the tense of `do` to each verb that it served, and returns the position past the last.
pub(super) fn inflect_verbs(clause: &Clause, tense: Tense, edits: &mut Edits) -> usize {
    let Clause { words, verb, .. } = clause;
    let first =
        (verb.mark.end..verb.main).find(|&at| words.at(at).is("have be")).unwrap_or(verb.main);
    let last = last_coordinated(clause, first);
    for at in (first..=last).filter(|&at| at == first || is_coordinated(clause, at)) {
        if !is_inflected(clause, words.at(at)) {
            edits.set(at, Edit::inflect(tense));
        }
    }
    last + 1
}

/// People do type `didn't went`, `didn't liked` and `doesn't works`.
fn is_inflected(Clause { dictionary, .. }: &Clause, word: Word) -> bool {
    let ends = |ending: &str| word.spelling().ends_with(ending);
    if dictionary.get(word.key, Fact::Past).is_some() {
        return false;
    }
    dictionary.get(word.key, Fact::Base).is_some()
        || word.is_tagged("VBD VBN") && ends("ed") && !ends("eed")
        || word.is_tagged("VBZ") && ends("s") && !ends("ss") && !ends("us")
}

/// Whether a word is a bare verb after `and`, `or` or a comma.
fn is_coordinated(Clause { words, .. }: &Clause, at: usize) -> bool {
    let link = words.before_adverbs(at);
    let word = words.at(at);
    // In `smoke or drink`, a verb on one side makes the other a verb too.
    let follows_verb = words.before(link).is_tagged("VB VBP") && word.is_tagged("NN JJ");
    words.at(link).is("and or , /")
        && word.is_word()
        && (word.is_tagged("VB VBP") || follows_verb)
        && !word.is("am are")
}

/// The last verb of a list such as `eat, drink or smoke`. A list ends with `and` or `or`.
fn last_coordinated(clause: &Clause, first: usize) -> usize {
    let words = clause.words;
    let is_subordinate = (0..clause.verb.mark.start)
        .rev()
        .take_while(|&at| words.at(at).is_word())
        .any(|at| words.at(at).is("if when unless since because as"));
    let (mut last, mut latest) = (first, first);
    for at in first + 1..words.len() {
        let word = words.at(at);
        if is_coordinated(clause, at) {
            let link = words.before_adverbs(at);
            if !words.at(link).is(",") {
                last = at;
            } else if is_subordinate && link != latest + 1 {
                // The main clause of `If he doesn't come soon, call me`.
                break;
            }
            latest = at;
        } else if word.is_tagged("VB VBP MD") || word.is("; : but please") {
            break;
        }
    }
    last
}
