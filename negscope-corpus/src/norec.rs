//! NoReC's JSON: a list of sentences whose tokens have a space between them.

use negscope_core::{Offsets, Span, Unit};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{Error, Negation, Passage, Result, Token};

#[derive(Deserialize)]
struct Sentence {
    text: String,
    negations: Vec<Marked>,
}

/// Each field is the words, and then their character offsets written as `start:end`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Marked {
    cue: (Vec<String>, Vec<String>),
    scope: (Vec<String>, Vec<String>),
}

/// Reads every sentence of a file.
pub fn parse(file: &str) -> Result<Vec<Passage>> {
    let sentences: Vec<&RawValue> = serde_json::from_str(file)
        .map_err(|error| Error::at(error.line(), "this is not a JSON list of sentences"))?;
    let read = |raw: &RawValue| {
        serde_json::from_str(raw.get()).ok().and_then(passage).ok_or_else(|| {
            let start = raw.get().as_ptr().addr() - file.as_ptr().addr();
            Error::at(
                file[..start].split('\n').count(),
                "a sentence needs text and negations, each with a Cue and a Scope inside the text",
            )
        })
    };
    sentences.into_iter().map(read).collect()
}

fn passage(Sentence { text, negations }: Sentence) -> Option<Passage> {
    let mut offsets = Offsets::new(text.as_bytes(), Unit::Chars);
    let mut spans = |places: &[String]| -> Option<Vec<Span>> {
        let span = |place: &String| {
            let (start, end) = place.split_once(':')?;
            offsets.in_bytes(Span::new(start.parse().ok()?, end.parse().ok()?))
        };
        places.iter().map(span).collect()
    };
    let mut read = |marked: &Marked| {
        Negation {
            cue: spans(&marked.cue.1)?,
            scope: spans(&marked.scope.1)?,
            ..Negation::default()
        }
        .tidied(&text)
    };
    let negations = negations.iter().map(&mut read).collect::<Option<_>>()?;
    let token = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Token { span: Span::new(start, start + word.len()), tag: None }
    };
    Some(Passage { tokens: Some(text.split_whitespace().map(token).collect()), text, negations })
}
