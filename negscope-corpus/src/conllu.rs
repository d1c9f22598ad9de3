//! Universal Dependencies' CoNLL-U, for its words and their language-specific tags.

use crate::sem::blocks;
use crate::{Error, Passage, Result};

/// Reads every sentence of a file. The passages have tags and no negations.
pub fn parse(file: &str) -> Result<Vec<Passage>> {
    let sentence = |rows: Vec<(usize, &str)>| {
        let mut passage = Passage::default();
        for (line, row) in rows.into_iter().filter(|(_, row)| !row.starts_with('#')) {
            let &[id, word, _, _, tag, ..] = &*row.split('\t').collect::<Vec<_>>() else {
                return Err(Error::at(
                    line,
                    "a CoNLL-U row has ten columns, with tabs between them",
                ));
            };
            // Ranges such as 3-4 and empty nodes such as 8.1 are not words.
            if id.parse::<u32>().is_ok() && !word.is_empty() {
                passage.push_token(word, Some(tag).filter(|&tag| tag != "_"));
            }
        }
        Ok(passage)
    };
    blocks(file).map(sentence).collect()
}
