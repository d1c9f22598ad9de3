//! Statuses, their messages, and the one guard against unwinding.

use core::ffi::c_char;

use negscope_core::Error;

/// How a call ended. `negscope_status_message` says what to do about it.
pub type NegscopeStatus = i32;

/// The call did all that was asked.
pub const NEGSCOPE_OK: NegscopeStatus = 0;
/// The result buffer is full. What it holds is right, and there is more to fetch.
pub const NEGSCOPE_MORE: NegscopeStatus = 1;
/// A pointer that must lead somewhere is NULL.
pub const NEGSCOPE_NULL_POINTER: NegscopeStatus = 2;
/// An option, a length or a cursor makes no sense.
pub const NEGSCOPE_INVALID_ARGUMENT: NegscopeStatus = 3;
/// The text is not UTF-8.
pub const NEGSCOPE_INVALID_UTF8: NegscopeStatus = 4;
/// A span that you gave does not fit the text.
pub const NEGSCOPE_INVALID_SPAN: NegscopeStatus = 5;
/// The memory for a model is too small.
pub const NEGSCOPE_MODEL_MEMORY_TOO_SMALL: NegscopeStatus = 6;
/// The memory for a workspace is too small.
pub const NEGSCOPE_WORKSPACE_TOO_SMALL: NegscopeStatus = 7;
/// The result buffer cannot hold even the next result.
pub const NEGSCOPE_RESULTS_TOO_SMALL: NegscopeStatus = 8;
/// No built-in model has that name.
pub const NEGSCOPE_UNKNOWN_MODEL: NegscopeStatus = 9;
/// The bytes are not a model file.
pub const NEGSCOPE_NOT_A_MODEL: NegscopeStatus = 10;
/// The model file is cut short.
pub const NEGSCOPE_TRUNCATED_MODEL: NegscopeStatus = 11;
/// The model file's checksum is wrong.
pub const NEGSCOPE_DAMAGED_MODEL: NegscopeStatus = 12;
/// The model file is whole, but what it holds makes no sense.
pub const NEGSCOPE_INVALID_MODEL: NegscopeStatus = 13;
/// The model file needs a later release.
pub const NEGSCOPE_NEWER_MODEL: NegscopeStatus = 14;
/// The model cannot do what was asked.
pub const NEGSCOPE_MISSING_STAGE: NegscopeStatus = 15;
/// The library is at fault.
pub const NEGSCOPE_INTERNAL_ERROR: NegscopeStatus = 16;
/// The input is past a limit that the manual states.
pub const NEGSCOPE_PAST_LIMIT: NegscopeStatus = 17;
/// The roles that you gave have no verb, or no negation of it.
pub const NEGSCOPE_NO_NEGATED_VERB: NegscopeStatus = 18;

/// A sentence about a status, in English, that lasts as long as the program. Any number is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn negscope_status_message(status: NegscopeStatus) -> *const c_char {
    match status {
        NEGSCOPE_OK => c"success",
        NEGSCOPE_MORE => c"the result buffer is full; use its results, then call again from results.next",
        NEGSCOPE_NULL_POINTER => c"a pointer that the call needs is NULL; the header says which may be",
        NEGSCOPE_INVALID_ARGUMENT => c"an option, a length or a cursor is not valid; zero the options and set their size",
        NEGSCOPE_INVALID_UTF8 => c"the text is not UTF-8; convert it first",
        NEGSCOPE_INVALID_SPAN => c"a span is empty, reversed, out of order, out of range or inside a character; check the offsets",
        NEGSCOPE_MODEL_MEMORY_TOO_SMALL => c"the model's memory is too small; give it negscope_model_size() bytes",
        NEGSCOPE_WORKSPACE_TOO_SMALL => c"the workspace is too small; give it the bytes that negscope_workspace_size() asks for",
        NEGSCOPE_RESULTS_TOO_SMALL => c"the result buffer cannot hold the next result; give it the bytes that the call says are needed",
        NEGSCOPE_UNKNOWN_MODEL => c"no built-in model has that name; try en",
        NEGSCOPE_NOT_A_MODEL => c"this is not a negscope model; give the bytes of a .nsm file",
        NEGSCOPE_TRUNCATED_MODEL => c"the model file is cut short; copy or download it again",
        NEGSCOPE_DAMAGED_MODEL => c"the model file is damaged; copy or download it again",
        NEGSCOPE_INVALID_MODEL => c"the model file is not valid; export the model again",
        NEGSCOPE_NEWER_MODEL => c"the model was made by a newer negscope; upgrade the library",
        NEGSCOPE_MISSING_STAGE => c"the model cannot do this; use a model that was trained for it",
        NEGSCOPE_INTERNAL_ERROR => c"negscope is at fault; please report it",
        NEGSCOPE_PAST_LIMIT => c"the input has too many bytes, tokens, negations or roles; divide it",
        NEGSCOPE_NO_NEGATED_VERB => c"the roles need a V and an ARGM-NEG, each on words of its own",
        _ => c"this status is not one of this release's",
    }
    .as_ptr()
}

/// Any status but `NEGSCOPE_OK`.
pub struct Stop(pub NegscopeStatus);

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self(match error {
            Error::NotAModel => NEGSCOPE_NOT_A_MODEL,
            Error::TruncatedModel => NEGSCOPE_TRUNCATED_MODEL,
            Error::DamagedModel => NEGSCOPE_DAMAGED_MODEL,
            Error::InvalidModel(_) => NEGSCOPE_INVALID_MODEL,
            Error::NewerModel => NEGSCOPE_NEWER_MODEL,
            Error::MissingStage(_) => NEGSCOPE_MISSING_STAGE,
            Error::WorkspaceTooSmall { .. } => NEGSCOPE_WORKSPACE_TOO_SMALL,
            Error::BadSpan { .. } | Error::BadCue => NEGSCOPE_INVALID_SPAN,
            Error::PastLimit { .. } => NEGSCOPE_PAST_LIMIT,
            Error::NoNegatedVerb => NEGSCOPE_NO_NEGATED_VERB,
            _ => NEGSCOPE_INTERNAL_ERROR,
        })
    }
}

/// Runs the body of an exported function.
pub fn guard(body: impl FnOnce() -> Result<(), Stop>) -> NegscopeStatus {
    #[cfg(feature = "std")]
    let body = || {
        let outcome = std::panic::catch_unwind(core::panic::AssertUnwindSafe(body));
        outcome.unwrap_or(Err(Stop(NEGSCOPE_INTERNAL_ERROR)))
    };
    body().map_or_else(|Stop(status)| status, |()| NEGSCOPE_OK)
}

#[cfg(not(feature = "std"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
