//! One record, read and tagged.

use std::borrow::Cow;

use negscope_core::{Cursor, Model};
use negscope_corpus::{Negation, Task, propbank, sem};
use rayon::prelude::*;
use serde_json::value::RawValue;

use super::Input;
use crate::input::{Fault, Record};
use crate::json::JsonRecord;
use crate::model::with_workspace;

/// Bytes of a long document that one thread takes at a time.
const PIECE: usize = 16 * 1024;

pub struct Document<'a> {
    pub record: &'a Record,
    pub body: Body<'a>,
    pub negations: Vec<Negation>,
}

pub enum Body<'a> {
    /// The record's own bytes, so its lines are the file's.
    Plain(&'a str),
    Json(Cow<'a, str>),
    Sem(sem::Sentence),
    Conll(propbank::Sentence),
}

impl<'a> Document<'a> {
    /// Sets `id` as soon as it is known, so that a fault can be traced to its record.
    pub fn read(
        record: &'a Record,
        input: Input,
        id: &mut Option<&'a RawValue>,
    ) -> Result<Self, Fault> {
        let body = match input {
            Input::Text | Input::Lines => Body::Plain(record.text()?),
            Input::Jsonl => {
                let json = JsonRecord::parse(record)?;
                *id = json.id;
                Body::Json(json.text(record)?)
            }
            Input::Sem => Body::Sem(sem::Sentence::parse(&record.rows()?)?),
            Input::Conll => Body::Conll(propbank::Sentence::parse(&record.rows()?)?),
        };
        Ok(Self { record, body, negations: Vec::new() })
    }

    pub fn text(&self) -> &str {
        match &self.body {
            Body::Plain(text) => text,
            Body::Json(text) => text,
            Body::Sem(sentence) => &sentence.passage.text,
            Body::Conll(sentence) => &sentence.text,
        }
    }

    pub fn tagged(self, model: &Model, task: Task) -> Result<Self, Fault> {
        let negations = match &self.body {
            Body::Sem(sentence) => {
                with_workspace(model, |workspace| task.predict(workspace, &sentence.passage))
            }
            Body::Conll(sentence) => {
                with_workspace(model, |workspace| sentence.interpret(workspace))
            }
            _ => tag_in_pieces(model, self.text().as_bytes(), task),
        };
        Ok(Self { negations: negations.map_err(|error| self.record.fault(error))?, ..self })
    }
}

/// A blank line always ends a sentence, so threads can share a document at its blank lines.
fn tag_in_pieces(model: &Model, text: &[u8], task: Task) -> negscope_core::Result<Vec<Negation>> {
    let tag = |start: usize, end: usize| {
        with_workspace(model, |workspace| {
            let cursor = Cursor { context: start, next: start };
            task.collect(workspace.resume(&text[..end], task.options, cursor)?)
        })
    };
    if text.len() <= PIECE {
        return tag(0, text.len());
    }
    let next_cut = |&cut: &usize| {
        let rest = text.get(cut + PIECE..)?;
        memchr::memchr_iter(b'\n', rest)
            .find(|&at| matches!(rest[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]))
            .map(|at| cut + PIECE + at)
    };
    let cuts: Vec<usize> = std::iter::successors(Some(0), next_cut).chain([text.len()]).collect();
    let pieces: Vec<_> =
        cuts.par_windows(2).map(|piece| tag(piece[0], piece[1])).collect::<Result<_, _>>()?;
    Ok(pieces.into_iter().flatten().collect())
}
