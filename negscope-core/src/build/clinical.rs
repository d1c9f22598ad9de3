//! The clinical rules of a model.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::writer::Writer;
use crate::clinical::table::{State, Step, number};
use crate::clinical::{ClinicalStage, Rule, Settings};
use crate::error::check;
use crate::{Key, Result};

/// Clinical rules that can still be changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClinicalDraft {
    /// How the rules and the networks work together.
    pub settings: Settings,
    root: Node,
}

/// Phrases with the same ends may share their nodes, which are copied before a change.
#[derive(Clone, Debug, Default, PartialEq)]
struct Node {
    rules: Vec<Rule>,
    next: BTreeMap<Key, Arc<Node>>,
}

impl ClinicalDraft {
    /// The rules of a phrase, given as its tokens' keys, for reading or changing. A phrase has 1 to
    /// [`MAX_RULE_TOKENS`](crate::clinical::MAX_RULE_TOKENS) tokens.
    pub fn rules_mut(&mut self, phrase: &[Key]) -> &mut Vec<Rule> {
        &mut phrase
            .iter()
            .fold(&mut self.root, |node, &word| Arc::make_mut(node.next.entry(word).or_default()))
            .rules
    }

    pub(super) fn write(&self, writer: &mut Writer) -> Result<()> {
        let mut automaton = Automaton::default();
        let last = automaton.add(&self.root);
        let Automaton { mut states, mut steps, rules, .. } = automaton;
        check(states.len().max(rules.len()) < 1 << 24, "number of clinical rules")?;
        // The root came last, and must be state 0.
        states.reverse();
        steps.iter_mut().for_each(|(_, from, to)| (*from, *to) = (last - *from, last - *to));
        steps.sort_unstable();
        writer.value(&(self.settings, states.len() as u32, rules.len() as u32));
        writer.key_index(steps.iter().map(|&(word, ..)| word));
        writer.records(
            &steps
                .iter()
                .map(|&(_, from, to)| Step { from: three_bytes(from), to: three_bytes(to) })
                .collect::<Vec<_>>(),
        );
        writer.records(&states);
        writer.records(&rules);
        Ok(())
    }
}

fn three_bytes(number: usize) -> [u8; 3] {
    let [low, middle, high, _] = (number as u32).to_le_bytes();
    [low, middle, high]
}

/// A state's rules, and the state after each word.
type Content = (Vec<Rule>, Vec<(Key, usize)>);

/// The smallest automaton for some nodes: those with equal rules and equal futures are one state.
#[derive(Default)]
struct Automaton {
    states: Vec<State>,
    steps: Vec<(Key, usize, usize)>,
    rules: Vec<Rule>,
    by_content: BTreeMap<Content, usize>,
    by_address: BTreeMap<*const Node, usize>,
}

impl Automaton {
    fn add(&mut self, node: &Node) -> usize {
        if let Some(&state) = self.by_address.get(&core::ptr::from_ref(node)) {
            return state;
        }
        let next = node.next.iter().map(|(&word, node)| (word, self.add(node))).collect();
        let mut rules = node.rules.clone();
        rules.sort_by_key(|rule| rule.action());
        let state = *self.by_content.entry((rules, next)).or_insert_with_key(|(rules, next)| {
            let state = self.states.len();
            let height = next
                .iter()
                .map(|&(_, to)| self.states[to].height.saturating_add(1))
                .max()
                .unwrap_or(0);
            self.states.push(State {
                first_rule: three_bytes(self.rules.len()),
                rule_count: rules.len() as u8,
                height,
            });
            self.steps.extend(next.iter().map(|&(word, to)| (word, state, to)));
            self.rules.extend(rules);
            state
        });
        self.by_address.insert(node, state);
        state
    }
}

impl From<&ClinicalStage<'_>> for ClinicalDraft {
    fn from(stage: &ClinicalStage) -> Self {
        let node =
            |state| Arc::new(Node { rules: stage.rules_at(state).into(), ..Node::default() });
        let mut nodes: Vec<Arc<Node>> = (0..stage.states.len()).map(node).collect();
        // The lowest go first, so a node is whole before any other takes a share of it.
        let mut steps: Vec<_> = stage.words.keys().zip(stage.steps).collect();
        steps.sort_by_key(|(_, step)| stage.states[number(step.from)].height);
        for (word, step) in steps {
            let next = nodes[number(step.to)].clone();
            Arc::make_mut(&mut nodes[number(step.from)]).next.insert(word, next);
        }
        Self {
            settings: stage.settings,
            root: nodes.into_iter().next().map(Arc::unwrap_or_clone).unwrap_or_default(),
        }
    }
}
