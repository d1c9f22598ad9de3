//! Kinds of cue, and sets of them.

use serde::{Deserialize, Serialize};

/// What kind of thing a cue is.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum CueClass {
    /// A negation by the CD-SCO guidelines: `not`, `no longer`, `un|fair`.
    #[default]
    Negation,
    /// A word that implies a negation: `denies`, `forbidden`, `hardly`.
    Implicit,
    /// A word of doubt: `perhaps`, `suspected`.
    Hedge,
    /// A look-alike that negates nothing: `not only`, `no doubt`.
    Idiom,
}

impl CueClass {
    /// Every class, in the order of the cue classifier's labels.
    pub const ALL: [Self; 4] = [Self::Negation, Self::Implicit, Self::Hedge, Self::Idiom];

    /// The class's name in files and on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Negation => "negation",
            Self::Implicit => "implicit",
            Self::Hedge => "hedge",
            Self::Idiom => "idiom",
        }
    }
}

/// A set of cue classes. The default holds [`CueClass::Negation`] alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classes(u8);

impl Classes {
    /// Whether `class` is in the set.
    pub const fn contains(self, class: CueClass) -> bool {
        self.0 >> class as u8 & 1 != 0
    }
}

impl Default for Classes {
    fn default() -> Self {
        Self::from_iter([CueClass::Negation])
    }
}

impl FromIterator<CueClass> for Classes {
    fn from_iter<I: IntoIterator<Item = CueClass>>(classes: I) -> Self {
        Self(classes.into_iter().fold(0, |set, class| set | 1 << class as u8))
    }
}
