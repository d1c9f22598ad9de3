//! Writes model files from float weights and word lists, and reads them back for further training.

mod clinical;
mod dictionary;
mod lexicon;
mod matrix;
mod random;
mod svr;
mod tagger;
mod text;
mod writer;

use alloc::string::String;
use alloc::vec::Vec;

pub use clinical::ClinicalDraft;
pub use dictionary::DictionaryDraft;
pub use lexicon::{EntryError, LexiconDraft};
pub use matrix::Matrix;
pub use svr::SvrDraft;
pub use tagger::{InputDraft, LayerDraft, LstmDraft, TaggerDraft};
pub use text::{TextDraft, WordLists};

pub use crate::dictionary::Fact;
use crate::format::Section;
pub use crate::nn::layer::LayerShape;
use crate::scope::Decoding;
use crate::{Model, Result};
use writer::Writer;

/// A part-of-speech tagger and its tag set.
#[derive(Clone, Debug, PartialEq)]
pub struct TagsDraft {
    /// For each label, its name, which has no spaces, and its number in a coarser set.
    pub tags: Vec<(String, u8)>,
    /// The network.
    pub tagger: TaggerDraft,
}

/// A scope network and its decoder.
#[derive(Clone, Debug, PartialEq)]
pub struct ScopesDraft {
    /// The decoder's settings.
    pub decoding: Decoding,
    /// The network, with the labels of [`crate::scope`].
    pub tagger: TaggerDraft,
}

/// A role labeller and its roles.
#[derive(Clone, Debug, PartialEq)]
pub struct RolesDraft {
    /// The names of the roles, which have no spaces.
    pub names: Vec<String>,
    /// The network, with the labels of [`crate::roles`].
    pub tagger: TaggerDraft,
}

/// A model that can still be changed. The default knows no words and has no networks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelDraft {
    /// The tokenizer's rules.
    pub text: TextDraft,
    /// The candidate cues.
    pub lexicon: LexiconDraft,
    /// The part-of-speech tagger.
    pub tags: Option<TagsDraft>,
    /// The cue classifier, with a label for each of [`CueClass::ALL`](crate::CueClass::ALL).
    pub cues: Option<TaggerDraft>,
    /// The scope network.
    pub scopes: Option<ScopesDraft>,
    /// The clinical rules.
    pub clinical: Option<ClinicalDraft>,
    /// The facts about words that interpretations and comparisons need.
    pub dictionary: Option<DictionaryDraft>,
    /// The role labeller.
    pub roles: Option<RolesDraft>,
    /// The regressor that scores interpretations.
    pub scores: Option<SvrDraft>,
}

impl ModelDraft {
    /// Quantizes the networks and returns the model file.
    ///
    /// # Errors
    ///
    /// The parts do not fit together, or are past the limits of the format.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::new();
        writer.value(&Section::Text);
        self.text.write(&mut writer);
        writer.value(&Section::Lexicon);
        self.lexicon.write(&mut writer, &self.text.fused());
        if let Some(TagsDraft { tags, tagger }) = &self.tags {
            let (names, coarse): (Vec<&str>, Vec<u8>) =
                tags.iter().map(|(name, coarse)| (name.as_str(), coarse)).unzip();
            writer.value(&(Section::Tags, names.join(" "), coarse));
            tagger.write(&mut writer)?;
        }
        if let Some(tagger) = &self.cues {
            writer.value(&Section::Cues);
            tagger.write(&mut writer)?;
        }
        if let Some(ScopesDraft { decoding, tagger }) = &self.scopes {
            writer.value(&(Section::Scopes, decoding));
            tagger.write(&mut writer)?;
        }
        if let Some(clinical) = &self.clinical {
            writer.value(&Section::Clinical);
            clinical.write(&mut writer)?;
        }
        if let Some(dictionary) = &self.dictionary {
            writer.value(&Section::Dictionary);
            dictionary.write(&mut writer);
        }
        if let Some(RolesDraft { names, tagger }) = &self.roles {
            writer.value(&(Section::Roles, names.join(" ")));
            tagger.write(&mut writer)?;
        }
        if let Some(scores) = &self.scores {
            writer.value(&Section::Scores);
            scores.write(&mut writer)?;
        }
        let bytes = writer.finish();
        Model::load(&bytes)?;
        Ok(bytes)
    }
}

impl From<&Model<'_>> for ModelDraft {
    fn from(model: &Model) -> Self {
        Self {
            text: TextDraft::from(&model.text),
            lexicon: LexiconDraft::from(&model.lexicon),
            tags: model.tags.as_ref().map(|stage| TagsDraft {
                tags: stage
                    .names
                    .split(' ')
                    .map(String::from)
                    .zip(stage.coarse.iter().copied())
                    .collect(),
                tagger: TaggerDraft::read(&stage.tagger),
            }),
            clinical: model.clinical.as_ref().map(ClinicalDraft::from),
            dictionary: model.dictionary.map(DictionaryDraft::from),
            roles: model.roles.as_ref().map(|stage| RolesDraft {
                names: stage.names.split(' ').map(String::from).collect(),
                tagger: TaggerDraft::read(&stage.tagger),
            }),
            scores: model.scores.map(SvrDraft::from),
            cues: model.cues.as_ref().map(TaggerDraft::read),
            scopes: model.scopes.as_ref().map(|stage| ScopesDraft {
                decoding: stage.decoding,
                tagger: TaggerDraft::read(&stage.tagger),
            }),
        }
    }
}
