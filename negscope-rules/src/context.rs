//! medspaCy's ConText rules: `{"context_rules": [...]}`.

use negscope_core::clinical::{Action, Meaning, Reach, Rule};
use negscope_corpus::{Error, Result};
use serde_json::Value;

use crate::phrases::Budget;
use crate::{Entry, Place};

const HONOURED: [&str; 6] =
    ["literal", "category", "pattern", "direction", "max_scope", "metadata"];
const UNSUPPORTED: [&str; 6] =
    ["allowed_types", "excluded_types", "max_targets", "terminated_by", "on_match", "on_modifies"];

pub fn parse(file: &str) -> Result<Vec<Entry>> {
    let json: Value = serde_json::from_str(file)
        .map_err(|error| Error::at(error.line(), "this is not valid JSON"))?;
    let rules = json["context_rules"]
        .as_array()
        .ok_or_else(|| Error::new("a ConText file has a list named context_rules"))?;
    let mut budget = Budget::new();
    let entry = |(number, json): (usize, &Value)| {
        let place = Place::Rule(number);
        let read = rule(json).and_then(|rule| Ok((rule, phrases(json, &mut budget)?)));
        read.map(|(rule, phrases)| Entry { place, phrases, rule: Some(rule) })
            .map_err(|message| place.error(message))
    };
    (1..).zip(rules).map(entry).collect()
}

fn rule(json: &Value) -> std::result::Result<Rule, String> {
    let is_set =
        |value: &Value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty());
    let fields = json.as_object().ok_or("it is not an object")?;
    if let Some((name, _)) =
        fields.iter().find(|(name, value)| !HONOURED.contains(&name.as_str()) && is_set(value))
    {
        let name =
            UNSUPPORTED.into_iter().find(|known| known == name).unwrap_or("an unknown field");
        return Err(format!("{name} cannot be honoured; take it out"));
    }
    let meaning = match json["category"].as_str().unwrap_or_default().to_uppercase().as_str() {
        "NEGATED_EXISTENCE" => Ok(Meaning::NEGATED),
        "POSSIBLE_EXISTENCE" => Ok(Meaning::UNCERTAIN),
        "DEFINITE_EXISTENCE" => Ok(Meaning::AFFIRMED),
        "HISTORICAL" => Ok(Meaning::HISTORICAL),
        "HYPOTHETICAL" => Ok(Meaning::HYPOTHETICAL),
        "FAMILY" => Ok(Meaning::OTHER_PERSON),
        _ => Err(
            "its category is not NEGATED_EXISTENCE, POSSIBLE_EXISTENCE, DEFINITE_EXISTENCE, HISTORICAL, HYPOTHETICAL or FAMILY",
        ),
    };
    let direction = if json["direction"].is_null() {
        Some("BIDIRECTIONAL")
    } else {
        json["direction"].as_str()
    };
    let (action, forward, backward) = match direction.unwrap_or_default().to_uppercase().as_str() {
        "FORWARD" => (Action::Cue, meaning?, Meaning::NONE),
        "BACKWARD" => (Action::Cue, Meaning::NONE, meaning?),
        "BIDIRECTIONAL" => (Action::Cue, meaning?, meaning?),
        "PSEUDO" => (Action::Cue, Meaning::NONE, Meaning::NONE),
        // In medspaCy a terminator ends every modifier, whatever its own category.
        "TERMINATE" => (Action::Stop, Meaning::ALL, Meaning::ALL),
        _ => {
            return Err(
                "its direction is not FORWARD, BACKWARD, BIDIRECTIONAL, PSEUDO or TERMINATE"
                    .to_owned(),
            );
        }
    };
    let reach = match &json["max_scope"] {
        Value::Null => Reach::Sentence,
        count => Reach::Tokens(
            count
                .as_u64()
                .filter(|count| (1..=254).contains(count))
                .ok_or("its max_scope is not a number from 1 to 254")? as u8,
        ),
    };
    Ok(Rule::new(action, forward, backward, reach))
}

/// The rule's literal or, if it has a pattern, everything that the pattern matches.
fn phrases(json: &Value, budget: &mut Budget) -> std::result::Result<Vec<String>, String> {
    let phrases = match &json["pattern"] {
        Value::Null => vec![json["literal"].as_str().ok_or("it has no literal")?.to_owned()],
        Value::Array(tokens) => tokens.iter().try_fold(vec![String::new()], |phrases, token| {
            let words = words(token).ok_or("a token of its pattern is more than LOWER, with a word or IN, and perhaps \"OP\": \"?\"")?;
            budget.product(&phrases, &words)
        })?,
        _ => return Err("its pattern is a regular expression, which cannot be honoured; list the phrases".to_owned()),
    };
    budget.spend(phrases.into_iter().filter(|phrase| !phrase.is_empty()).collect())
}

/// What one token of a pattern matches, each after a space; nothing is a match if it is optional.
fn words(token: &Value) -> Option<Vec<String>> {
    let mut words = None;
    let mut is_optional = false;
    for (attribute, value) in token.as_object()? {
        match (attribute.to_uppercase().as_str(), value) {
            ("OP", Value::String(operator)) if operator == "?" => is_optional = true,
            ("LOWER", Value::String(_)) => words = Some(std::slice::from_ref(value)),
            ("LOWER", Value::Object(test)) if test.len() == 1 => {
                words = Some(test.get("IN")?.as_array()?)
            }
            _ => return None,
        }
    }
    words?
        .iter()
        .map(|word| Some(format!(" {}", word.as_str()?)))
        .chain(is_optional.then(|| Some(String::new())))
        .collect()
}
