//! Chooses sentences of unlabelled text, and has the teacher label their cues.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use indicatif::ProgressBar;
use negscope_core::text::TextRules;
use negscope_core::{CueClass, Key, Offsets, Options, Sentence, Span, Unit, Workspace};
use negscope_corpus::{Negation, Passage, Task, sentences};
use serde::Deserialize;

use super::Teacher;
use super::labels::{Origin, Record};
use super::texts::{Documents, Source};
use crate::english::negate::{self, Edit, Method};
use crate::stages::token_spans;

/// Longer sentences cost the teacher much and are mostly tables and lists.
const SENTENCE_TOKENS: std::ops::RangeInclusive<usize> = 2..=72;
/// Words in a row that mark a sentence as a copy of a held-out one.
const SHARED_RUN: usize = 12;

/// One `[[label]]` table of a teacher's recipe.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Job {
    pub output: PathBuf,
    pub source: Source,
    /// The most cues to label, drawn at random.
    pub limit: usize,
    /// Label positive sentences made negative, and not the negations that are there.
    pub negate: Option<Method>,
    /// How often to try each sentence, for a different negation each time.
    pub draws: Option<usize>,
}

/// Sentences that no model may learn from, as runs of their words.
#[derive(Default)]
pub struct HeldOut(HashSet<Vec<Key>>);

impl HeldOut {
    pub fn add(&mut self, text: &str, rules: &TextRules) {
        for tokens in sentences(text, rules) {
            self.0.extend(runs(text, &tokens));
        }
    }

    fn contains(&self, text: &str, tokens: &[Span]) -> bool {
        runs(text, tokens).iter().any(|run| self.0.contains(run))
    }
}

/// Every run of [`SHARED_RUN`] words or, of a shorter sentence, all its words.
fn runs(text: &str, tokens: &[Span]) -> Vec<Vec<Key>> {
    let words: Vec<Key> = tokens
        .iter()
        .map(|token| &text[token.range()])
        .filter(|word| word.contains(char::is_alphanumeric))
        .map(Key::of)
        .collect();
    words.windows(SHARED_RUN.min(words.len()).max(1)).map(<[Key]>::to_vec).collect()
}

/// A cue to label, and its sentence.
pub struct Chosen {
    origin: Origin,
    pub text: String,
    pub tokens: Vec<Span>,
    pub negation: Negation,
}

impl Job {
    pub fn run<T: Teacher>(
        &self,
        documents: &Documents,
        teacher: &T,
        workspace: &mut Workspace,
        held_out: &HeldOut,
        seed: u64,
    ) -> Result<Vec<Record<T::Labels>>> {
        let mut rng = Rng::with_seed(seed);
        let mut chosen =
            self.choose(documents, T::CUES_OF_A_SENTENCE, workspace, held_out, &mut rng)?;
        rng.shuffle(&mut chosen);
        eprintln!(
            "{}: labelling {} of {} cues",
            self.output.display(),
            self.limit.min(chosen.len()),
            chosen.len()
        );
        chosen.truncate(self.limit);
        chosen.sort_by_key(|one| one.text.len());
        let progress = ProgressBar::new(chosen.len() as u64);
        let mut records = Vec::new();
        for group in chosen.chunks(512) {
            for (one, labels) in group.iter().zip(teacher.label(group, workspace)?) {
                records.push(Record::new(one.origin.clone(), &one.text, labels));
            }
            progress.inc(group.len() as u64);
        }
        progress.finish_and_clear();
        Ok(records)
    }

    fn choose(
        &self,
        documents: &Documents,
        cues_of_a_sentence: usize,
        workspace: &mut Workspace,
        held_out: &HeldOut,
        rng: &mut Rng,
    ) -> Result<Vec<Chosen>> {
        let rules = workspace.model().text_rules();
        let (mut chosen, mut seen) = (Vec::new(), HashSet::new());
        for (name, document) in documents {
            let mut in_document = Offsets::new(document.as_bytes(), Unit::Chars);
            for tokens in sentences(document, rules) {
                if !SENTENCE_TOKENS.contains(&tokens.len()) || held_out.contains(document, &tokens)
                {
                    continue;
                }
                let span = Span::new(tokens[0].start, tokens[tokens.len() - 1].end);
                let sentence = &document[span.range()];
                let tokens: Vec<Span> = tokens
                    .iter()
                    .map(|token| Span::new(token.start - span.start, token.end - span.start))
                    .collect();
                for _ in 0..self.draws.unwrap_or(1) {
                    let Some(mut edits) = self.edits(sentence, &tokens, workspace, rng)? else {
                        break;
                    };
                    let text = negate::apply(sentence, &edits);
                    if !seen.insert(Key::of(&text)) {
                        continue;
                    }
                    let mut in_sentence = Offsets::new(sentence.as_bytes(), Unit::Chars);
                    edits.iter_mut().for_each(|(span, _)| *span = in_sentence.in_unit(*span));
                    let origin = Origin {
                        document: name.clone(),
                        sentence: in_document.in_unit(span),
                        edits,
                    };
                    let cues = cues(workspace, &text)?.into_iter().take(cues_of_a_sentence);
                    chosen.extend(cues.map(|negation| Chosen {
                        origin: origin.clone(),
                        text: text.clone(),
                        tokens: token_spans(&text, workspace),
                        negation,
                    }));
                }
            }
        }
        Ok(chosen)
    }

    /// The edits that this job makes to a sentence, or `None` if it has no use for the sentence.
    fn edits(
        &self,
        sentence: &str,
        tokens: &[Span],
        workspace: &mut Workspace,
        rng: &mut Rng,
    ) -> Result<Option<Vec<Edit>>> {
        let Some(method) = self.negate else { return Ok(Some(Vec::new())) };
        if !cues(workspace, sentence)?.is_empty() {
            return Ok(None);
        }
        let mut tags = Vec::new();
        if matches!(method, Method::ByTag) {
            workspace.parts_of_speech(Sentence::new(sentence, tokens)?, |tag| tags.push(tag))?;
        }
        let mut is_cue = |word: &str| {
            cues(workspace, word)
                .is_ok_and(|found| found.iter().any(|one| one.class == CueClass::Negation))
        };
        Ok(match method {
            Method::ByWord => negate::by_word(sentence, tokens, &mut is_cue, rng),
            Method::ByTag => negate::by_tag(sentence, tokens, &tags, &mut is_cue, rng),
        })
    }
}

fn cues(workspace: &mut Workspace, text: &str) -> Result<Vec<Negation>> {
    let options = Options::default()
        .with_classes([CueClass::Negation, CueClass::Implicit])
        .with_cues_only(true);
    Ok(Task { options, ..Task::default() }
        .predict(workspace, &Passage { text: text.to_owned(), ..Passage::default() })?)
}
