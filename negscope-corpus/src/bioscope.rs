//! BioScope's XML, in which `xcope` elements nest around their `cue` elements.

use std::collections::BTreeMap;

use negscope_core::{CueClass, Span};
use roxmltree::{Document, Node, ParsingOptions};

use crate::{Error, Negation, Passage, Result};

/// Reads the sentences of each document. Speculation becomes the hedge class, and cues are taken out
/// of their scopes.
pub fn parse(file: &str) -> Result<Vec<Vec<Passage>>> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let xml = Document::parse_with_options(file.trim_start(), options)
        .map_err(|error| Error::at(error.pos().row as usize, "this is not well-formed XML"))?;
    let documents = xml.descendants().filter(|node| node.has_tag_name("Document"));
    documents
        .map(|document| {
            document
                .descendants()
                .filter(|node| node.has_tag_name("sentence"))
                .map(sentence)
                .collect()
        })
        .collect()
}

fn sentence(sentence: Node) -> Result<Passage> {
    let mut text = String::new();
    let mut by_id: BTreeMap<&str, Negation> = BTreeMap::new();
    let fault = |node: Node, message| {
        Error::at(node.document().text_pos_at(node.range().start).row as usize, message)
    };
    for node in sentence.descendants() {
        let inner = node.descendants().filter(Node::is_text).filter_map(|node| node.text());
        let span = Span::new(text.len(), text.len() + inner.map(str::len).sum::<usize>());
        if node.is_text() {
            text.push_str(node.text().unwrap_or_default());
        } else if node.has_tag_name("xcope") {
            let id = node.attribute("id").ok_or_else(|| fault(node, "an xcope has no id"))?;
            by_id.entry(id).or_default().scope.push(span);
        } else if node.has_tag_name("cue") {
            let negation = node
                .attribute("ref")
                .map(|id| by_id.entry(id).or_default())
                .ok_or_else(|| fault(node, "a cue has no ref"))?;
            negation.cue.push(span);
            negation.class = match node.attribute("type") {
                Some("negation") => CueClass::Negation,
                Some("speculation") => CueClass::Hedge,
                _ => return Err(fault(node, "a cue's type is neither negation nor speculation")),
            };
        }
    }
    let negations = by_id.into_values().filter_map(|negation| negation.tidied(&text)).collect();
    Ok(Passage { text, tokens: None, negations })
}
