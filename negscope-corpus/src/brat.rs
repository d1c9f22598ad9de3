//! brat's stand-off files: a `.txt`, and an `.ann` whose relations lead from cues to their scopes.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use negscope_core::{CueClass, Offsets, Span, Unit};

use crate::{Error, Negation, Passage, Result, files};

/// Reads a passage from each pair of files at or below `path`.
pub fn read(path: &Path) -> Result<Vec<Passage>> {
    let mut found = files::read_all(path, &["ann", "txt"])?;
    if path.extension().is_some_and(|extension| extension == "ann") {
        found.extend(files::read_all(&path.with_extension("txt"), &["txt"])?);
    }
    let found: BTreeMap<_, _> = found.into_iter().collect();
    let annotations = found
        .iter()
        .filter(|(file, _)| file.extension().is_some_and(|extension| extension == "ann"));
    annotations
        .map(|(file, annotations)| {
            let text = found
                .get(&file.with_extension("txt"))
                .ok_or_else(|| Error::new("its .txt file is missing"));
            text.and_then(|text| parse(text, annotations)).map_err(|error| error.in_file(file))
        })
        .collect()
}

/// An entity is a cue if its type says so, as `Negation`, `NegLexMarker` and `UncertSynMarker` do.
fn cue_class(entity_type: &str) -> Option<CueClass> {
    let name = entity_type.to_lowercase();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    if starts(&["negated"]) || name.contains("scope") {
        None
    } else if starts(&["neg", "cue"]) {
        Some(CueClass::Negation)
    } else {
        starts(&["uncert", "spec", "hedge"]).then_some(CueClass::Hedge)
    }
}

/// Reads one pair. A relation between two cues joins them into one, and any other relation from a
/// cue adds its target to the scope.
pub fn parse(text: &str, annotations: &str) -> Result<Passage> {
    let mut offsets = Offsets::new(text.as_bytes(), Unit::Chars);
    let mut entities: HashMap<&str, Vec<Span>> = HashMap::new();
    let mut cues: BTreeMap<&str, Negation> = BTreeMap::new();
    let mut relations = Vec::new();
    for (line, row) in (1..).zip(annotations.lines()) {
        let mut cells = row.split('\t');
        let (id, body) = (cells.next().unwrap_or_default(), cells.next().unwrap_or_default());
        if id.starts_with('T') {
            let (entity_type, places) = body.split_once(' ').unwrap_or_default();
            let spans = spans(places, &mut offsets).ok_or_else(|| {
                Error::at(line, "an entity's offsets are missing or outside its text")
            })?;
            let words = |text: &str| text.split_whitespace().collect::<String>();
            if cells.next().is_some_and(|quoted| {
                words(quoted)
                    != spans.iter().map(|span| words(&text[span.range()])).collect::<String>()
            }) {
                return Err(Error::at(
                    line,
                    "an entity's offsets point at other words; did the .txt file's line endings change?",
                ));
            }
            if let Some(class) = cue_class(entity_type) {
                cues.insert(id, Negation { class, cue: spans.clone(), ..Negation::default() });
            }
            entities.insert(id, spans);
        } else if id.starts_with('R') {
            let mut arguments =
                body.split_whitespace().filter_map(|argument| Some(argument.split_once(':')?.1));
            relations.push((
                line,
                arguments
                    .next()
                    .zip(arguments.next())
                    .ok_or_else(|| Error::at(line, "a relation needs two arguments"))?,
            ));
        }
    }

    let mut joined = Vec::new();
    for (line, (from, to)) in relations {
        let to_cue = cues.contains_key(to);
        let Some(negation) = cues.get_mut(from) else { continue };
        let target = entities
            .get(to)
            .ok_or_else(|| Error::at(line, "a relation names an entity that is not in the file"))?;
        if to_cue { joined.push((from, to)) } else { negation.scope.extend(target) }
    }
    for (from, to) in joined {
        if from != to
            && cues.contains_key(from)
            && let Some(second) = cues.remove(to)
        {
            cues.entry(from).and_modify(|first| {
                first.cue.extend(second.cue);
                first.scope.extend(second.scope);
            });
        }
    }
    let mut negations: Vec<Negation> =
        cues.into_values().filter_map(|negation| negation.tidied(text)).collect();
    negations.sort_by(|a, b| a.cue.cmp(&b.cue));
    Ok(Passage { text: text.to_owned(), tokens: None, negations })
}

/// Reads offsets such as `12 20;31 35`.
fn spans(places: &str, offsets: &mut Offsets) -> Option<Vec<Span>> {
    let span = |place: &str| {
        let (start, end) = place.trim().split_once(' ')?;
        offsets.in_bytes(Span::new(start.parse().ok()?, end.parse().ok()?))
    };
    places.split(';').map(span).collect()
}
