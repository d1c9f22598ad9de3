//! Everything that can go wrong. No error holds any of the caller's text.

/// The result of a call into the library.
pub type Result<T> = core::result::Result<T, Error>;

/// Why a call was refused. Each message says what to do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes do not begin as a model file does.
    #[error("this is not a negscope model; give a .nsm file")]
    NotAModel,
    /// The model file is shorter than its header says.
    #[error("the model file is cut short; copy or download it again")]
    TruncatedModel,
    /// The model file's checksum is wrong.
    #[error("the model file is damaged; copy or download it again")]
    DamagedModel,
    /// The model file is whole, but what it holds makes no sense.
    #[error("the model's {0} is not valid; export the model again")]
    InvalidModel(&'static str),
    /// The model file needs a later release.
    #[error("the model was made by a newer negscope; upgrade the library")]
    NewerModel,
    /// The model cannot do what was asked.
    #[error("the model has no {0} stage; use a model that was trained with one")]
    MissingStage(&'static str),
    /// The memory given for a workspace is too small.
    #[error("the workspace is too small; give it at least {needed} bytes")]
    WorkspaceTooSmall {
        /// The size that is enough.
        needed: usize,
    },
    /// A span that the caller gave does not fit the text.
    #[error(
        "{what} {index}, counted from 0, is empty, reversed, out of place or inside a character; check the offsets and their unit"
    )]
    BadSpan {
        /// What the span stands for.
        what: &'static str,
        /// Its place in the caller's list, from 0.
        index: usize,
    },
    /// A cue that the caller gave has no parts, or too many.
    #[error("a cue must have 1 to {} spans, and begin on a token", crate::scope::MAX_CUE_SPANS)]
    BadCue,
    /// The caller's roles do not say which verb is negated, or by what.
    #[error("the roles need a V and an ARGM-NEG, each on words of its own")]
    NoNegatedVerb,
    /// The buffer given for a call's output is too small.
    #[error("the output does not fit; give it room for {needed}")]
    OutputTooSmall {
        /// The length that is enough.
        needed: usize,
    },
    /// The input is past one of the library's limits.
    #[error("there are more than {limit} {what}; divide the input")]
    PastLimit {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
}

/// Refuses a model whose `field` fails a check.
pub(crate) fn check(valid: bool, field: &'static str) -> Result<()> {
    if valid { Ok(()) } else { Err(Error::InvalidModel(field)) }
}
