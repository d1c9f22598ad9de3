//! A comparison as the command writes it.

use std::io::{self, Write};

use negscope_core::compare::{Comparison, Features, Place, Tally, token_positions};
use negscope_core::{Offsets, Span, Unit};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::json;
use crate::view::one_line;

/// What the spans of an answer count.
#[derive(Clone, Copy)]
pub enum Places {
    Offsets(Unit),
    Tokens,
}

#[derive(Default, Serialize)]
pub struct Answer {
    mismatch: f32,
    error: bool,
    dropped: Vec<Unpaired>,
    added: Vec<Unpaired>,
    moved: Vec<Moved>,
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<Counts>,
}

#[derive(Serialize)]
struct Negation {
    cue: [Span; 1],
    negated: Vec<Span>,
    #[serde(skip)]
    words: String,
}

#[derive(Serialize)]
struct Unpaired {
    #[serde(flatten)]
    negation: Negation,
    severity: f32,
}

#[derive(Serialize)]
struct Moved {
    reference: Negation,
    hypothesis: Negation,
    severity: f32,
}

#[derive(Serialize)]
struct Counts {
    negations: usize,
    implied: usize,
    scope_tokens: usize,
    confidence: f32,
    source_negations: usize,
    source_implied: usize,
    difference: isize,
}

impl Negation {
    fn new(Place { cue, negated }: Place, text: &str, places: Places) -> Self {
        let convert = |span| match places {
            Places::Offsets(unit) => Offsets::new(text.as_bytes(), unit).in_unit(span),
            Places::Tokens => token_positions(text, span),
        };
        let words =
            format!("<{}> {}", &text[cue.range()], negated.map_or("", |span| &text[span.range()]));
        Self {
            cue: [convert(cue)],
            negated: negated.map(convert).into_iter().collect(),
            words: one_line(words.trim_end()),
        }
    }
}

impl Answer {
    pub fn of(comparison: &Comparison, [reference, hypothesis]: [&str; 2], places: Places) -> Self {
        let mut answer = Self {
            mismatch: comparison.mismatch(),
            error: comparison.is_error(),
            ..Self::default()
        };
        for difference in comparison.differences() {
            let negation =
                |place: Option<Place>, text| place.map(|place| Negation::new(place, text, places));
            let severity = difference.severity;
            match (
                negation(difference.reference, reference),
                negation(difference.hypothesis, hypothesis),
            ) {
                (Some(reference), Some(hypothesis)) => {
                    answer.moved.push(Moved { reference, hypothesis, severity })
                }
                (Some(negation), None) => answer.dropped.push(Unpaired { negation, severity }),
                (None, added) => {
                    answer.added.extend(added.map(|negation| Unpaired { negation, severity }))
                }
            }
        }
        answer
    }

    pub fn without_reference(features: Features, source: Tally) -> Self {
        let Features { tally, scope_tokens, confidence, difference, mismatch, .. } = features;
        let counts = Counts {
            negations: tally.words,
            implied: tally.implied,
            scope_tokens,
            confidence,
            source_negations: source.words,
            source_implied: source.implied,
            difference,
        };
        Self { mismatch, error: features.is_error(), features: Some(counts), ..Self::default() }
    }

    pub fn write_json(&self, out: &mut Vec<u8>, id: Option<&RawValue>) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            id: Option<&'a RawValue>,
            #[serde(flatten)]
            answer: &'a Answer,
        }
        json::write_line(out, &Line { id, answer: self })
    }

    pub fn write_text(&self, out: &mut impl Write, place: &str) -> io::Result<()> {
        writeln!(
            out,
            "{}: {} ({:.2})",
            one_line(place),
            if self.error { "error" } else { "ok" },
            self.mismatch
        )?;
        for (kind, negations) in [("dropped", &self.dropped), ("added", &self.added)] {
            for Unpaired { negation, severity } in negations {
                writeln!(out, "  {kind:7} {} ({severity:.2})", negation.words)?;
            }
        }
        for Moved { reference, hypothesis, severity } in &self.moved {
            writeln!(out, "  moved   {} to {} ({severity:.2})", reference.words, hypothesis.words)?;
        }
        if let Some(Counts { negations, source_negations, .. }) = self.features {
            writeln!(
                out,
                "  negations: {source_negations} in the source, {negations} in the hypothesis"
            )?;
        }
        Ok(())
    }
}
