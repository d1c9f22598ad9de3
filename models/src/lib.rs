//! The built-in models, as bytes for `negscope_core::Model::load`. Each is behind a feature of its
//! own name, and has a card beside its recipe.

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

/// General English: cues, scopes, events and parts of speech.
#[cfg(feature = "en")]
pub static EN: &[u8] = model!("../en.nsm");

/// English clinical notes: the rules for `check`, and a small scope network.
#[cfg(feature = "en-clinical")]
pub static EN_CLINICAL: &[u8] = model!("../en-clinical.nsm");

/// Spanish clinical text: cues and scopes of negation and uncertainty.
#[cfg(feature = "es-clinical")]
pub static ES_CLINICAL: &[u8] = model!("../es-clinical.nsm");

/// Each model in this build, with its name.
pub static ALL: &[(&str, &[u8])] = &[
    #[cfg(feature = "en")]
    ("en", EN),
    #[cfg(feature = "en-clinical")]
    ("en-clinical", EN_CLINICAL),
    #[cfg(feature = "es-clinical")]
    ("es-clinical", ES_CLINICAL),
];

/// The model of that name, if this build has it.
pub fn by_name(name: &str) -> Option<&'static [u8]> {
    ALL.iter().find(|(known, _)| *known == name).map(|(_, bytes)| *bytes)
}
