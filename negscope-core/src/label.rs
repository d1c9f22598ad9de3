//! Short names that need no allocator: tags, roles and the spellings of short words.

use core::fmt;

use bytemuck::{Pod, Zeroable};

use crate::Span;

/// A name of up to [`Label::CAPACITY`] bytes, such as `NP` or `ARGM-TMP`. In memory it is a C string.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Label([u8; Label::CAPACITY + 1]);

impl Label {
    /// The most bytes in a label.
    pub const CAPACITY: usize = 15;

    /// The label with no name.
    pub const EMPTY: Self = Self([0; Self::CAPACITY + 1]);

    /// A label of as many of the name's characters as fit.
    pub fn new(name: &str) -> Self {
        name.chars().collect()
    }

    /// The name. Bytes from C that are not UTF-8 read as no name.
    pub fn as_str(&self) -> &str {
        let name = self.0.split(|&byte| byte == 0).next().unwrap_or_default();
        str::from_utf8(name).unwrap_or_default()
    }
}

impl FromIterator<char> for Label {
    fn from_iter<I: IntoIterator<Item = char>>(characters: I) -> Self {
        let mut label = Self::default();
        let [free @ .., _] = &mut label.0;
        let mut free = free.as_mut_slice();
        for c in characters {
            let Some(room) = free.split_off_mut(..c.len_utf8()) else { break };
            room.iter_mut()
                .zip(c.encode_utf8(&mut [0; 4]).bytes())
                .for_each(|(slot, byte)| *slot = byte);
        }
        label
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// A stretch of text with a name: a word and its tag, a phrase and its category, or a role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Labelled {
    /// Its place in the text, in bytes.
    pub span: Span,
    /// Its name.
    pub label: Label,
}

impl Labelled {
    /// A span with as much of a name as fits.
    pub fn new(span: Span, name: &str) -> Self {
        Self { span, label: Label::new(name) }
    }
}
