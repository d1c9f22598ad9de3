//! Fills the lexicon from a corpus, so that a new language needs no list of its own.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use negscope_core::build::LexiconDraft;
use negscope_core::lexicon::Doubt;
use negscope_core::text::Token;
use negscope_core::{CueClass, Model, Span};
use negscope_corpus::Passage;

use super::cues::candidates;

/// An affix that is a cue in this many different words may be one in others.
const WORDS_FOR_A_PATTERN: usize = 5;

/// Adds the corpus's cues for the classifier to decide, and puts in doubt each entry of `model`
/// that the corpus contradicts.
pub fn add(lexicon: &mut LexiconDraft, corpus: &[Passage], model: &Model) -> Result<()> {
    let classes: BTreeSet<CueClass> = corpus
        .iter()
        .flat_map(|passage| &passage.negations)
        .map(|negation| negation.class)
        .collect();
    let (mut entries, mut left_out) = (BTreeSet::new(), 0);
    let mut affixes: BTreeMap<(String, CueClass), BTreeSet<String>> = BTreeMap::new();
    for passage in corpus {
        let (sentences, found): (Vec<_>, Vec<_>) = candidates(passage, model)?.into_iter().unzip();
        let tokens = sentences.concat();
        for gold in &passage.negations {
            let Some(entry) = entry(&passage.text, &tokens, &gold.cue) else {
                left_out += 1;
                continue;
            };
            if let Some(pattern) = pattern(&entry) {
                affixes.entry((pattern, gold.class)).or_default().insert(entry.clone());
            }
            entries.insert((entry, gold.class));
        }
        let is_gold =
            |span: &Span| passage.negations.iter().any(|gold| span.covered_by(&gold.cue).is_some());
        let contradicted = found.iter().flatten().filter(|candidate| {
            classes.contains(&candidate.class) && !is_gold(&candidate.spans[0])
        });
        entries.extend(contradicted.filter_map(|candidate| {
            Some((entry(&passage.text, &tokens, &candidate.spans)?, candidate.class))
        }));
    }
    entries.extend(
        affixes
            .into_iter()
            .filter(|(_, words)| words.len() >= WORDS_FOR_A_PATTERN)
            .map(|(pattern, _)| pattern),
    );
    for (entry, class) in entries {
        left_out +=
            usize::from(lexicon.add(&entry, class, Doubt::Always, model.text_rules()).is_err());
    }
    if left_out > 0 {
        eprintln!(
            "cues: {left_out} are too long or too scattered for the lexicon; their scopes are still learned"
        );
    }
    Ok(())
}

/// A cue as a lexicon entry, if the lexicon can express it.
fn entry(text: &str, tokens: &[Token], cue: &[Span]) -> Option<String> {
    let (start, end) = (cue.first()?.start, cue.last()?.end);
    let around = &tokens[tokens.partition_point(|token| token.span.end <= start)
        ..tokens.partition_point(|token| token.span.start < end)];
    let marked: Vec<Span> = around
        .iter()
        .map(|token| token.span)
        .filter(|span| span.covered_by(cue).is_some())
        .collect();
    let part = |start: usize, end: usize| text[start..end].to_lowercase();
    match marked[..] {
        _ if text[start..end].contains(['{', '}']) => None,
        [word] if word != Span::new(start, end) => Some(format!(
            "{}{{{}}}{}",
            part(word.start, start),
            part(start, end),
            part(end, word.end)
        )),
        [first, second] if around.len() > 2 => {
            Some(format!("{} ... {}", part(first.start, first.end), part(second.start, second.end)))
        }
        [first, ..] if marked.len() == around.len() => {
            Some(part(first.start, around.last()?.span.end))
        }
        _ => None,
    }
}

/// `{un}fair` gives `{un}*`, and `care{less}ly` gives `*{less}ly`.
fn pattern(entry: &str) -> Option<String> {
    match entry.find('{')? {
        0 => Some(format!("{}*", &entry[..=entry.find('}')?])),
        brace => Some(format!("*{}", &entry[brace..])),
    }
}
