//! The words that stand in for a role.

use super::clause::{Argument, Clause};
use crate::Key;
use crate::dictionary::Fact;

pub(super) const PEOPLE: &str = "some people";
/// Names with no article that are not a person's.
const LANGUAGES: &str = "arabic chinese dutch english french german greek hebrew hindi italian \
    japanese korean latin mandarin polish portuguese russian spanish turkish";

/// What a noun phrase names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Referent {
    Person,
    People,
    Place,
    Thing,
}

pub(super) struct Placeholder {
    /// Words at the start of the role that stay: its preposition.
    pub kept: usize,
    pub words: &'static str,
}

impl Clause<'_> {
    /// The placeholder for a role, if the role is one that a negation can deny.
    pub fn placeholder(&self, argument: &Argument) -> Option<Placeholder> {
        let first = self.words.at(argument.words.start);
        let is_one_word = argument.words.len() == 1;
        if self.names_nothing(argument) {
            return None;
        }
        let words = match argument.role.as_str() {
            _ if argument.is_core() => return Some(self.noun_phrase(argument)),
            "ARGM-GOL" | "ARGM-COM" => return Some(self.noun_phrase(argument)),
            "ARGM-PRP" | "ARGM-PNC" if first.is("for") => return Some(self.noun_phrase(argument)),
            "ARGM-PRP" | "ARGM-PNC" => "to do something",
            "ARGM-TMP" => "at some point of time",
            "ARGM-LOC" => "somewhere",
            "ARGM-MNR" => "in some manner",
            "ARGM-CAU" if !first.is("why") => "because of something",
            "ARGM-DIR" => "in some direction",
            "ARGM-EXT" => "to some extent",
            "ARGM-PRD" => "in some state",
            // A lone adverb such as `really` comments on the sentence, and is no circumstance.
            "ARGM-ADV" if !is_one_word => "in some circumstances",
            _ => return None,
        };
        Some(Placeholder { kept: 0, words })
    }

    /// Whether `but not` and a role's words would deny nothing, or contradict the rest.
    fn names_nothing(&self, argument: &Argument) -> bool {
        let (first, last) =
            (self.words.at(argument.words.start), self.words.before(argument.words.end));
        let is_one_word = argument.words.len() == 1;
        let only_strengthens = is_one_word
            && first.is("either ever still even whatsoever anyway so")
            || first.is("at") && last.is("all");
        let is_indefinite = last.is("anyone anybody anything anywhere")
            && (is_one_word || argument.words.len() == 2 && first.is_tagged("IN TO"));
        let is_asked = first.is_tagged("WRB") && is_one_word
            || first.is("who whom what which whose")
                && argument.words.start == 0
                && self.words.before(self.words.len()).is("?");
        let is_part_of_verb = is_one_word
            && (first.is("'s up down out off")
                || first.is("back away") && self.main().auxiliary().is_none());
        let is_weather =
            first.is("it") && self.main().is("rain raining rained snow snowing snowed");
        only_strengthens || is_indefinite || is_asked || is_part_of_verb || is_weather
    }

    fn noun_phrase(&self, argument: &Argument) -> Placeholder {
        let start = argument.words.start;
        let (first, second) = (self.words.at(start), self.words.at(start + 1));
        let is_long = argument.words.len() > 1;
        if is_long
            && first.is("to")
            && (first.is_tagged("TO") && !second.opens_noun_phrase() || second.is_tagged("VB"))
        {
            return Placeholder { kept: 1, words: "do something" };
        }
        if first.is("here there home abroad away back") && !first.is_tagged("EX NN") {
            return Placeholder { kept: 0, words: "somewhere" };
        }
        let locates = self.main().is("is are was were 's 're be been") && first.is("at under near");
        if locates
            && is_long
            && !matches!(self.referent(argument), Referent::Person | Referent::People)
        {
            return Placeholder { kept: 0, words: "somewhere" };
        }
        let is_preposition =
            is_long && first.is_tagged("IN TO RP") && !first.is("that if whether because");
        let kept = if is_preposition {
            1 + usize::from(second.is("of to") && argument.words.len() > 2)
        } else {
            0
        };
        let words = match self.referent(argument) {
            _ if first.is_tagged("IN") && !is_preposition => "something",
            Referent::Person => "someone",
            Referent::People => PEOPLE,
            Referent::Place => "some place",
            Referent::Thing => "something",
        };
        Placeholder { kept, words }
    }

    pub fn referent(&self, argument: &Argument) -> Referent {
        let at = self.head(&argument.words);
        let head = self.words.at(at);
        let is_plural = head.is_tagged("NNS NNPS");
        let singular = head.spelling().strip_suffix('s').filter(|_| is_plural).map(Key::of);
        let is = |fact| {
            singular
                .into_iter()
                .chain([head.key])
                .any(|key| self.dictionary.get(key, fact).is_some())
        };
        let is_agent = argument.role.as_str() == "ARG0";
        let is_clause = !self.is_subject(argument)
            && self.words.at(at + 1).is_tagged("VBZ VBP VBD MD TO")
            && at + 1 < argument.words.end;
        let is_joined = self.words.at(at + 1).is("and") && at + 1 < argument.words.end;
        let is_language = argument.words.len() == 1
            && !is_agent
            && (self.main().is("speak speaks spoke spoken speaking") || head.is(LANGUAGES));
        let person = if is_plural || is_joined { Referent::People } else { Referent::Person };
        match head.spelling() {
            _ if is_clause || is_language => Referent::Thing,
            "i" | "me" | "you" | "u" | "he" | "him" | "she" | "her" | "who" | "whom" | "myself"
            | "yourself" | "himself" | "herself" | "anyone" | "anybody" | "someone"
            | "somebody" | "everyone" | "everybody" => person,
            "we" | "us" | "people" | "men" | "women" | "children" | "police" | "staff"
            | "ourselves" => Referent::People,
            "they" if self.is_subject(argument) => Referent::People,
            "other" if self.words.before(at).is("each") => Referent::Person,
            "they" | "those" | "many" | "some" | "most" | "others" if is_agent => Referent::People,
            "one" if is_agent => person,
            _ if !head.is_noun() => Referent::Thing,
            _ if is(Fact::Person) => person,
            _ if !is_agent
                && (head.is_tagged("NNP") && is(Fact::Place)
                    || argument.role.as_str() == "ARG4") =>
            {
                Referent::Place
            }
            // A name with no article is a person's, unless it is known as a place's.
            _ if head.is_tagged("NNP")
                && !(argument.words.start..at).any(|at| self.words.at(at).is_tagged("DT PRP$")) =>
            {
                person
            }
            _ => Referent::Thing,
        }
    }

    pub fn is_subject(&self, argument: &Argument) -> bool {
        self.subject().is_some_and(|subject| subject.words == argument.words)
    }
}
