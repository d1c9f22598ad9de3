//! Sentences and tokens, as spans into the caller's text.

mod lexer;
mod lines;
mod rules;
mod sentence;
mod token;
mod tokens;

pub(crate) use lexer::Lexer;
pub(crate) use lines::line_breaks;
pub use rules::TextRules;
#[cfg(feature = "build")]
pub(crate) use rules::WordKind;
pub use sentence::Sentence;
pub(crate) use sentence::check_spans;
pub(crate) use token::span_of;
pub use token::{Shape, Token};
pub use tokens::Tokens;
