//! One note with its targets, from any kind of record.

use std::borrow::Cow;

use negscope_core::Span;
use negscope_core::clinical::Finding;
use serde_json::value::RawValue;

use super::Input;
use crate::input::{Fault, Record};
use crate::json::{self, JsonRecord};

/// The most targets that one record may have.
pub const MAX_TARGETS: usize = 1_000_000;

pub fn too_many_targets() -> String {
    format!("a record has more than {MAX_TARGETS} targets; divide it")
}

#[derive(Default)]
pub struct Note<'a> {
    /// As JSON.
    pub id: Option<Cow<'a, RawValue>>,
    pub text: Cow<'a, str>,
    pub section: Cow<'a, str>,
    /// The record's own targets, and then the terms that were found.
    pub findings: Vec<Finding>,
    /// The term of each of those last findings.
    pub terms: Vec<&'a str>,
}

impl<'a> Note<'a> {
    /// Sets `id` as soon as it is known, so that a fault can be traced to its record.
    pub(super) fn read(
        &mut self,
        record: &'a Record,
        input: Input,
        has_terms: bool,
    ) -> Result<(), Fault> {
        match input {
            Input::Text | Input::Lines => self.text = record.text()?.into(),
            Input::Csv | Input::Tsv => {
                let row = record.row.as_deref().ok_or_else(|| record.fault("this is not a row"))?;
                self.id = row
                    .id
                    .as_ref()
                    .and_then(|id| serde_json::value::to_raw_value(id).ok())
                    .map(Cow::Owned);
                row.fault.map_or(Ok(()), |message| Err(record.fault(message)))?;
                (self.text, self.section) = (record.text()?.into(), row.section.as_str().into());
            }
            Input::Jsonl => {
                let json = JsonRecord::parse(record)?;
                self.id = json.id.map(Cow::Borrowed);
                self.text = json.text(record)?;
                if let Some(section) = json.section {
                    self.section = json::string(section)
                        .ok_or_else(|| record.fault("the record's \"section\" must be a string"))?;
                }
                match json.targets {
                    Some(targets) => {
                        self.findings =
                            findings(targets).map_err(|message| record.fault(message))?
                    }
                    None if has_terms => {}
                    None => {
                        return Err(
                            record.fault("the record needs \"targets\", or the call needs --terms")
                        );
                    }
                }
            }
        }
        Ok(())
    }

    /// Each finding, with its term if it was found by one.
    pub fn findings(&self) -> impl Iterator<Item = (&Finding, Option<&'a str>)> {
        let given = self.findings.len() - self.terms.len();
        self.findings
            .iter()
            .zip(std::iter::repeat_n(None, given).chain(self.terms.iter().copied().map(Some)))
    }
}

fn findings(targets: &RawValue) -> Result<Vec<Finding>, String> {
    if memchr::memchr_iter(b',', targets.get().as_bytes()).count() >= 2 * MAX_TARGETS {
        return Err(too_many_targets());
    }
    if let Ok(spans) = serde_json::from_str::<Vec<Span>>(targets.get()) {
        return Ok(spans.into_iter().map(Finding::new).collect());
    }
    let list: Vec<&RawValue> = serde_json::from_str(targets.get()).unwrap_or_default();
    Err(match list.iter().position(|target| serde_json::from_str::<Span>(target.get()).is_err()) {
        Some(index) => format!(
            "target {index}, counted from 0, is not two whole numbers from 0 up, as in [4, 9]"
        ),
        None => "the record's \"targets\" must be a list, as in [[4, 9]]".to_owned(),
    })
}
