//! The clinical rules of a model.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::writer::Writer;
use crate::Key;
use crate::clinical::{Action, ClinicalStage, Rule, Settings};

/// Clinical rules that can still be changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClinicalDraft {
    /// How the rules and the networks work together.
    pub settings: Settings,
    /// The rules of each phrase, and none for the start of one.
    nodes: BTreeMap<Key, Vec<Rule>>,
}

impl ClinicalDraft {
    /// The rules of a phrase, given as its tokens' keys, for reading or changing. A phrase of no
    /// tokens, or of more than [`MAX_RULE_TOKENS`](crate::clinical::MAX_RULE_TOKENS), never matches.
    pub fn rules_mut(&mut self, phrase: &[Key]) -> &mut Vec<Rule> {
        let node = phrase.iter().copied().reduce(|node, word| {
            self.nodes.entry(node).or_default();
            node.then(word)
        });
        self.nodes.entry(node.unwrap_or_default()).or_default()
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        let mut entries = Vec::new();
        for (&node, rules) in &self.nodes {
            entries.extend(
                rules
                    .iter()
                    .copied()
                    .chain(rules.is_empty().then(Rule::default))
                    .map(|rule| (node, rule)),
            );
        }
        entries.sort_by_key(|&(node, rule)| (node, rule.action()));
        writer.value(&self.settings);
        writer.key_index(entries.iter().map(|&(node, _)| node));
        writer.tensor(entries.iter().flat_map(|(_, rule)| bytemuck::bytes_of(rule)).copied());
    }
}

impl From<&ClinicalStage<'_>> for ClinicalDraft {
    fn from(stage: &ClinicalStage) -> Self {
        let mut nodes: BTreeMap<Key, Vec<Rule>> = BTreeMap::new();
        for (node, &rule) in stage.nodes.keys().zip(stage.rules) {
            nodes
                .entry(node)
                .or_default()
                .extend(Some(rule).filter(|rule| rule.action() != Action::None));
        }
        Self { settings: stage.settings, nodes }
    }
}
