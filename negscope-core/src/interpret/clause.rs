//! A negated verb with its roles: all that the wording and the scores are made from.

use core::ops::Range;

use super::verb::VerbGroup;
use crate::Label;
use crate::dictionary::Dictionary;
use crate::english::{Auxiliary, Word, Words};

/// The most roles of one verb.
pub const MAX_ARGUMENTS: usize = 24;

#[derive(Clone, Debug)]
pub(super) struct Argument {
    pub role: Label,
    pub words: Range<usize>,
}

impl Argument {
    pub fn is_verb(&self) -> bool {
        self.role.as_str() == "V"
    }

    /// Whether it is one of the numbered roles, and not a modifier.
    pub fn is_core(&self) -> bool {
        matches!(self.role.as_str().as_bytes(), [b'A', b'R', b'G', b'0'..=b'9' | b'A', ..])
    }
}

pub(super) struct Clause<'a> {
    pub text: &'a [u8],
    pub words: Words<'a>,
    pub dictionary: Dictionary<'a>,
    pub verb: VerbGroup,
    /// In the order of the text, without the verb and the mark.
    pub arguments: &'a [Argument],
}

impl Clause<'_> {
    pub fn main(&self) -> Word {
        self.words.at(self.verb.main)
    }

    /// The kind of auxiliary at a position. `ain't` is `have` in `ain't got`.
    pub fn auxiliary(&self, at: usize) -> Option<Auxiliary> {
        let next = self.words.at(self.words.past_adverbs(self.verb.mark.end));
        let is_perfect = self.words.at(at).is("ai") && next.is("got seen been had done heard");
        if is_perfect { Some(Auxiliary::Have) } else { self.words.at(at).auxiliary() }
    }

    pub fn typed(&self, at: usize) -> &str {
        let word = self.text.get(self.words.at(at).span.range()).unwrap_or_default();
        str::from_utf8(word).unwrap_or_default()
    }

    /// The position just past the verb, its particle, the mark and the last role.
    pub fn end(&self) -> usize {
        let VerbGroup { mark, main, .. } = &self.verb;
        let verb = main + 1 + usize::from(self.words.at(main + 1).is_tagged("RP"));
        let end = self
            .arguments
            .iter()
            .map(|argument| argument.words.end)
            .fold(verb.max(mark.end), usize::max);
        // A role may take in the punctuation that ends the sentence.
        let is_stop = |at: usize| self.words.at(at).is(". , ! ? ; :");
        (verb..end).rfind(|&at| !is_stop(at)).map_or(verb, |last| last + 1)
    }

    /// The first position after the verb, the mark, an inverted subject and any adverbs but
    /// those of degree.
    pub fn complement(&self) -> usize {
        let subject =
            self.subject().filter(|_| self.verb.is_inverted).map_or(0, |subject| subject.words.end);
        let first = self.verb.mark.end.max(self.verb.main + 1).max(subject);
        let past = self.words.past_adverbs(first);
        (first..past)
            .find(|&at| self.words.at(at).is("too so very that as any here there"))
            .unwrap_or(past)
    }

    /// The role that the finite verb agrees with.
    pub fn subject(&self) -> Option<&Argument> {
        let finite = self.verb.finite(self.words);
        let mut core = self.arguments.iter().filter(|argument| argument.is_core());
        if self.verb.is_inverted
            || self
                .words
                .at(self.words.before_adverbs(finite.min(self.verb.mark.start)))
                .is("there")
        {
            core.find(|argument| argument.words.start > finite)
        } else {
            core.rfind(|argument| argument.words.end <= finite)
        }
    }

    /// The word that a role is about: the last noun of its first phrase, or else its first word
    /// after any preposition.
    pub fn head(&self, words: &Range<usize>) -> usize {
        let first = words.start
            + usize::from(words.len() > 1 && self.words.at(words.start).is_tagged("IN TO"));
        let in_phrase = |&at: &usize| {
            let word = self.words.at(at);
            word.opens_noun_phrase()
                || word.is_tagged("POS HYPH RB RBR RBS `` ''")
                || at > first && word.is_tagged("VBN VBG") && self.words.at(at + 1).is_noun()
        };
        let phrase = first..first + (first..words.end).take_while(in_phrase).count();
        let last =
            |wanted: fn(&Word) -> bool| phrase.clone().rfind(|&at| wanted(&self.words.at(at)));
        let opens_with_pronoun = self.words.at(first).is_tagged("PRP");
        let head = last(Word::is_noun).or_else(|| last(Word::is_word));
        head.filter(|_| !opens_with_pronoun).unwrap_or(first)
    }
}
