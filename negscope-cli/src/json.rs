//! Records of JSON Lines, in and out.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::input::{Fault, Record};

/// The fields that any subcommand reads. They stay raw, so that an `id` is known even when another
/// field is bad, and because serde's own messages quote the value that they refuse.
#[derive(Deserialize)]
pub struct JsonRecord<'a> {
    #[serde(default, borrow, deserialize_with = "even_if_null")]
    pub id: Option<&'a RawValue>,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    #[serde(borrow)]
    pub targets: Option<&'a RawValue>,
    #[serde(borrow)]
    pub section: Option<&'a RawValue>,
    #[serde(borrow)]
    pub hypothesis: Option<&'a RawValue>,
    #[serde(borrow)]
    pub reference: Option<&'a RawValue>,
    #[serde(borrow)]
    pub source: Option<&'a RawValue>,
    #[serde(borrow)]
    pub language: Option<&'a RawValue>,
    #[serde(borrow)]
    pub source_negations: Option<&'a RawValue>,
}

fn even_if_null<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

impl<'a> JsonRecord<'a> {
    pub fn parse(record: &'a Record) -> Result<Self, Fault> {
        // Files that were joined still have their byte-order marks.
        let line = record.text()?.trim_start_matches('\u{feff}');
        let cause = match serde_json::from_str(line) {
            Ok(object) if line.trim_start().starts_with('{') => return Ok(object),
            // Only these kinds of message never quote the record.
            Err(error) if error.is_syntax() || error.is_eof() => {
                format!(" ({})", error.to_string().replace("line 1 ", ""))
            }
            _ => " with each field once".to_owned(),
        };
        Err(record
            .fault(format!("this is not one JSON object{cause}; put one record on each line")))
    }

    pub fn text(&self, record: &Record) -> Result<Cow<'a, str>, Fault> {
        string_field(self.text, "text", record)
    }
}

/// The text of a field that the record must have.
pub fn string_field<'a>(
    raw: Option<&'a RawValue>,
    name: &str,
    record: &Record,
) -> Result<Cow<'a, str>, Fault> {
    raw.and_then(string).ok_or_else(|| {
        record.fault(format!("the record needs a \"{name}\" that is a string of whole characters"))
    })
}

/// A JSON string's text, borrowed unless it has escapes.
pub fn string(raw: &RawValue) -> Option<Cow<'_, str>> {
    #[derive(Deserialize)]
    struct Text<'a>(#[serde(borrow)] Cow<'a, str>);
    serde_json::from_str(raw.get()).ok().map(|Text(text)| text)
}

pub fn write_line(out: &mut Vec<u8>, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// The line that stands in the place of a record's answer.
pub fn write_fault(
    out: &mut Vec<u8>,
    fault: &Fault,
    file: &str,
    id: Option<&RawValue>,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<&'a RawValue>,
        error: String,
    }
    write_line(out, &Line { id, error: fault.in_file(file) })
}
