//! Whether the patient has each finding that a note mentions.
//!
//! Rules find the cues and the places that stop them. Where a negation would reach far, the scope
//! network can overrule it. A model with no rules answers from its own cues and scopes.

mod check;
mod finding;
mod judge;
mod layout;
mod learned;
mod reach;
mod rule;
pub(crate) mod table;
mod targets;
mod triggers;
mod veto;

pub(crate) use check::Buffers;
pub use check::{CheckOptions, Method};
pub use finding::{Finding, Status};
pub use rule::{Action, Meaning, Reach, Rule};
pub(crate) use table::ClinicalStage;
pub use table::{MAX_RULE_TOKENS, Settings};
