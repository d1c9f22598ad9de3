//! A model file, checked once and then used where it lies.

use crate::clinical::ClinicalStage;
use crate::dictionary::Dictionary;
use crate::error::check;
use crate::format::{Reader, Section};
use crate::lexicon::Lexicon;
use crate::roles::RoleStage;
use crate::scope::ScopeStage;
use crate::svr::Svr;
use crate::tagger::Tagger;
use crate::tags::TagStage;
use crate::text::TextRules;
use crate::{Error, Result, Workspace, cue, skim};

/// Everything that negscope knows of a language. It never changes, so any number of threads can share it.
#[derive(Clone, Debug)]
pub struct Model<'a> {
    pub(crate) text: TextRules<'a>,
    pub(crate) lexicon: Lexicon<'a>,
    pub(crate) can_skim: bool,
    pub(crate) tags: Option<TagStage<'a>>,
    pub(crate) cues: Option<Tagger<'a>>,
    pub(crate) scopes: Option<ScopeStage<'a>>,
    pub(crate) clinical: Option<ClinicalStage<'a>>,
    pub(crate) dictionary: Option<Dictionary<'a>>,
    pub(crate) roles: Option<RoleStage<'a>>,
    pub(crate) scores: Option<Svr<'a>>,
}

impl<'a> Model<'a> {
    /// Checks the bytes of a model file and borrows them; no weight is copied. They may lie at any
    /// address, though a multiple of 64 is faster.
    ///
    /// # Errors
    ///
    /// The bytes are not a model, or are cut short, damaged, not valid or from a newer release.
    pub fn load(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::open(bytes)?;
        let text = reader
            .section(Section::Text, TextRules::read)?
            .ok_or(Error::InvalidModel("tokenizer"))?;
        let lexicon = reader
            .section(Section::Lexicon, Lexicon::read)?
            .ok_or(Error::InvalidModel("lexicon"))?;
        let model = Self {
            text,
            can_skim: skim::suits(&lexicon),
            lexicon,
            tags: reader.section(Section::Tags, TagStage::read)?,
            cues: reader.section(Section::Cues, |reader| Tagger::read(reader, cue::LABELS))?,
            scopes: reader.section(Section::Scopes, ScopeStage::read)?,
            clinical: reader.section(Section::Clinical, ClinicalStage::read)?,
            dictionary: reader.section(Section::Dictionary, Dictionary::read)?,
            roles: reader.section(Section::Roles, RoleStage::read)?,
            scores: reader.section(Section::Scores, Svr::read)?,
        };
        reader.finish()?;
        check(!model.cues.as_ref().is_some_and(Tagger::needs_tags), "cue classifier")?;
        check(
            model.tags.is_some()
                || !model.scopes.as_ref().is_some_and(|scopes| scopes.tagger.needs_tags()),
            "scope network",
        )?;
        check(model.roles.is_none() || model.tags.is_some(), "role labeller")?;
        let asks_network = model.clinical.is_some_and(|stage| stage.settings.veto_below.is_some());
        check(
            !asks_network
                || model.scopes.as_ref().is_some_and(|scopes| !scopes.tagger.needs_tags()),
            "clinical settings",
        )?;
        Ok(model)
    }

    /// The bytes that a [`Workspace`] for this model needs, at any address and for any text.
    pub fn workspace_size(&self) -> usize {
        Workspace::size(self)
    }

    /// The model's tokenizer.
    pub fn text_rules(&self) -> &TextRules<'a> {
        &self.text
    }

    /// The model's cue lexicon.
    pub fn lexicon(&self) -> &Lexicon<'a> {
        &self.lexicon
    }
}
