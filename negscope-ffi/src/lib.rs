//! The C ABI. Its rules stand at the top of `include/negscope.h`, which is generated from this crate.

#![allow(unsafe_code)]
#![allow(clippy::missing_safety_doc, reason = "the header states the rules for pointers once")]

mod check;
mod model;
mod options;
mod pointers;
mod results;
mod status;
mod tag;
mod workspace;
