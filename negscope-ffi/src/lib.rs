//! The C ABI. Its rules stand at the top of `include/negscope.h`, which is generated from this crate.

#![cfg_attr(not(feature = "std"), no_std)]
#![allow(unsafe_code)]
#![allow(clippy::missing_safety_doc, reason = "the header states the rules for pointers once")]
#![cfg_attr(
    not(all(feature = "check", feature = "compare", feature = "interpret")),
    allow(dead_code, reason = "the stages share these modules")
)]

#[cfg(feature = "check")]
mod check;
#[cfg(feature = "compare")]
mod compare;
#[cfg(feature = "interpret")]
mod interpret;
mod model;
mod options;
mod pointers;
mod results;
mod status;
#[cfg(feature = "tag")]
mod tag;
mod workspace;
mod writer;
