//! Questions about a parse tree, which is the caller's or else a guess from the roles.

use core::cmp::Reverse;
use core::ops::Range;

use heapless::Vec;

use super::clause::{Argument, Clause, MAX_ARGUMENTS};
use crate::english::Words;
use crate::slices::insert_in_order;
use crate::{Label, Labelled, Span};

/// A phrase for each role, the clause, and a few verb phrases.
pub(super) type Guess = Vec<Labelled, { MAX_ARGUMENTS + 8 }>;

/// The tree that a treebank would most often have over these roles.
pub(super) fn guess(clause: &Clause) -> Guess {
    let Clause { words, verb, arguments, .. } = clause;
    let (finite, end) = (verb.finite(*words), clause.end());
    let start = arguments.first().map_or(finite, |first| first.words.start.min(finite));
    let verbs =
        (finite..=verb.main).filter(|&at| at == verb.main || words.at(at).auxiliary().is_some());
    let roles = arguments.iter().filter(|argument| argument.role.as_str() != "ARGM-MOD");
    let phrases = [(start..end, "S")]
        .into_iter()
        .chain(verbs.map(|at| (at..end, "VP")))
        .chain(roles.map(|argument| (argument.words.clone(), category(*words, argument))));
    let mut tree = Guess::new();
    for (covered, name) in phrases {
        let phrase = Labelled::new(words.span(&covered), name);
        let order = |phrase: &Labelled| (phrase.span.start, Reverse(phrase.span.end));
        insert_in_order(&mut tree, phrase, |a, b| order(a) <= order(b));
    }
    tree
}

fn category(words: Words, argument: &Argument) -> &'static str {
    let (first, last) = (words.at(argument.words.start), words.before(argument.words.end));
    let has = |tags| argument.words.clone().take(6).any(|at| words.at(at).is_tagged(tags));
    match first.tag() {
        "WDT" | "WP" if argument.words.len() == 1 => "WHNP",
        "WRB" if argument.words.len() == 1 => "WHADVP",
        "WDT" | "WP" | "WRB" => "SBAR",
        "TO" | "VBG" | "VB" => "S",
        "IN" if first.is("that if whether because unless since while although though") => "SBAR",
        "IN" => "PP",
        "PRP" | "EX" | "DT"
            if argument.words.len() > 1
                && words.at(argument.words.start + 1).is_tagged("VBZ VBP VBD MD") =>
        {
            "SBAR"
        }
        "RB" | "RBR" | "JJ" | "JJR" if !last.is_noun() && has("JJ JJR") => "ADJP",
        "RB" | "RBR" if !last.is_noun() => "ADVP",
        _ => "NP",
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub words: Words<'a>,
    /// Each before those inside it.
    pub phrases: &'a [Labelled],
}

/// A phrase or a word.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub label: Label,
    pub span: Span,
    /// Its ancestors are among this many of the first phrases.
    after: usize,
}

fn contains(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl Tree<'_> {
    pub fn word(self, at: usize) -> Node {
        let word = self.words.at(at);
        Node { label: Label::new(word.tag()), span: word.span, after: self.phrases.len() }
    }

    /// The highest phrase of just these words, or else the node of their `head`.
    pub fn node(self, words: &Range<usize>, head: usize) -> Node {
        let span = self.words.span(words);
        self.nodes().find(|node| node.span == span).unwrap_or(self.word(head))
    }

    /// The phrases above a node, the nearest first.
    pub fn ancestors(self, node: Node) -> impl Iterator<Item = Node> + Clone {
        self.nodes().take(node.after).rev().filter(move |phrase| contains(phrase.span, node.span))
    }

    /// The labels of the nodes to the left and to the right, under the same parent.
    pub fn siblings(self, node: Node) -> [Label; 2] {
        let Some(parent) = self.ancestors(node).next() else { return [Label::EMPTY; 2] };
        let words = self.words.0;
        let left = words.partition_point(|word| word.span.start < node.span.start).wrapping_sub(1);
        let right = words.partition_point(|word| word.span.start < node.span.end);
        [left, right].map(|at| {
            let word = self.word(at);
            let highest =
                self.ancestors(word).take_while(|phrase| phrase.after > parent.after).last();
            let is_sibling = !word.span.is_empty() && contains(parent.span, word.span);
            if is_sibling { highest.unwrap_or(word).label } else { Label::EMPTY }
        })
    }

    /// The phrases above `node` that are not above `other`, and the lowest that is above both.
    pub fn climb(self, node: Node, other: Node) -> (impl Iterator<Item = Label>, Label) {
        let is_own = move |phrase: &Node| !contains(phrase.span, other.span);
        let common = self.ancestors(node).find(|phrase| !is_own(phrase));
        (
            self.ancestors(node).take_while(is_own).map(|phrase| phrase.label),
            common.map_or(Label::EMPTY, |phrase| phrase.label),
        )
    }

    fn nodes(self) -> impl DoubleEndedIterator<Item = Node> + ExactSizeIterator + Clone {
        self.phrases.iter().enumerate().map(|(after, &Labelled { label, span })| Node {
            label,
            span,
            after,
        })
    }
}
