//! A counterpart and its interpretations, written into the caller's buffer.

use heapless::Vec;

use super::clause::{Argument, Clause, MAX_ARGUMENTS};
use super::edit::{Edit, Edits};
use super::pen::{Page, Pen};
use super::{counterpart, wording};
use crate::slices::insert_in_order;
use crate::{Error, Label, Result, Span};

/// What a negated verb implies. Its sentences lie in the caller's buffer, each followed by a NUL.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading<'b> {
    /// The negated verb.
    pub verb: Span,
    /// The sentence made positive. Its other words, and other negations, stay as typed.
    pub counterpart: &'b str,
    /// One for each role that can be denied and one for the verb, the best first.
    pub interpretations: Vec<Interpretation<'b>, { MAX_ARGUMENTS + 1 }>,
}

/// One positive statement that a negation may imply.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interpretation<'b> {
    /// The role that it takes as denied: PropBank's, such as `ARG0` or `ARGM-TMP`, or `V`.
    pub role: Label,
    /// That role's words.
    pub span: Span,
    /// The statement, such as `John eats something, but not meat.`
    pub text: &'b str,
    /// From 0, surely false, to 5, surely true.
    pub score: f32,
}

impl Clause<'_> {
    /// The roles that have an interpretation, and the verb if it has one.
    pub fn deniable(&self) -> impl Iterator<Item = Argument> {
        let roles = self.arguments.iter().filter(|argument| self.placeholder(argument).is_some());
        roles.cloned().chain(wording::verb_has_one(self).then(|| self.verb_as_role()))
    }

    pub fn verb_as_role(&self) -> Argument {
        Argument { role: Label::new("V"), words: self.verb.main..self.verb.main + 1 }
    }
}

impl<'b> Reading<'b> {
    pub(super) fn write(
        clause: &Clause,
        edits: &mut [Edit],
        buffer: &'b mut [u8],
        mut score: impl FnMut(&Argument) -> f32,
    ) -> Result<Self> {
        let mut page = Page { bytes: buffer, length: 0 };
        let mut write = |denied: Option<&Argument>| {
            let (mut edits, mut pen) =
                (Edits::new(edits, clause.words.len()), Pen::new(&mut page, clause));
            counterpart::plan(clause, &mut edits);
            match denied.map(|argument| (argument, clause.placeholder(argument))) {
                None => pen.edited(0..clause.words.len(), &edits),
                Some((argument, Some(placeholder))) => {
                    wording::of_role(clause, argument, &placeholder, &mut edits, &mut pen)
                }
                Some((_, None)) => wording::of_verb(clause, &mut edits, &mut pen),
            }
            pen.finish()
        };
        let counterpart = write(None);
        let mut places: Vec<_, { MAX_ARGUMENTS + 1 }> = Vec::new();
        for argument in clause.deniable() {
            places.push((write(Some(&argument)), argument)).ok();
        }

        let Page { bytes, length: needed } = page;
        let bytes: &'b [u8] = bytes.get(..needed).ok_or(Error::OutputTooSmall { needed })?;
        let text =
            |place| bytes.get(place).and_then(|text| str::from_utf8(text).ok()).unwrap_or_default();
        let mut interpretations: Vec<Interpretation, _> = Vec::new();
        for (place, argument) in places {
            let (span, score) = (clause.words.span(&argument.words), score(&argument));
            let interpretation =
                Interpretation { role: argument.role, span, text: text(place), score };
            insert_in_order(&mut interpretations, interpretation, |a, b| a.score >= b.score);
        }
        Ok(Self { verb: clause.main().span, counterpart: text(counterpart), interpretations })
    }
}
