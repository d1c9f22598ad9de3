//! The positive meaning of a negated verb, after Blanco and Sarabi (2016).
//!
//! ```
//! use negscope_core::{Model, Options, Workspace};
//!
//! let model = Model::load(negscope_models::EN)?;
//! let mut memory = vec![0; model.workspace_size()];
//! let mut workspace = Workspace::new(&model, &mut memory)?;
//!
//! let mut negations = workspace.tag("John doesn't eat meat.", Options::default())?;
//! let mut buffer = [0; 1024];
//! while negations.next().is_some() {
//!     if let Some(reading) = negations.interpret(&mut buffer)? {
//!         assert_eq!(reading.counterpart, "John eats meat.");
//!         let object = reading.interpretations.iter().find(|found| found.role.as_str() == "ARG1");
//!         assert_eq!(object.unwrap().text, "John eats something, but not meat.");
//!     }
//! }
//! # Ok::<(), negscope_core::Error>(())
//! ```

mod clause;
mod coordination;
mod counterpart;
mod edit;
mod features;
mod parse;
mod pen;
mod placeholder;
mod polarity;
mod reading;
mod tree;
mod verb;
mod wording;

use core::ops::Range;

use heapless::Vec;

pub use clause::MAX_ARGUMENTS;
use clause::{Argument, Clause};
use edit::Edit;
pub use features::{Features, Group};
pub use parse::Parse;
pub use reading::{Interpretation, Reading};
use tree::Tree;
use verb::VerbGroup;

use crate::arena::Arena;
use crate::english::{Word, Words};
use crate::{Error, Key, Label, Labelled, Model, Result, Span, Workspace};

pub(crate) struct Buffers<'a> {
    words: &'a mut [Word],
    edits: &'a mut [Edit],
    /// The regressor's scratch space.
    shared: &'a mut [u8],
}

impl<'a> Buffers<'a> {
    pub fn carve(arena: &mut Arena<'a>, tokens: usize, support_vectors: usize) -> Self {
        Self {
            words: arena.take(tokens),
            edits: arena.take(tokens),
            shared: arena.take(support_vectors),
        }
    }
}

/// A negated verb and its roles, as positions among the first `words` words of the buffer.
struct Analysis {
    words: usize,
    verb: VerbGroup,
    arguments: Vec<Argument, MAX_ARGUMENTS>,
}

impl Analysis {
    /// Adds a role, unless it runs over the verb's own words. Past the limit, the farthest go.
    fn add(&mut self, role: Label, words: Range<usize>) {
        let VerbGroup { mark, operator, main, .. } = &self.verb;
        // A labeller that has seldom met `no longer` takes `longer` into the next role.
        let words = if mark.contains(&words.start) { mark.end..words.end } else { words };
        let is_modal = role.as_str() == "ARGM-MOD";
        let mut own = mark.clone().chain([*main]).chain(operator.filter(|_| !is_modal));
        if !words.is_empty() && !own.any(|at| words.contains(&at)) {
            if self.arguments.is_full() && words.start < *main {
                let mut is_first = true;
                self.arguments.retain(|_| !core::mem::take(&mut is_first));
            }
            self.arguments.push(Argument { role, words }).ok();
        }
    }

    /// Gives `work` the clause and its tree, which is guessed if there are no `phrases`.
    fn with_clause<T>(
        &self,
        model: &Model,
        text: &[u8],
        words: &[Word],
        phrases: &[Labelled],
        work: impl FnOnce(&Clause, Tree) -> Result<T>,
    ) -> Result<T> {
        let words = Words(words.get(..self.words).unwrap_or_default());
        let dictionary = model.dictionary.ok_or(Error::MissingStage("dictionary"))?;
        let clause =
            Clause { text, words, dictionary, verb: self.verb.clone(), arguments: &self.arguments };
        match phrases {
            [] => work(&clause, Tree { words, phrases: &tree::guess(&clause) }),
            _ => work(&clause, Tree { words, phrases }),
        }
    }
}

impl Workspace<'_> {
    /// Interprets the negation whose cue is `cue`, among the tokens in hand.
    pub(crate) fn interpret_cue<'b>(
        &mut self,
        text: &[u8],
        cue: &[Span],
        buffer: &'b mut [u8],
    ) -> Result<Option<Reading<'b>>> {
        match self.analyse_cue(text, cue)? {
            Some(analysis) => self.read(text, &analysis, &[], buffer).map(Some),
            None => Ok(None),
        }
    }

    fn analyse_cue(&mut self, text: &[u8], cue: &[Span]) -> Result<Option<Analysis>> {
        let tags = self
            .model
            .roles
            .as_ref()
            .and(self.model.tags.as_ref())
            .ok_or(Error::MissingStage("role"))?;
        let &[cue] = cue else { return Ok(None) };
        let tokens = self.segment.tokens();
        let mark = tokens.partition_point(|token| token.span.start < cue.start)
            ..tokens.partition_point(|token| token.span.end <= cue.end);
        let mut marks = [Word::default(); 2];
        for (word, token) in marks.iter_mut().zip(tokens.get(mark.clone()).unwrap_or_default()) {
            *word = Word::new(text, token.span, Label::EMPTY);
        }
        if !verb::is_mark(Words(&marks), &(0..mark.len())) {
            return Ok(None);
        }

        self.add_tags(text);
        let tokens = self.segment.tokens();
        for (word, token) in self.interpreter.words.iter_mut().zip(tokens) {
            *word = Word::new(text, token.span, Label::new(tags.name(token)));
        }
        let words = Words(self.interpreter.words.get(..tokens.len()).unwrap_or_default());
        let Some(verb) = VerbGroup::find(words, mark) else { return Ok(None) };
        let mut analysis = Analysis { words: words.len(), verb, arguments: Vec::new() };
        self.roles_in_segment(text, analysis.verb.main, |role, words, _| {
            analysis.add(role, words)
        })?;
        Ok(Some(analysis))
    }

    fn read<'b>(
        &mut self,
        text: &[u8],
        analysis: &Analysis,
        phrases: &[Labelled],
        buffer: &'b mut [u8],
    ) -> Result<Reading<'b>> {
        let svr = self.model.scores.ok_or(Error::MissingStage("interpretation"))?;
        let Buffers { words, edits, shared } = &mut self.interpreter;
        analysis.with_clause(self.model, text, words, phrases, |clause, tree| {
            Reading::write(clause, edits, buffer, |denied| {
                let features = features::of(clause, tree, denied);
                svr.predict(features.iter().map(|&(_, key)| key), shared).clamp(0.0, 5.0)
            })
        })
    }

    /// Runs the regressor alone, for timing it or checking it against another.
    ///
    /// # Errors
    ///
    /// The model has no regressor.
    pub fn regress(&mut self, features: impl Iterator<Item = Key>) -> Result<f32> {
        let svr = self.model.scores.ok_or(Error::MissingStage("interpretation"))?;
        Ok(svr.predict(features, self.interpreter.shared))
    }
}
