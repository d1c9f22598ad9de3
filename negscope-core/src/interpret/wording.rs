//! The sentence of each interpretation: the counterpart with one part left open, and then denied.

use super::clause::{Argument, Clause};
use super::counterpart::inflect_verbs;
use super::edit::{Change, Edit, Edits};
use super::pen::Pen;
use super::placeholder::{PEOPLE, Placeholder, Referent};
use crate::dictionary::Fact;
use crate::english::{Auxiliary, Tense};

/// `John eats something, but not meat.` The edits are the counterpart's, and may be changed.
pub(super) fn of_role(
    clause: &Clause,
    argument: &Argument,
    placeholder: &Placeholder,
    edits: &mut Edits,
    pen: &mut Pen,
) {
    let (role, mut end) = (argument.words.clone(), clause.end().max(argument.words.end));
    let open = role.start + placeholder.kept..role.end;
    if clause.is_subject(argument) {
        end = end.max(clause.end_of_predicate());
        agree(clause, role.end, placeholder.words == PEOPLE, edits);
    }
    let follows_subject = clause.subject().is_some_and(|subject| subject.words.start < role.start);
    let is_medial = !argument.is_core()
        && role.len() == 1
        && follows_subject
        && role.end <= clause.verb.main.max(clause.verb.mark.end + 1)
        && role.end < end;
    pen.edited(0..open.start, edits);
    if is_medial {
        pen.skip(open)
    } else {
        pen.replace(open, placeholder.words)
    }
    pen.edited(role.end..end, edits);
    if is_medial {
        pen.add(placeholder.words);
    }
    let is_bare_clause = argument.is_core()
        && role.start > clause.verb.main
        && clause.words.at(role.start).is("i he she we they there you it")
        && clause.words.at(clause.words.past_adverbs(role.start + 1)).is_tagged("VBZ VBP VBD MD")
        && role.len() > 1;
    pen.add(if is_bare_clause { ", but not that" } else { ", but not" });
    pen.quote(role);
    go_on(clause, end, edits, pen);
}

/// Whether the verb has an interpretation. One that only stands for another, as in `I can't`,
/// has none, and nor has a `be` that only places its subject.
pub(super) fn verb_has_one(clause: &Clause) -> bool {
    let complement = clause.complement();
    if clause.main().auxiliary() == Some(Auxiliary::Be) {
        let word = clause.words.at(complement);
        let only_places =
            word.is("here there") || clause.words.before(clause.verb.main).is("there");
        complement < clause.end()
            && !only_places
            && (word.opens_noun_phrase() || word.is("too so very"))
    } else {
        complement < clause.end() || clause.verb.operator != Some(clause.verb.main)
    }
}

/// `John does something with meat, but not eat it.`
pub(super) fn of_verb(clause: &Clause, edits: &mut Edits, pen: &mut Pen) {
    let Clause { words, verb, .. } = clause;
    let (main, end) = (clause.main(), clause.end_of_predicate());
    let complement = verb.mark.end.max(verb.main + 1);
    if main.auxiliary() == Some(Auxiliary::Be) {
        let start = clause.complement();
        pen.edited(0..start, edits);
        pen.add("something like");
        pen.edited(start..end, edits);
        pen.add(", but not");
        pen.quote(start..end);
        return go_on(clause, end, edits, pen);
    }

    let auxiliary = (verb.finite(*words)..verb.main).rev().find_map(|at| clause.auxiliary(at));
    let is_participle = main.is_tagged("VBN")
        || main.is_tagged("VBD") && auxiliary.is_some_and(|kind| kind != Auxiliary::Do);
    let is_passive =
        is_participle && matches!(auxiliary, Some(Auxiliary::Be) | None) && verb.operator.is_some();
    let stand_in = match edits.get(verb.main).change() {
        Change::Inflect(Tense::Past) => "did something",
        Change::Inflect(Tense::ThirdPerson) => "does something",
        _ if is_passive => "dealt with",
        _ if main.is_tagged("VBG") => "doing something",
        _ if is_participle && auxiliary.is_some() => "done something",
        _ if auxiliary.is_some() => "do something",
        _ if main.is_tagged("VBD VBN") => "did something",
        _ if main.is_tagged("VBZ") => "does something",
        _ => "do something",
    };
    let particle = usize::from(words.at(verb.main + 1).is_tagged("RP"));
    // With two objects, as in `give Mary the book`, neither can follow `with`.
    let object = object_at(clause, complement + particle)
        .filter(|object| !is_passive && object_at(clause, object.words.end).is_none());
    let first = (0..verb.main)
        .rev()
        .step_by(2)
        .take_while(|&at| words.is_hyphen(at))
        .last()
        .map_or(verb.main, |hyphen| hyphen - 1);
    pen.edited(0..first, edits);
    pen.replace(first..verb.main + 1, stand_in);
    if let Some(object) = object {
        pen.add("with");
        pen.edited(object.words.start..object.words.end, edits);
    } else if is_passive {
        pen.add("in some way");
    } else if clause.arguments.iter().any(|argument| {
        argument.is_core() && argument.words.end <= verb.main && !clause.is_subject(argument)
    }) {
        // The object came first, as in `the rest that he owned`.
        pen.add("with");
    }
    // A verb with its own tense, as in `never eats`, cannot follow a bare `not`.
    pen.add(", but");
    if verb.operator.is_none() && main.is_tagged("VBD VBZ") {
        pen.quote(verb.mark.clone())
    } else {
        pen.add("not")
    }
    pen.quote(first..verb.main + 1);
    let rest = match object {
        Some(object) => {
            refer_to(clause, object, pen);
            if particle == 1 {
                pen.quote(complement..complement + 1);
            }
            object.words.end
        }
        None => complement,
    };
    pen.edited(rest..end, &Edits::new(&mut [], 0));
    go_on(clause, end, edits, pen);
}

