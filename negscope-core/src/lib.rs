//! Finds what a text denies: negation cues, their scopes and the negated events.
//!
//! The crate uses neither `std` nor an allocator. A [`Model`] borrows the bytes of a model file and
//! can be shared; each thread lends memory to a [`Workspace`] of its own.
//!
//! ```
//! use negscope_core::{Model, Options, Workspace};
//!
//! let model = Model::load(negscope_models::EN)?;
//! let mut memory = vec![0; model.workspace_size()];
//! let mut workspace = Workspace::new(&model, &mut memory)?;
//!
//! let text = "He was not driving the car and she left to go home.";
//! let mut negations = workspace.tag(text, Options::default())?;
//! while let Some(negation) = negations.next() {
//!     let scope: Vec<&str> = negation.scope.iter().map(|span| &text[span.range()]).collect();
//!     assert_eq!(&text[negation.cue[0].range()], "not");
//!     assert_eq!(scope, ["He was", "driving the car"]);
//! }
//! # Ok::<(), negscope_core::Error>(())
//! ```
//!
//! The `build` feature adds a module of that name, which writes model files and needs `alloc`.

#![no_std]
// Nothing may crash the host. `.ci/firmware` also links every call without a panic handler.
#![cfg_attr(
    not(test),
    deny(
        clippy::indexing_slicing,
        clippy::string_slice,
        clippy::unwrap_used,
        clippy::expect_used,
        clippy::panic,
        clippy::unreachable
    )
)]

#[cfg(feature = "build")]
extern crate alloc;

// Each group builds on the groups above it. A task also adds its own calls to `Workspace`, and reads
// its stage from `Model`.
mod arena;
mod chars;
mod error;
mod key;
mod label;
mod offsets;
mod slices;
mod span;

mod format;
mod kernel;
pub mod text;

mod dictionary;
pub mod english;
pub mod lexicon;
mod nn;
mod svr;

mod features;
mod tagger;

mod cue;
pub mod roles;
pub mod scope;
mod tags;

mod model;
mod pipeline;
mod segment;
mod skim;
mod workspace;

pub mod clinical;
#[cfg(feature = "compare")]
pub mod compare;
pub mod interpret;

#[cfg(feature = "build")]
#[allow(
    clippy::indexing_slicing,
    clippy::expect_used,
    reason = "it allocates, and never runs in inference"
)]
pub mod build;

pub use error::{Error, Result};
pub use features::Feature;
pub use format::FORMAT_VERSION;
pub use kernel::Kernel;
pub use key::Key;
pub use label::{Label, Labelled};
pub use lexicon::{Classes, CueClass};
pub use model::Model;
pub use nn::{Logits, MAX_BATCH};
pub use offsets::{Offsets, Unit, UnknownUnit};
pub use pipeline::{Negation, Negations, Options};
pub use segment::Cursor;
pub use span::Span;
pub use text::Sentence;
pub use workspace::Workspace;
