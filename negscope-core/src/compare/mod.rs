//! Finds the negations that a translation dropped, added or moved.
//!
//! ```
//! use negscope_core::{Model, Workspace};
//!
//! let model = Model::load(negscope_models::EN)?;
//! let mut memory = vec![0; model.workspace_size()];
//! let mut workspace = Workspace::new(&model, &mut memory)?;
//!
//! let mut reference = workspace.reference("The water is not safe to drink.")?;
//! assert!(!reference.compare("The water is unsafe to drink.")?.is_error());
//! assert!(reference.compare("The water is safe to drink.")?.is_error());
//! # Ok::<(), negscope_core::Error>(())
//! ```
//!
//! Any text may be a decoder's tokens with spaces between them: SentencePiece pieces, `@@` pieces
//! or Moses escapes. Spans still count bytes of the text as it was given.

mod heads;
mod pairing;
mod pieces;
mod profile;
mod source;
mod vocabulary;

pub use pieces::{MAX_JOINED_BYTES, token_positions};
use profile::{Denial, Force, Profile};
pub use profile::{MAX_NEGATIONS, MAX_TOKENS};
pub use source::{Features, Tally};

use crate::arena::Arena;
use crate::dictionary::Dictionary;
use crate::{Error, Result, Span, Workspace};

/// The mismatch from which a hypothesis counts as wrong.
pub const ERROR_THRESHOLD: f32 = 0.5;

#[derive(Default)]
pub(crate) struct Buffers<'a> {
    reference: Side<'a>,
    hypothesis: Side<'a>,
}

#[derive(Default)]
struct Side<'a> {
    profile: Profile<'a>,
    joined: &'a mut [u8],
    /// The bytes of `joined` in use, if the text had pieces.
    joined_length: Option<usize>,
}

impl<'a> Buffers<'a> {
    /// Any model can count negations, but only one with a dictionary can pair them.
    pub fn carve(arena: &mut Arena<'a>, has_dictionary: bool) -> Self {
        let mut side = |joins: bool| Side {
            profile: Profile::carve(arena, has_dictionary),
            joined: arena.take(if joins { MAX_JOINED_BYTES } else { 0 }),
            joined_length: None,
        };
        Self { reference: side(has_dictionary), hypothesis: side(true) }
    }
}

impl<'a> Side<'a> {
    fn begin(&mut self, workspace: &mut Workspace, text: &str) -> Result<()> {
        self.joined_length = pieces::join(text, self.joined)?;
        let (profile, text) = self.open(text);
        profile.find_cues(workspace, text)
    }

    /// The profile, and the text that its spans point into.
    fn open<'s>(&'s mut self, text: &'s str) -> (&'s mut Profile<'a>, &'s [u8]) {
        let joined = self.joined_length.and_then(|length| self.joined.get(..length));
        (&mut self.profile, joined.unwrap_or(text.as_bytes()))
    }

    fn place(&self, text: &str, denial: &Denial) -> Place {
        let original = |span| {
            if self.joined_length.is_some() { pieces::in_original(text, span) } else { span }
        };
        Place {
            cue: original(denial.cue),
            negated: self.profile.head(denial).map(|head| original(head.span)),
        }
    }
}

/// A reference translation, read once for any number of hypotheses.
pub struct Reference<'w, 'a> {
    workspace: &'w mut Workspace<'a>,
    dictionary: Dictionary<'a>,
    text: &'w str,
    /// The workspace's own, on loan, so that the networks can run on text that lies in them.
    buffers: Buffers<'a>,
}

impl<'a> Workspace<'a> {
    /// Reads an English reference, for comparing hypotheses with.
    ///
    /// # Errors
    ///
    /// The model has no dictionary, or the text is past a limit of this module.
    pub fn reference<'w>(&'w mut self, text: &'w str) -> Result<Reference<'w, 'a>> {
        let dictionary = self.model.dictionary.ok_or(Error::MissingStage("dictionary"))?;
        self.scope_stage()?;
        let mut reference = Reference {
            buffers: core::mem::take(&mut self.comparer),
            workspace: self,
            dictionary,
            text,
        };
        reference.buffers.reference.begin(reference.workspace, text)?;
        Ok(reference)
    }
}

impl Drop for Reference<'_, '_> {
    fn drop(&mut self) {
        self.workspace.comparer = core::mem::take(&mut self.buffers);
    }
}

