//! The rules of a model: an automaton over words, in which phrases share their starts and their
//! ends. A rule with many choices then takes a few states, and not one for each phrase.

use bytemuck::{Pod, Zeroable};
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

/// Where some words lead. State 0 is where every phrase starts.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct State {
    pub first_rule: [u8; 3],
    pub rule_count: u8,
    /// The most words that can still follow. Every step lowers it, so there is no loop.
    pub height: u8,
}

/// A word's way from one state to another.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Step {
    pub from: [u8; 3],
    pub to: [u8; 3],
}

pub(crate) fn number([low, middle, high]: [u8; 3]) -> usize {
    u32::from_le_bytes([low, middle, high, 0]) as usize
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ClinicalStage<'a> {
    pub settings: Settings,
    /// The word of each step. A word's steps are in the order of their `from`.
    pub words: KeyIndex<'a>,
    pub steps: &'a [Step],
    pub states: &'a [State],
    rules: &'a [Rule],
}

impl<'a> ClinicalStage<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        const FIELD: &str = "clinical rules";
        let (settings, states, rules): (Settings, u32, u32) = reader.value("clinical settings")?;
        check(settings.veto_below.is_none_or(f32::is_finite), "clinical settings")?;
        let words = KeyIndex::read(reader, FIELD)?;
        let stage = Self {
            settings,
            words,
            steps: reader.records(words.len(), FIELD)?,
            states: reader.records(states as usize, FIELD)?,
            rules: reader.records(rules as usize, FIELD)?,
        };
        let height = |state| stage.states.get(number(state)).map(|state| usize::from(state.height));
        let descends = |step: &Step| {
            height(step.from)
                .zip(height(step.to))
                .is_some_and(|(from, to)| to < from && from <= MAX_RULE_TOKENS)
        };
        check(stage.steps.iter().all(descends), FIELD)?;
        Ok(stage)
    }

    pub fn rules_at(&self, state: usize) -> &'a [Rule] {
        let rules = self.states.get(state).and_then(|state| {
            self.rules.get(number(state.first_rule)..)?.get(..state.rule_count.into())
        });
        rules.unwrap_or_default()
    }

    /// The rules of a phrase of one word.
    pub fn rules_of(&self, word: Key) -> &'a [Rule] {
        self.step(0, word).map_or(&[], |state| self.rules_at(state))
    }

    /// Gives `found` each rule whose phrase opens `tokens`, with its length, the shortest first.
    #[inline]
    pub fn matches(&self, tokens: &[Token], mut found: impl FnMut(Rule, usize)) {
        let mut state = 0;
        for (length, token) in (1..).zip(tokens) {
            let Some(next) = self.step(state, token.key) else { return };
            self.rules_at(next).iter().for_each(|&rule| found(rule, length));
            state = next;
        }
    }

    #[inline]
    fn step(&self, from: usize, word: Key) -> Option<usize> {
        let first = self.words.find(word)?;
        let steps = self.steps.get(first..)?.iter().zip(self.words.keys_from(first));
        let (step, _) = steps
            .take_while(|&(_, key)| key == word)
            .find(|(step, _)| number(step.from) >= from)?;
        (number(step.from) == from).then(|| number(step.to))
    }
}
