//! What a phrase does.

use core::ops::{BitAnd, BitOr, Sub};

use bytemuck::{Pod, Zeroable};

/// A set of things that a cue can say of a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Meaning(u8);

impl Meaning {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// The target is negated.
    pub const NEGATED: Self = Self(1);
    /// It is uncertain.
    pub const UNCERTAIN: Self = Self(2);
    /// It is affirmed, whatever an earlier cue or a heading says.
    pub const AFFIRMED: Self = Self(4);
    /// It is historical.
    pub const HISTORICAL: Self = Self(8);
    /// It is hypothetical.
    pub const HYPOTHETICAL: Self = Self(16);
    /// It is another person's.
    pub const OTHER_PERSON: Self = Self(32);
    /// The three statuses, of which a target has one.
    pub const STATUS: Self = Self(7);
    /// Everything.
    pub const ALL: Self = Self(63);

    /// Whether the sets share anything.
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Meaning {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Meaning {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Meaning {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// How a phrase acts. Of phrases that are equally long, the first of these that applies wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// Nothing.
    None,
    /// Before a colon or alone on its line, it opens a section with its forward meaning.
    Heading,
    /// After a hyphen, it acts backward: `pain-free`.
    Suffix,
    /// With nothing after it, it acts backward: `Fever: no`.
    Answer,
    /// It acts on the item on whichever side the writer puts such signs: `(-)`, `?`.
    Sign,
    /// It acts in its directions. With no meaning it is a false cue, which hides the cues inside it.
    Cue,
    /// It joins the last item of a list.
    Conjunction,
    /// It acts on a target inside the same word: `a|febrile`, `pain|less`.
    Affix,
    /// Cues with its forward meanings do not reach forward past it, and likewise backward.
    Stop,
    /// Forward cues pass over what follows it, up to the next comma: `no change in the effusion`.
    Shield,
    /// It acts on a target that begins with this very word: `NKDA`.
    Itself,
}

/// How far a cue reaches if nothing stops it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// To the edge of the sentence.
    Sentence,
    /// Up to a comma.
    Item,
    /// To a target that is among this many tokens, from 1 to 254.
    Tokens(u8),
}

/// One thing that a phrase does, as the model file holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Rule {
    action: u8,
    /// What it says of targets after it.
    pub forward: Meaning,
    /// What it says of targets before it.
    pub backward: Meaning,
    reach: u8,
    flags: u8,
}

const ASKS_NETWORK: u8 = 1;
const AS_WRITTEN: u8 = 2;
const NEEDS_ZERO: u8 = 4;

impl Rule {
    /// A rule with no options.
    pub fn new(action: Action, forward: Meaning, backward: Meaning, reach: Reach) -> Self {
        let reach = match reach {
            Reach::Sentence => 0,
            Reach::Tokens(count) => count.clamp(1, u8::MAX - 1),
            Reach::Item => u8::MAX,
        };
        Self { action: action as u8, forward, backward, reach, flags: 0 }
    }

    /// The same rule, with the scope network deciding how far it reaches forward.
    pub fn with_network(self) -> Self {
        Self { flags: self.flags | ASKS_NETWORK, ..self }
    }

    /// The same rule, with no effect on a target that begins with it, such as `non-tender`.
    pub fn as_written(self) -> Self {
        Self { flags: self.flags | AS_WRITTEN, ..self }
    }

    /// The same rule, only where the phrase's first number is 0. Otherwise any digit matches any other.
    pub fn with_zero(self) -> Self {
        Self { flags: self.flags | NEEDS_ZERO, ..self }
    }

    /// How the phrase acts.
    pub fn action(self) -> Action {
        use Action::*;
        [None, Heading, Suffix, Answer, Sign, Cue, Conjunction, Affix, Stop, Shield, Itself]
            .get(usize::from(self.action))
            .copied()
            .unwrap_or(None)
    }

    /// How far it reaches.
    pub fn reach(self) -> Reach {
        match self.reach {
            0 => Reach::Sentence,
            u8::MAX => Reach::Item,
            count => Reach::Tokens(count),
        }
    }

    /// One rule that does what both do, if they differ only in their meanings.
    pub fn merge(self, other: Self) -> Option<Self> {
        let merged = |rule: Self| Self {
            forward: self.forward | other.forward,
            backward: self.backward | other.backward,
            ..rule
        };
        (merged(self) == merged(other)).then(|| merged(self))
    }

    pub(super) fn asks_network(self) -> bool {
        self.flags & ASKS_NETWORK != 0
    }

    pub(super) fn needs_zero(self) -> bool {
        self.flags & NEEDS_ZERO != 0
    }

    pub(super) fn is_as_written(self) -> bool {
        self.flags & AS_WRITTEN != 0
    }

    /// Whether a target is near enough, with this many tokens and perhaps a comma in between.
    pub(super) fn reaches(self, tokens_between: usize, across_comma: bool) -> bool {
        match self.reach() {
            Reach::Sentence => true,
            Reach::Item => !across_comma,
            Reach::Tokens(count) => tokens_between < count.into(),
        }
    }
}
