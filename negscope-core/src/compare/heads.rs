//! What each cue negates, and how plainly, from the words around it.

use super::profile::{Denial, Force, NOWHERE, Term};
use super::vocabulary::{Part, spelling, stem};
use crate::dictionary::Dictionary;
use crate::slices::Lenient;
use crate::{Label, Span};

/// How far from its cue the negated word is looked for.
const NEAR: usize = 8;

pub(super) struct Reader<'r> {
    pub text: &'r [u8],
    pub terms: &'r mut [Term],
    pub dictionary: Dictionary<'r>,
}

impl Reader<'_> {
    /// The positions of a cue's first term, and of the first term after it.
    fn place(&self, cue: Span) -> (usize, usize) {
        (
            self.terms.partition_point(|term| term.span.end <= cue.start),
            self.terms.partition_point(|term| term.span.start < cue.end),
        )
    }

    fn word(&self, at: usize) -> Label {
        spelling(
            self.terms
                .get(at)
                .and_then(|term| self.text.get(term.span.range()))
                .unwrap_or_default(),
        )
    }

    /// Leaves an affixed word its root, and takes the content out of a cue's own words.
    pub fn strip_cue(&mut self, denial: &mut Denial) {
        let (first, after) = self.place(denial.cue);
        denial.head = NOWHERE;
        // `sugar-free` is `sugarless`.
        if self.word(first).as_str() == "free" && self.word(first.wrapping_sub(1)).as_str() == "-" {
            (denial.head, denial.force) = (first.saturating_sub(2), Force::Lexical as usize);
        }
        for term in self.terms.get_mut(first..after).unwrap_or_default() {
            let word = spelling(self.text.part(term.span.range()));
            let pieces = term.span.split_at_cue(&[denial.cue]);
            match pieces.filter(|(_, in_cue)| !in_cue).map(|(piece, _)| piece).next() {
                // `unable to go` is `cannot go`.
                Some(_) if matches!(word.as_str(), "unable" | "inability") => {
                    term.part = Part::Function as u8
                }
                Some(root) => {
                    term.stem = stem(spelling(self.text.part(root.range())), self.dictionary);
                    (denial.head, denial.force) = (first, Force::Lexical as usize);
                }
                None if term.is(Part::Content) => {
                    (term.part, term.stem) = (Part::Function as u8, 0)
                }
                None => {}
            }
        }
    }

    /// The first term of content among `places`, within the phrase.
    fn nearest(&self, places: impl Iterator<Item = usize>) -> Option<usize> {
        let terms = places.take(NEAR).map_while(|at| Some((at, self.terms.get(at)?)));
        let mut in_phrase =
            terms.take_while(|(_, term)| !term.is(Part::Stop) && !term.is(Part::Link));
        in_phrase.find(|(_, term)| term.is(Part::Content)).map(|(at, _)| at)
    }

    fn is(&self, at: usize, part: Part) -> bool {
        self.terms.get(at).is_some_and(|term| term.is(part))
    }

    /// The head is the first word of content after the cue or, if its phrase has none, the last before.
    pub fn find_head(&self, denial: &mut Denial) {
        let (first, after) = self.place(denial.cue);
        if denial.head == NOWHERE {
            // `will not and cannot go` shares its verb.
            let shares_verb =
                self.word(after).as_str() == "and" && self.is(after + 1, Part::Function);
            let (before, ahead) =
                (self.nearest((0..first).rev()), self.nearest(after + usize::from(shares_verb)..));
            // In `not properly fixed`, the adverb is the likelier to be reworded.
            let ahead = ahead.map(|at| {
                at + usize::from(
                    self.word(at).as_str().ends_with("ly") && self.is(at + 1, Part::Content),
                )
            });
            let force = self.force(denial, ahead.is_some());
            // `Smoking is forbidden on platforms` is about smoking.
            let is_passive = force != Force::Plain
                && matches!(self.word(after).as_str(), "on" | "in" | "at" | "by" | "for");
            denial.head =
                if is_passive { before.or(ahead) } else { ahead.or(before) }.unwrap_or(NOWHERE);
            denial.is_raised =
                ahead.is_some_and(|head| (after..head).any(|at| self.is(at, Part::Raising))).into();
            denial.is_infinitive = (self.word(after).as_str() == "to"
                && matches!(self.word(first).as_str(), "not" | "never")
                && !self.is(first.wrapping_sub(1), Part::Raising))
            .into();
            denial.is_verbal = matches!(self.word(first).as_str(), "not" | "n't" | "nt").into();
            denial.force = force as usize;
        }
        denial.second =
            self.nearest(denial.head.saturating_add(1).min(self.terms.len())..).unwrap_or(NOWHERE);
    }

    fn force(&self, denial: &Denial, has_content_ahead: bool) -> Force {
        let (first, after) = self.place(denial.cue);
        let words = [first.wrapping_sub(2), first.wrapping_sub(1), first, after, after + 1]
            .map(|at| self.word(at));
        let [two_before, before, cue, next, after_next] = words.each_ref().map(Label::as_str);
        let is_not = matches!(cue, "not" | "n't" | "nt");
        let is_verb = ["fail", "refus", "neglect", "prevent", "absen"]
            .iter()
            .any(|verb| cue.starts_with(verb));
        let is_formula = match (next, after_next) {
            ("later" | "less" | "more" | "fewer", "than") => true,
            // `not just cheap but`, `aren't you?` and `why don't we`.
            ("just" | "merely" | "simply", _) => is_not,
            ("i" | "you" | "he" | "she" | "it" | "we" | "they" | "there", _) => {
                is_not && (after_next == "?" || (two_before, before) == ("why", "do"))
            }
            ("choice" | "option" | "alternative", "but")
            | ("but" | "delay" | "worries", _)
            | ("long", "before") => true,
            ("help", _) => matches!(before, "ca" | "can" | "could") && after_next.ends_with("ing"),
            ("much", "later") | ("long", "after" | "ago") => is_not,
            ("time", _) => before == "in",
            ("agree", "more") => before == "could",
            ("wait", "to" | "for") => matches!(before, "ca" | "can"),
            _ => {
                !has_content_ahead
                    && (cue == "no" && after == first + 1
                        || cue == "nope"
                        || matches!(before, "or" | "than"))
            }
        };
        match cue {
            _ if is_formula => Force::Faint,
            "out" | "rather" | "on" | "unlike" | "save" | "except" | "instead" | "other"
            | "apart" | "with" => Force::Faint,
            "non" | "lack" | "lacks" | "lacked" | "lacking" | "hardly" | "barely" | "scarcely"
            | "absent" => Force::Lexical,
            "forbidden" | "forbids" | "forbade" | "prohibited" | "prohibits" | "banned"
            | "bans" | "barred" | "outlawed" | "deny" | "denies" | "denied" | "decline"
            | "declines" | "declined" | "refrain" | "refrained" | "excludes" | "ruled"
            | "unless" | "yet" => Force::Implied,
            _ if is_verb || denial.force() == Force::Faint => {
                let has_from = (after..after + NEAR / 2).any(|at| {
                    self.word(at).as_str() == "from" && self.word(at + 1).as_str().ends_with("ing")
                });
                let takes_clause = has_from || matches!(next, "to" | "that");
                match () {
                    () if takes_clause => Force::Implied,
                    () if next == "of" || next.ends_with("ing") => Force::Lexical,
                    () => Force::Faint,
                }
            }
            _ if is_not && self.is_partial(first, after) => Force::Partial,
            _ => Force::Plain,
        }
    }

    /// `not all` and `some … not` leave cases standing, but `not at all` does not.
    fn is_partial(&self, first: usize, after: usize) -> bool {
        let mut next = (after..after + 3).take_while(|&at| !self.is(at, Part::Content));
        let mut earlier = (0..first)
            .rev()
            .take(NEAR)
            .take_while(|&at| !self.is(at, Part::Stop) && !self.is(at, Part::Link));
        next.any(|at| self.is(at, Part::Universal) && self.word(at - 1).as_str() != "at")
            || earlier.any(|at| matches!(self.word(at).as_str(), "some" | "sometimes"))
    }

    /// Makes one of each two negations of one word, and returns how many are left.
    pub fn cancel(&self, denials: &mut [Denial]) -> usize {
        let mut kept = 0;
        for at in 0..denials.len() {
            let (before, [inner, ..]) = denials.split_at_mut(at) else { break };
            let inner = *inner;
            match before.get_mut(..kept).and_then(<[Denial]>::last_mut) {
                Some(outer) if outer.force() != Force::Cancelled && self.cancels(outer, &inner) => {
                    outer.may_stand_alone =
                        matches!(inner.force(), Force::Lexical | Force::Faint).into();
                    (outer.cue.end, outer.head, outer.force) =
                        (inner.cue.end, NOWHERE, Force::Cancelled as usize);
                }
                // `didn't say nothing` and `not … nor` say it twice, and mean it once.
                Some(outer)
                    if outer.head == inner.head
                        && inner.head != NOWHERE
                        && inner.force() == Force::Plain => {}
                _ => {
                    denials.put(kept, inner);
                    kept += 1;
                }
            }
        }
        kept
    }

    fn cancels(&self, outer: &Denial, inner: &Denial) -> bool {
        let ((opening, after), (first, _)) = (self.place(outer.cue), self.place(inner.cue));
        // `no unusual findings` does not say that there are usual ones.
        let negates_predicate =
            matches!(self.word(opening).as_str(), "not" | "n't" | "nt" | "never" | "hardly" | "by");
        let passes_on = |at: usize| match self.word(at).as_str() {
            "go" | "goes" | "gone" | "went" | "remain" | "all" => true,
            "any" | "anything" | "have" | "has" | "do" | "get" => false,
            _ => self.is(at, Part::Function) || self.is(at, Part::Raising),
        };
        let is_concord = matches!(
            self.word(first).as_str(),
            "no" | "nothing" | "nobody" | "none" | "nor" | "neither" | "never"
        );
        negates_predicate
            && !is_concord
            && after <= first
            && first - after < NEAR
            && (after..first).all(passes_on)
    }
}
