//! The command's own JSON Lines: each line has a `text` and its `negations`.

use negscope_core::{Offsets, Unit};
use serde::Deserialize;

use crate::{Error, Negation, Passage, Result};

#[derive(Deserialize)]
struct Record {
    text: String,
    negations: Vec<Negation>,
}

/// Reads a passage from each line that is not blank. Its offsets count `unit`.
pub fn parse(file: &str, unit: Unit) -> Result<Vec<Passage>> {
    let lines = (1..).zip(file.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines
        .map(|(number, line)| passage(line, unit).map_err(|message| Error::at(number, message)))
        .collect()
}

fn passage(line: &str, unit: Unit) -> std::result::Result<Passage, &'static str> {
    let Record { text, negations } = serde_json::from_str(line).map_err(|_| "a record needs a text and negations with a cue and a scope, as `negscope tag --with-text` writes")?;
    let mut offsets = Offsets::new(text.as_bytes(), unit);
    let in_bytes = |mut negation: Negation| {
        for span in negation.spans_mut() {
            *span = offsets.in_bytes(*span).ok_or(
                "a span is reversed, out of range or inside a character; check the offsets' unit",
            )?;
        }
        negation.tidied(&text).ok_or("a negation has no cue")
    };
    let negations = negations.into_iter().map(in_bytes).collect::<std::result::Result<_, _>>()?;
    Ok(Passage { text, tokens: None, negations })
}
