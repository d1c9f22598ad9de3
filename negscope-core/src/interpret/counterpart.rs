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
    if words.at(verb.mark.start).is("never")
        && words.before(verb.mark.start).is("almost nearly practically virtually")
    {
        edits.set(verb.mark.start - 1, Edit::DROP);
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
    // In `can't not go`, the operator belongs to the other negation.
    let is_own =
        |&at: &usize| !(at..verb.mark.start).any(|between| words.at(between).is("not n't nt"));
    let Some(at) = verb.operator.filter(is_own) else { return verb.main + 1 };
    let operator = words.at(at);
    let subject = if verb.is_inverted {
        words.at(verb.mark.end.max(at + 1))
    } else {
        words.at(words.before_adverbs(at))
    };
    // `Never have I seen` has no reason to stay inverted.
    let straightens = at > verb.mark.start && verb.is_inverted && verb.main != at;
    if straightens && words.at(verb.mark.end).is("before") {
        edits.set(verb.mark.end, Edit::DROP);
    }
    match operator.spelling() {
        "ca" => edits.set(at, Edit::replace("can")),
        "wo" => edits.set(at, Edit::replace("will")),
        "sha" => edits.set(at, Edit::replace("shall")),
        "ai" => edits.set(at, Edit::replace(for_aint(subject, clause))),
        // A short form cannot end its clause, as it would in `No, I'm not.`
        short
            if short.starts_with('\'') && !words.at(verb.mark.end).is_word() && verb.main == at =>
        {
            edits.set(at, Edit::replace(in_full(short)));
        }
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
        let after_subject = (at + 2..verb.main)
            .find(|&next| words.at(next).is_verb() || words.at(next).is_adverb());
        edits.set(after_subject.unwrap_or(verb.main), Edit::insert(operator.spelling()));
    }
    verb.main + 1
}

fn is_singular(subject: Word) -> bool {
    subject.is("he she it this that there") || subject.is_tagged("NN NNP")
}

fn in_full(short: &str) -> &str {
    match short {
        "'m" => "am",
        "'re" => "are",
        "'ve" => "have",
        "'ll" => "will",
        "'d" => "would",
        _ => "is",
    }
}

fn for_aint(subject: Word, clause: &Clause) -> &'static str {
    match (
        clause.auxiliary(clause.verb.finite(clause.words)) == Some(Auxiliary::Have),
        is_singular(subject),
    ) {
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
    let verbs = clause.coordinated(first);
    for &at in verbs.iter().filter(|&&at| !is_inflected(clause, words.at(at))) {
        let reclines = words.at(at).is("lie")
            && words.at(at + 1).is("down back awake still flat there in on beside");
        edits.set(
            at,
            if reclines && tense == Tense::Past {
                Edit::replace("lay")
            } else {
                Edit::inflect(tense)
            },
        );
    }
    verbs.last().unwrap_or(&first) + 1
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
