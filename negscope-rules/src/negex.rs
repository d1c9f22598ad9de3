//! NegEx's trigger file: a phrase and a tag such as `[PREN]` on each line.

use negscope_core::clinical::{Action, Meaning, Reach, Rule};
use negscope_corpus::Result;

use crate::{Entry, Place};

fn split(line: &str) -> Option<(&str, &str)> {
    line.trim_end()
        .strip_suffix(']')?
        .rsplit_once('[')
        .filter(|(_, tag)| tag.len() == 4 && tag.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

fn rows(file: &str) -> impl Iterator<Item = (usize, &str)> {
    // The kit's own file ends some lines with a lone carriage return.
    (1..)
        .zip(file.lines())
        .flat_map(|(number, line)| line.split('\r').map(move |row| (number, row)))
        .filter(|(_, row)| !row.trim().is_empty())
}

pub fn recognizes(file: &str) -> bool {
    rows(file).next().is_some_and(|(_, row)| split(row).is_some())
}

pub fn parse(file: &str) -> Result<Vec<Entry>> {
    let entry = |(number, row): (usize, &str)| {
        let (place, none) = (Place::Line(number), Meaning::NONE);
        let (phrase, tag) = split(row).unwrap_or_default();
        let (action, forward, backward) = match tag.to_uppercase().as_str() {
            "PREN" => (Action::Cue, Meaning::NEGATED, none),
            "POST" => (Action::Cue, none, Meaning::NEGATED),
            "PREP" => (Action::Cue, Meaning::UNCERTAIN, none),
            "POSP" => (Action::Cue, none, Meaning::UNCERTAIN),
            "PSEU" => (Action::Cue, none, none),
            "CONJ" => (Action::Stop, Meaning::STATUS, Meaning::STATUS),
            _ => {
                return Err(place.error(
                    "a NegEx trigger ends in [PREN], [POST], [PREP], [POSP], [PSEU] or [CONJ]",
                ));
            }
        };
        Ok(Entry {
            place,
            // A spreadsheet may have put its own delimiter before the tag.
            phrases: vec![phrase.trim_end_matches([',', ';']).trim_matches('"').to_owned()],
            rule: Some(Rule::new(action, forward, backward, Reach::Sentence)),
        })
    };
    rows(file).map(entry).collect()
}
