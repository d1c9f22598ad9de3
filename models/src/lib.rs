//! The built-in models, as bytes for `negscope_core::Model::load`. Each is behind a feature, and has its
//! recipe in a folder of its own name.

#![no_std]

/// Puts a file on a 64-byte boundary, where the kernels read it fastest.
#[allow(unused_macros, reason = "every model can be turned off")]
macro_rules! model {
    ($file:literal) => {{
        #[repr(C, align(64))]
        struct Aligned<Bytes: ?Sized>(Bytes);
        static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!($file));
        &FILE.0
    }};
}

/// General English: cues, scopes, events, parts of speech, roles, interpretations and comparisons.
#[cfg(feature = "en")]
pub static EN: &[u8] = model!("../en.nsm");

/// English cues, scopes and events in 128 KiB, for firmware.
#[cfg(feature = "en-tiny")]
pub static EN_TINY: &[u8] = model!("../en-tiny.nsm");

/// English clinical notes: the rules for `check`, and a small scope network.
#[cfg(feature = "en-clinical")]
pub static EN_CLINICAL: &[u8] = model!("../en-clinical.nsm");

/// Spanish clinical text: cues and scopes of negation and uncertainty.
#[cfg(feature = "es-clinical")]
pub static ES_CLINICAL: &[u8] = model!("../es-clinical.nsm");

/// A list of German cues, for counting the negations of a source text.
#[cfg(feature = "cue-lists")]
pub static DE_CUES: &[u8] = model!("../de-cues.nsm");

/// A list of Spanish cues, for counting the negations of a source text.
#[cfg(feature = "cue-lists")]
pub static ES_CUES: &[u8] = model!("../es-cues.nsm");

/// A list of French cues, for counting the negations of a source text.
#[cfg(feature = "cue-lists")]
pub static FR_CUES: &[u8] = model!("../fr-cues.nsm");

/// Each model in this build, with its name.
pub static ALL: &[(&str, &[u8])] = &[
    #[cfg(feature = "en")]
    ("en", EN),
    #[cfg(feature = "en-tiny")]
    ("en-tiny", EN_TINY),
    #[cfg(feature = "en-clinical")]
    ("en-clinical", EN_CLINICAL),
    #[cfg(feature = "es-clinical")]
    ("es-clinical", ES_CLINICAL),
    #[cfg(feature = "cue-lists")]
    ("de-cues", DE_CUES),
    #[cfg(feature = "cue-lists")]
    ("es-cues", ES_CUES),
    #[cfg(feature = "cue-lists")]
    ("fr-cues", FR_CUES),
];

/// The model of that name, if this build has it.
pub fn by_name(name: &str) -> Option<&'static [u8]> {
    ALL.iter().find(|(known, _)| *known == name).map(|(_, bytes)| *bytes)
}