impl Reference<'_, '_> {
    /// Compares one hypothesis. The scope network runs only where the two texts negate different
    /// words, and at most once for each negation of the reference.
    ///
    /// # Errors
    ///
    /// Either text is past a limit of this module.
    pub fn compare<'c>(&'c mut self, hypothesis: &'c str) -> Result<Comparison<'c>> {
        let Self { workspace, dictionary, buffers, .. } = self;
        buffers.hypothesis.begin(workspace, hypothesis)?;
        let ((wanted, wanted_text), (found, found_text)) =
            (buffers.reference.open(self.text), buffers.hypothesis.open(hypothesis));
        if !wanted.denials().is_empty() || !found.denials().is_empty() {
            wanted.find_heads(workspace, *dictionary, wanted_text)?;
            found.find_heads(workspace, *dictionary, found_text)?;
            pairing::begin(wanted, found);
            pairing::begin(found, wanted);
        }
        // A faint cue, such as `empty`, counts only where it may stand for a real negation.
        if wanted
            .denials()
            .iter()
            .chain(found.denials())
            .any(|denial| denial.force() != Force::Faint)
        {
            pairing::by_head(wanted, found);
            find_scopes(workspace, wanted, wanted_text, found)?;
            find_scopes(workspace, found, found_text, wanted)?;
            pairing::by_scope(wanted, found);
            pairing::weigh(wanted, wanted_text, found, *dictionary);
            pairing::weigh(found, found_text, wanted, *dictionary);
            pairing::as_moved(wanted, found);
        }
        Ok(Comparison {
            sides: [(&buffers.reference, self.text), (&buffers.hypothesis, hypothesis)],
        })
    }
}

/// Finds the scopes of `own` that may hold a word which `other` negates and has no partner for.
fn find_scopes(
    workspace: &mut Workspace,
    own: &mut Profile,
    text: &[u8],
    other: &Profile,
) -> Result<()> {
    let echoed = || {
        other.denials().iter().filter(|denial| {
            denial.is_settled == 0 && denial.echo.min(denial.second_echo) != profile::NOWHERE
        })
    };
    let (any_is_echoed, any_is_listed) =
        (echoed().next().is_some(), echoed().any(|denial| pairing::is_listed(denial, own)));
    own.find_scopes(workspace, text, |denial| {
        any_is_listed || any_is_echoed && denial.is_settled == 0
    })
}

/// How a hypothesis's negations differ from the reference's.
pub struct Comparison<'c> {
    sides: [(&'c Side<'c>, &'c str); 2],
}

/// A negation in one of the two texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The cue; of a split one, its first part.
    pub cue: Span,
    /// The word that it negates, if one stands near.
    pub negated: Option<Span>,
}

/// A negation that was dropped, if only the reference has it; added, if only the hypothesis has it;
/// or else moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The negation in the reference.
    pub reference: Option<Place>,
    /// The negation in the hypothesis.
    pub hypothesis: Option<Place>,
    /// From 0 to 1: how sure it is that the meaning changed.
    pub severity: f32,
}

impl Comparison<'_> {
    /// From 0 to 1: the worst difference's severity, and a little for each other. Texts with no
    /// negation score 0, however much they differ.
    pub fn mismatch(&self) -> f32 {
        let severities = || self.pairs().map(|(denial, _)| denial.severity);
        let worst = severities().fold(0.0, f32::max);
        let any = 1.0 - severities().map(|severity| 1.0 - severity).product::<f32>();
        worst + 0.25 * (any - worst).max(0.0)
    }

    /// Whether the mismatch is high enough to call the hypothesis wrong.
    pub fn is_error(&self) -> bool {
        self.mismatch() >= ERROR_THRESHOLD
    }

    /// Those dropped or moved, in the reference's order, and then those added.
    pub fn differences(&self) -> impl Iterator<Item = Difference> {
        let [reference, hypothesis] =
            self.sides.map(|(side, text)| move |denial| side.place(text, denial));
        self.pairs().filter(|(denial, _)| pairing::is_difference(denial)).map(
            move |(denial, [wanted, found])| Difference {
                reference: wanted.map(reference),
                hypothesis: found.map(hypothesis),
                severity: denial.severity,
            },
        )
    }

    /// Each negation or pair of them, once.
    fn pairs(&self) -> impl Iterator<Item = (&Denial, [Option<&Denial>; 2])> {
        let [wanted, found] = self.sides.map(|(side, _)| side.profile.denials());
        let added = found.iter().filter(|denial| denial.partner == profile::NOWHERE);
        let kept = wanted.iter().map(|denial| (denial, [Some(denial), found.get(denial.partner)]));
        kept.chain(added.map(|denial| (denial, [None, Some(denial)])))
    }
}
