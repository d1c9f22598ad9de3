//! The rules of a model: a trie of phrases, in which each node is the key of the words so far.

use serde::{Deserialize, Serialize};

use super::Rule;
use crate::error::check;
use crate::format::{KeyIndex, Reader};
use crate::text::Token;
use crate::{Key, Result};

/// The most tokens in a rule's phrase.
pub const MAX_RULE_TOKENS: usize = 16;

/// How a model's rules and its networks work together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The scope network overrules a rule where its logit for the target is below this. With none,
    /// it is never asked.
    pub veto_below: Option<f32>,
    /// The model's own cues and scopes answer first, and the rules only add to them.
    pub learned_cues: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ClinicalStage<'a> {
    pub settings: Settings,
    pub nodes: KeyIndex<'a>,
    /// A rule for each entry of `nodes`. A phrase with several rules is there several times.
    pub rules: &'a [Rule],
}

impl<'a> ClinicalStage<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let settings: Settings = reader.value("clinical settings")?;
        check(settings.veto_below.is_none_or(f32::is_finite), "clinical settings")?;
        let nodes = KeyIndex::read(reader, "clinical rules")?;
        let rules = reader.tensor::<{ size_of::<Rule>() }>(nodes.len(), "clinical rules")?;
        Ok(Self { settings, nodes, rules: bytemuck::cast_slice(rules) })
    }

    #[inline]
    pub fn rules_of(&self, phrase: Key) -> &'a [Rule] {
        &self.rules[self.nodes.find_all(phrase)]
    }

    /// Gives `found` each rule whose phrase opens `tokens`, with its length, the shortest first.
    #[inline]
    pub fn matches(&self, tokens: &[Token], mut found: impl FnMut(Rule, usize)) {
        let mut phrase = None;
        for (length, token) in (1..=MAX_RULE_TOKENS).zip(tokens) {
            let key = phrase.map_or(token.key, |phrase: Key| phrase.then(token.key));
            let rules = self.rules_of(key);
            if rules.is_empty() {
                return;
            }
            rules.iter().for_each(|&rule| found(rule, length));
            phrase = Some(key);
        }
    }
}
