//! The answer for one target.

use serde::{Deserialize, Serialize};

use crate::Span;

/// What a note says of a finding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[repr(u32)]
pub enum Status {
    /// It is stated, and neither denied nor doubted.
    #[default]
    Affirmed,
    /// It is denied, ruled out, resolved or stopped.
    Negated,
    /// It is possible, suspected or not yet excluded.
    Uncertain,
}

impl Status {
    /// The status as it is written in JSON and tables.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Affirmed => "affirmed",
            Self::Negated => "negated",
            Self::Uncertain => "uncertain",
        }
    }
}

/// A target and what the note says of it. Each cue is the words or heading behind an answer; it is
/// empty where there is none, or where the caller's section is the reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[repr(C)]
pub struct Finding {
    /// The target, as it was given.
    pub span: Span,
    /// What makes it negated or uncertain.
    pub cue: Span,
    /// What makes it historical.
    pub historical_cue: Span,
    /// What makes it hypothetical.
    pub hypothetical_cue: Span,
    /// What makes it another person's.
    pub other_person_cue: Span,
    /// Affirmed, negated or uncertain.
    pub status: Status,
    /// It belongs to the past.
    pub historical: bool,
    /// It stands under a condition, or in advice about what may happen.
    pub hypothetical: bool,
    /// It is about someone other than the patient.
    pub other_person: bool,
    /// It is affirmed, not hypothetical, and about the patient.
    pub present: bool,
    /// The target in bytes, while the findings are being worked on.
    pub(super) bytes: Span,
    /// Its place in the caller's list, likewise.
    pub(super) index: usize,
}

impl Finding {
    /// A target that is still to be checked.
    pub fn new(span: Span) -> Self {
        Self { span, ..Self::default() }
    }
}
