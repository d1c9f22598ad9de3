//! The verbs that share one negation, as in `did not eat, drink or smoke`.

use heapless::Vec;

use super::clause::Clause;

const MAX_VERBS: usize = 16;

impl Clause<'_> {
    /// The verb at `first`, and those in a list with it. A list ends with `and` or `or`.
    pub fn coordinated(&self, first: usize) -> Vec<usize, MAX_VERBS> {
        let words = self.words;
        let is_subordinate = (0..self.verb.mark.start)
            .rev()
            .take_while(|&at| words.at(at).is_word())
            .any(|at| words.at(at).is("if when unless since because as"));
        let (mut verbs, mut closed, mut latest) = (Vec::from_array([first]), 1, first);
        for at in first + 1..words.len() {
            let (word, link) = (words.at(at), words.before_adverbs(at));
            let follows_verb = latest + 1 + usize::from(words.before(link).is(",")) == link;
            // In `smoke or drink`, a verb on one side makes the other a verb too.
            let is_verb = word.is_tagged("VB VBP")
                || word.is_tagged("VBN VBG") && word.tag() == words.at(first).tag()
                || word.is_tagged("NN JJ")
                    && follows_verb
                    && (!words.at(link).is("and") || !words.at(at + 1).is_word());
            let next = words.at(at + 1);
            let opens_clause = word.auxiliary().is_some()
                && (next.is("not n't nt never")
                    || next.is_subject_pronoun() && !next.is("it")
                    || next.is_tagged("VBN"));
            if opens_clause || word.is("neither nor") {
                break;
            } else if words.at(link).is("and or , /")
                && is_verb
                && word.is_word()
                && !word.is("am are")
            {
                let after_comma = words.at(link).is(",");
                // The main clause of `If he doesn't come soon, call me`.
                if after_comma && is_subordinate && !follows_verb || verbs.push(at).is_err() {
                    break;
                }
                (closed, latest) = (if after_comma { closed } else { verbs.len() }, at);
            } else if word.is_tagged("VB VBP MD") || word.is("; : but please") {
                break;
            }
        }
        verbs.truncate(closed);
        verbs
    }

    /// The position just past all that the subject does: [`Self::end`], or the last shared verb's phrase.
    pub fn end_of_predicate(&self) -> usize {
        let last = self.coordinated(self.verb.main).last().copied().unwrap_or_default();
        let goes_on = |at: &usize| {
            let word = self.words.at(*at);
            (word.is_word() || self.words.is_hyphen(*at)) && !word.is("but so because")
        };
        let end = self.end();
        if last < end { end } else { last + (last..self.words.len()).take_while(goes_on).count() }
    }
}
