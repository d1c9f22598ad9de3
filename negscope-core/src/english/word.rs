//! A word with its Penn tag, and the questions that grammar rules ask of it.

use bytemuck::{Pod, Zeroable};

use crate::chars::folded;
use crate::{Key, Label, Span};

/// A word of a sentence. The default stands for the nothing beyond the sentence's ends.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Word {
    pub span: Span,
    pub key: Key,
    spelling: Label,
    tag: Label,
}

/// The verbs that a negation can lean on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Auxiliary {
    Be,
    Have,
    Do,
    Modal,
}

impl Word {
    pub fn new(text: &[u8], span: Span, tag: Label) -> Self {
        let typed = text.get(span.range()).unwrap_or_default();
        Self { span, key: Key::of(typed), spelling: folded(typed).map(|(_, c)| c).collect(), tag }
    }

    /// The word in small letters with plain apostrophes or, of a long one, its start.
    pub fn spelling(&self) -> &str {
        self.spelling.as_str()
    }

    pub fn tag(&self) -> &str {
        self.tag.as_str()
    }

    /// Whether the word is one of `list`, which spaces divide.
    pub fn is(&self, list: &str) -> bool {
        let spelling = self.spelling();
        list.split_ascii_whitespace().any(|word| word == spelling)
    }

    /// Whether its tag is one of `list`, which spaces divide.
    pub fn is_tagged(&self, list: &str) -> bool {
        let tag = self.tag();
        list.split_ascii_whitespace().any(|name| name == tag)
    }

    /// False for punctuation, and beyond the sentence's ends.
    pub fn is_word(&self) -> bool {
        self.spelling().contains(char::is_alphanumeric)
    }

    pub fn is_verb(&self) -> bool {
        self.tag().starts_with("VB")
    }

    pub fn is_noun(&self) -> bool {
        self.tag().starts_with("NN")
    }

    pub fn is_adverb(&self) -> bool {
        self.is_tagged("RB RBR") || self.is("even ever just really yet")
    }

    pub fn opens_noun_phrase(&self) -> bool {
        self.is_noun() || self.is_tagged("PRP PRP$ DT PDT EX CD JJ JJR JJS $")
    }

    pub fn is_subject_pronoun(&self) -> bool {
        self.is("i you u he she it we they there")
    }

    pub fn auxiliary(&self) -> Option<Auxiliary> {
        match self.spelling() {
            "'s" if !self.is_verb() => None,
            "be" | "been" | "being" | "am" | "is" | "are" | "was" | "were" | "'m" | "'re"
            | "'s" | "ai" => Some(Auxiliary::Be),
            // Typed with no apostrophe, the subject and its verb are one word.
            "im" | "youre" | "hes" | "shes" | "theyre" | "thats" | "theres" | "whats" => {
                Some(Auxiliary::Be)
            }
            "have" | "has" | "had" | "having" | "'ve" | "ive" => Some(Auxiliary::Have),
            "do" | "does" | "did" => Some(Auxiliary::Do),
            "can" | "ca" | "could" | "will" | "wo" | "would" | "shall" | "sha" | "should"
            | "may" | "might" | "must" | "ought" | "'ll" | "'d" => Some(Auxiliary::Modal),
            _ => None,
        }
    }
}

/// A sentence whose words can be asked for at any position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Words<'a>(pub &'a [Word]);

impl Words<'_> {
    pub fn len(self) -> usize {
        self.0.len()
    }

    pub fn at(self, at: usize) -> Word {
        self.0.get(at).copied().unwrap_or_default()
    }

    pub fn before(self, at: usize) -> Word {
        self.at(at.wrapping_sub(1))
    }

    /// The first position from `at` on that holds no adverb.
    pub fn past_adverbs(self, at: usize) -> usize {
        (at..self.len())
            .find(|&at| !self.at(at).is_adverb() || self.is_hyphen(at + 1))
            .unwrap_or(self.len())
    }

    /// Whether a hyphen joins the words on its two sides.
    pub fn is_hyphen(self, at: usize) -> bool {
        let (hyphen, next) = (self.at(at), self.at(at + 1));
        hyphen.is("-")
            && next.is_word()
            && self.before(at).span.end + hyphen.span.len() == next.span.start
    }

    /// The last position before `at` that holds no adverb, or one beyond the sentence.
    pub fn before_adverbs(self, at: usize) -> usize {
        (0..at).rfind(|&at| !self.at(at).is_adverb()).unwrap_or(self.len())
    }

    /// The bytes from the first of some words to the last.
    pub fn span(self, words: &core::ops::Range<usize>) -> Span {
        Span::new(self.at(words.start).span.start, self.before(words.end).span.end)
    }
}
