//! `negscope_options`.

use negscope_core::{CueClass, Options, Span, Unit};

use crate::pointers;
use crate::results::NegscopeSpan;
use crate::status::{NEGSCOPE_INVALID_ARGUMENT, Stop};

/// A negation by the CD-SCO guidelines: "not", "no longer", the "un" of "unfair".
pub const NEGSCOPE_CLASS_NEGATION: u32 = 1;
/// A word that implies a negation: "denies", "forbidden", "hardly".
pub const NEGSCOPE_CLASS_IMPLICIT: u32 = 2;
/// A word of doubt: "perhaps", "suspected".
pub const NEGSCOPE_CLASS_HEDGE: u32 = 4;
/// A look-alike that negates nothing: "not only", "no doubt".
pub const NEGSCOPE_CLASS_IDIOM: u32 = 8;

const _: () = assert!(
    NEGSCOPE_CLASS_NEGATION == 1 << CueClass::Negation as u32
        && NEGSCOPE_CLASS_IMPLICIT == 1 << CueClass::Implicit as u32
        && NEGSCOPE_CLASS_HEDGE == 1 << CueClass::Hedge as u32
        && NEGSCOPE_CLASS_IDIOM == 1 << CueClass::Idiom as u32
);

/// Offsets count bytes of UTF-8.
pub const NEGSCOPE_UNIT_BYTES: u32 = 0;
/// Offsets count Unicode code points.
pub const NEGSCOPE_UNIT_CHARS: u32 = 1;
/// Offsets count UTF-16 code units, as Java and C# do.
pub const NEGSCOPE_UNIT_UTF16: u32 = 2;

/// What to look for. Every field but `size` has its default at zero.
#[repr(C)]
pub struct NegscopeOptions {
    /// sizeof(negscope_options).
    pub size: usize,
    /// The NEGSCOPE_CLASS_ bits to report; 0 is NEGSCOPE_CLASS_NEGATION.
    pub classes: u32,
    /// The NEGSCOPE_UNIT_ that results count.
    pub unit: u32,
    /// Your own tokens, in order, which make the text one sentence. They need NEGSCOPE_UNIT_BYTES.
    pub tokens: *const NegscopeSpan,
    /// The number of tokens; with 0, the model finds the sentences and tokens.
    pub token_count: usize,
    /// If not 0, scopes and events are left empty, which is much faster.
    pub cues_only: usize,
}

pub fn unit(number: u32) -> Result<Unit, Stop> {
    match number {
        NEGSCOPE_UNIT_BYTES => Ok(Unit::Bytes),
        NEGSCOPE_UNIT_CHARS => Ok(Unit::Chars),
        NEGSCOPE_UNIT_UTF16 => Ok(Unit::Utf16),
        _ => Err(Stop(NEGSCOPE_INVALID_ARGUMENT)),
    }
}

/// The options, checked.
#[derive(Default)]
pub struct Request<'a> {
    pub options: Options,
    pub unit: Unit,
    pub tokens: &'a [Span],
}

const _: () = assert!(size_of::<Span>() == size_of::<NegscopeSpan>());

impl Request<'_> {
    /// Reads options under the header's rules for pointers. NULL gives the defaults.
    pub unsafe fn read(options: *const NegscopeOptions) -> Result<Self, Stop> {
        let invalid = Err(Stop(NEGSCOPE_INVALID_ARGUMENT));
        // SAFETY: passed on from the caller.
        let Some(options) = (unsafe { pointers::options(options) })? else {
            return Ok(Self::default());
        };
        // SAFETY: likewise, and both kinds of span are a C pair of offsets.
        let tokens =
            unsafe { pointers::input(options.tokens.cast::<Span>(), options.token_count) }?;
        let unit = unit(options.unit)?;
        if unit != Unit::Bytes && !tokens.is_empty() {
            return invalid;
        }
        if options.classes
            & !(NEGSCOPE_CLASS_NEGATION
                | NEGSCOPE_CLASS_IMPLICIT
                | NEGSCOPE_CLASS_HEDGE
                | NEGSCOPE_CLASS_IDIOM)
            != 0
        {
            return invalid;
        }
        let bits = options.classes.max(NEGSCOPE_CLASS_NEGATION);
        let classes = CueClass::ALL.into_iter().filter(|&class| bits >> class as u32 & 1 != 0);
        Ok(Self {
            options: Options::default()
                .with_classes(classes)
                .with_cues_only(options.cues_only != 0),
            unit,
            tokens,
        })
    }
}
