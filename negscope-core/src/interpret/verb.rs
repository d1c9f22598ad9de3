//! The negated verb, and the auxiliary that its negation leans on.

use core::ops::Range;

use crate::english::{Auxiliary, Word, Words};

/// Words in the longest subject that is looked for between an auxiliary and its verb.
const LONGEST_SUBJECT: usize = 8;

/// The positions of a negated verb's words.
#[derive(Clone, Debug)]
pub(super) struct VerbGroup {
    /// `not`, `n't`, `never` or `no longer`.
    pub mark: Range<usize>,
    /// The auxiliary that goes with the mark: `did` in `did not go`, and `is` in `is not here`.
    pub operator: Option<usize>,
    /// Whether the subject follows the operator, as in a question.
    pub is_inverted: bool,
    /// The verb whose roles count.
    pub main: usize,
}

/// Whether a cue is one that negates verbs.
pub(super) fn is_mark(words: Words, cue: &Range<usize>) -> bool {
    match cue.len() {
        1 => words.at(cue.start).is("not n't nt never"),
        2 => words.at(cue.start).is("no") && words.at(cue.start + 1).is("longer"),
        _ => false,
    }
}

impl VerbGroup {
    /// The group around a mark whose verb is known.
    pub fn with_verb(words: Words, mark: Range<usize>, main: usize) -> Self {
        let (operator, is_inverted) = operator(words, &mark);
        Self { mark, operator, is_inverted, main }
    }

    /// The group around a mark, if the mark negates a verb.
    pub fn find(words: Words, mark: Range<usize>) -> Option<Self> {
        let (operator, is_inverted) = operator(words, &mark);
        let after = operator.map_or(mark.end, |operator| mark.end.max(operator + 1));
        let mut next = past_asides(words, after);
        if is_inverted && words.at(next).opens_noun_phrase() {
            let ends_subject = |&at: &usize| {
                words.at(at).is_verb()
                    || words.before(at).is_subject_pronoun()
                    || !words.at(at).is_word()
            };
            let end = (next + 1..=next + LONGEST_SUBJECT).find(ends_subject).unwrap_or(next);
            next = past_asides(words, end);
        }
        let next = next + usize::from(words.at(next).is("to") && words.at(next + 1).is_verb());
        let word = words.at(next);
        let first = match operator.map(|at| (at, words.at(at).auxiliary())) {
            Some((at, Some(Auxiliary::Be | Auxiliary::Have))) => {
                if !words.before(next).is("to") && leads_to(words.at(at), word) { next } else { at }
            }
            // `its not fair`.
            Some((at, None)) if words.at(at).is("its") => {
                if word.is_tagged("VBG VBN") {
                    next
                } else {
                    at
                }
            }
            // Only a verb can stand here, whatever the tagger made of it.
            Some((at, _)) => {
                if can_be_verb(word) {
                    next
                } else {
                    at
                }
            }
            None if word.is_verb() || word.auxiliary().is_some() => next,
            None if words.at(mark.start).is("never") && can_be_verb(word) && word.is_noun() => next,
            None => return None,
        };
        let main = if Some(first) == operator { first } else { last_of_chain(words, first) };
        Some(Self { mark, operator, is_inverted, main })
    }

    /// The verb that agrees with the subject, or would.
    pub fn finite(&self, words: Words) -> usize {
        self.operator.unwrap_or_else(|| past_asides(words, self.mark.end).min(self.main))
    }
}

/// The auxiliary that goes with a mark, and whether the subject follows it.
fn operator(words: Words, mark: &Range<usize>) -> (Option<usize>, bool) {
    let is_question =
        (mark.end..words.len()).any(|at| words.at(at).spelling().bytes().any(|byte| byte == b'?'));
    let opens_clause = |at: usize| {
        let before = words.before(at);
        !before.is_word() || before.is_tagged("CC UH WRB WP") || before.is("so then now")
    };
    let has_subject_at = |at: usize| {
        let word = words.at(at);
        word.is_subject_pronoun()
            || word.is_tagged("DT PRP$")
            || is_question && word.opens_noun_phrase()
    };
    let is_operator = |at: usize| {
        words.at(at).auxiliary().is_some()
            || at + 1 == mark.start && words.at(at).is("need dare its")
    };

    let before = words.before_adverbs(mark.start);
    if is_operator(before) {
        // `Who isn't a fan?` and `and isn't the owner` have their subjects before them.
        let takes_object =
            matches!(words.at(before).auxiliary(), Some(Auxiliary::Be | Auxiliary::Have));
        let subject = words.past_adverbs(mark.end);
        let may_invert =
            if takes_object { is_question && !words.before(before).is("who") } else { true };
        return (Some(before), may_invert && opens_clause(before) && has_subject_at(subject));
    }
    let after = words.past_adverbs(mark.end + usize::from(words.at(mark.end).is("before")));
    if opens_clause(mark.start)
        && is_operator(after)
        && (words.at(after + 1).is_subject_pronoun()
            || words.at(mark.end).is("before again") && words.at(after + 1).opens_noun_phrase())
    {
        return (Some(after), true);
    }
    let earlier = (mark.start.saturating_sub(LONGEST_SUBJECT)..mark.start)
        .rfind(|&at| is_operator(at) || words.at(at).is_verb() || !words.at(at).is_word())
        .filter(|&at| is_operator(at) && opens_clause(at) && has_subject_at(at + 1))
        .filter(|&at| is_question || words.at(at).is("had should were"));
    (earlier, earlier.is_some())
}

/// Skips adverbs, and a short aside between commas such as `, of course,`.
fn past_asides(words: Words, at: usize) -> usize {
    const LONGEST_ASIDE: usize = 5;
    let at = words.past_adverbs(at);
    let closing = match words.at(at).spelling() {
        "," => (at + 2..=at + 1 + LONGEST_ASIDE)
            .find(|&end| words.at(end).is(",") || words.before(end).is("ever"))
            .map(|end| end + usize::from(words.at(end).is(",")))
            .filter(|&next| words.at(next).is_verb()),
        "either" if words.at(at + 1).is_verb() => Some(at + 1),
        "at" if words.at(at + 1).is("all least first") => Some(at + 2),
        "\"" | "*" | "_" if words.at(at + 1).is_verb() => Some(at + 1),
        _ => None,
    };
    closing.map_or(at, |next| words.past_adverbs(next))
}

fn can_be_verb(word: Word) -> bool {
    let is_closed_class = word.is_tagged("IN CC DT PRP PRP$ TO WRB WP WDT CD EX MD NNP");
    word.is_word() && (!is_closed_class || word.is("like"))
}

fn leads_to(auxiliary: Word, next: Word) -> bool {
    match auxiliary.auxiliary() {
        Some(Auxiliary::Be) => next.is_tagged("VBN VBG VBD"),
        Some(Auxiliary::Have) => next.is_verb() && !next.is_tagged("VBG"),
        Some(Auxiliary::Modal) => next.is_verb(),
        Some(Auxiliary::Do) | None => false,
    }
}

/// Follows `have been eaten` and `double-check` to their last words.
fn last_of_chain(words: Words, mut at: usize) -> usize {
    loop {
        let next = past_asides(words, at + 1);
        if words.is_hyphen(at + 1) {
            at += 2;
        } else if leads_to(words.at(at), words.at(next)) {
            at = next;
        } else {
            return at;
        }
    }
}
