//! Interpretations that own their sentences.

use negscope_core::{Error, Span, interpret};
use serde::{Deserialize, Serialize};

/// What a negated verb implies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The negated verb.
    pub verb: Span,
    /// The sentence made positive.
    pub counterpart: String,
    /// The best first.
    pub interpretations: Vec<Interpretation>,
}

/// One positive statement that a negation may imply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interpretation {
    /// The PropBank role that it takes as denied, or `V`.
    pub role: String,
    /// That role's words.
    pub span: Span,
    /// The statement.
    pub text: String,
    /// From 0 to 5.
    pub score: f32,
}

impl Reading {
    /// Calls `interpret` with a buffer that is large enough, and copies its answer out.
    pub fn collect(
        mut interpret: impl FnMut(&mut [u8]) -> negscope_core::Result<Option<interpret::Reading>>,
    ) -> negscope_core::Result<Option<Self>> {
        let mut attempt = |buffer: &mut [u8]| Ok(interpret(buffer)?.map(Self::from));
        match attempt(&mut [0; 4096]) {
            Err(Error::OutputTooSmall { needed }) => attempt(&mut vec![0; needed]),
            answer => answer,
        }
    }

    /// The verb's span and each role's.
    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.interpretations
            .iter_mut()
            .map(|interpretation| &mut interpretation.span)
            .chain([&mut self.verb])
    }
}

impl From<interpret::Reading<'_>> for Reading {
    fn from(reading: interpret::Reading) -> Self {
        let owned = |found: &interpret::Interpretation| Interpretation {
            role: found.role.as_str().to_owned(),
            span: found.span,
            text: found.text.to_owned(),
            score: found.score,
        };
        Self {
            verb: reading.verb,
            counterpart: reading.counterpart.to_owned(),
            interpretations: reading.interpretations.iter().map(owned).collect(),
        }
    }
}