/// The numbered role that is a bare noun phrase and begins at `start`.
fn object_at<'c>(clause: &'c Clause, start: usize) -> Option<&'c Argument> {
    clause.arguments.iter().find(|argument| {
        let mut words = argument.words.clone().map(|at| clause.words.at(at));
        argument.is_core()
            && argument.words.start == start
            && clause.words.at(start).opens_noun_phrase()
            && !words.clone().all(|word| word.is_tagged("JJ JJR RB"))
            && !words.any(|word| word.is_tagged("VB VBZ VBP VBD MD"))
    })
}

fn refer_to(clause: &Clause, object: &Argument, pen: &mut Pen) {
    let head = clause.words.at(clause.head(&object.words));
    match clause.referent(object) {
        _ if head.is_tagged("PRP DT") => pen.quote(object.words.clone()),
        Referent::Person if object.words.len() <= 2 => pen.quote(object.words.clone()),
        Referent::Person | Referent::People => pen.add("them"),
        _ if head.is_tagged("NNS NNPS") => pen.add("them"),
        _ => pen.add("it"),
    }
}

/// Writes the rest of the sentence, after the words that were put in at `at`.
fn go_on(clause: &Clause, at: usize, edits: &Edits, pen: &mut Pen) {
    if clause.words.at(at).is_word() {
        pen.add(",");
    }
    pen.edited(at..clause.words.len(), edits);
}

/// Makes the finite verb agree with a new subject, which ends at `subject_end`.
fn agree(clause: &Clause, subject_end: usize, is_plural: bool, edits: &mut Edits) {
    let at = clause.verb.finite(clause.words);
    let finite = clause.words.at(at);
    let is_perfect = at != clause.verb.main
        && clause.words.at(clause.words.past_adverbs(clause.verb.mark.end)).is_tagged("VBN");
    let is_clitic = at == subject_end;
    let [singular, plural] = match finite.spelling() {
        "'ll" if is_clitic => ["will"; 2],
        "'d" if is_clitic => [if is_perfect { "had" } else { "would" }; 2],
        "'s" if is_perfect => ["has", "have"],
        "ai" if clause.auxiliary(at) == Some(Auxiliary::Have) => ["has", "have"],
        "am" | "is" | "are" | "ai" | "'m" | "'re" | "'s" => ["is", "are"],
        "was" | "were" => ["was", "were"],
        "have" | "has" | "'ve" => ["has", "have"],
        "do" | "does" if edits.get(at) == Edit::DROP => {
            let tense = Edit::inflect(Tense::ThirdPerson);
            if is_plural {
                (at..clause.words.len()).for_each(|at| {
                    if edits.get(at) == tense {
                        edits.set(at, Edit::KEEP)
                    }
                });
            } else {
                inflect_verbs(clause, Tense::ThirdPerson, edits);
            }
            return;
        }
        "do" | "does" => ["does", "do"],
        _ => {
            // A tagger may take the `put` of `I never put` for a past, but not `went` for a present.
            let is_present = finite.is_tagged("VBP VB")
                && finite.auxiliary().is_none()
                && clause.dictionary.get(finite.key, Fact::Base).is_none();
            if is_present
                && !is_plural
                && clause.words.before(at).spelling() != "to"
                && (clause.verb.operator.is_some()
                    || clause.words.at(clause.verb.mark.start).is("never no"))
            {
                edits.set(at, Edit::inflect(Tense::ThirdPerson));
            }
            return;
        }
    };
    if edits.get(at) != Edit::DROP {
        edits.set(at, Edit::replace(if is_plural { plural } else { singular }));
    }
}
