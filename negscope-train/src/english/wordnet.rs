//! Reads WordNet 3.0's `data.*` and `index.*` files.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use negscope_corpus::files;

pub const PARTS_OF_SPEECH: [&str; 4] = ["adj", "adv", "noun", "verb"];

/// Words of one meaning.
pub struct Synset {
    pub offset: String,
    /// The number of the lexicographer's file, which is a broad kind of meaning.
    pub file: String,
    pub words: Vec<String>,
    /// The definition, and then examples in quotes.
    pub gloss: String,
    /// The offset of the adjective whose shade of meaning it is, or else its own.
    pub head: String,
    /// The position of one of `words`, and the offset and position of its antonym.
    antonyms: Vec<(usize, String, usize)>,
}

pub fn read(folder: &Path, part_of_speech: &str) -> Result<Vec<Synset>> {
    let path = folder.join(format!("data.{part_of_speech}"));
    let file = files::read(&path)
        .context("cannot read WordNet; set WNSEARCHDIR to the folder of its data files")?;
    // The licence at the top is indented.
    let lines = (1..).zip(file.lines()).filter(|(_, line)| !line.starts_with(' '));
    lines
        .map(|(number, line)| {
            synset(line)
                .with_context(|| format!("{}: line {number} is not a synset", path.display()))
        })
        .collect()
}

fn synset(line: &str) -> Option<Synset> {
    let (head, gloss) = line.split_once(" | ")?;
    let fields: Vec<&str> = head.split(' ').collect();
    let hex = |digits: &str| usize::from_str_radix(digits, 16).ok();
    let (words, rest) = fields.get(4..)?.split_at_checked(2 * hex(fields[3])?)?;
    let pointers = rest.get(1..)?.as_chunks::<4>().0.iter().take(rest[0].parse().ok()?);
    let head = pointers.clone().find(|[symbol, ..]| *symbol == "&" && fields[2] == "s");
    let antonym = |&[symbol, offset, _, ends]: &[&str; 4]| {
        (symbol == "!").then_some((
            hex(ends.get(..2)?)?.checked_sub(1)?,
            offset.to_owned(),
            hex(ends.get(2..)?)?.checked_sub(1)?,
        ))
    };
    Some(Synset {
        offset: fields[0].to_owned(),
        head: head.map_or(fields[0], |[_, offset, _, _]| offset).to_owned(),
        file: fields[1].to_owned(),
        // An adjective may carry its position, as in `galore(ip)`.
        words: words
            .iter()
            .step_by(2)
            .filter_map(|word| word.split('(').next())
            .map(str::to_owned)
            .collect(),
        gloss: gloss.trim_end().to_owned(),
        antonyms: pointers.filter_map(antonym).collect(),
    })
}

/// A line of an `index.*` file.
pub struct Lemma {
    pub word: String,
    /// The offsets of its meanings, the commonest first.
    pub senses: Vec<String>,
    /// Whether it occurs in the texts that WordNet's authors tagged.
    pub is_attested: bool,
}

pub fn lemmas(folder: &Path, part_of_speech: &str) -> Result<Vec<Lemma>> {
    let index = files::read(&folder.join(format!("index.{part_of_speech}")))?;
    // The third field counts the meanings. The line ends with how many are attested, and their offsets.
    let lemma = |line: &str| {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let senses: usize = fields.get(2)?.parse().ok()?;
        let (&attested, senses) =
            fields.get(fields.len().checked_sub(senses + 1)?..)?.split_first()?;
        Some(Lemma {
            word: fields[0].to_owned(),
            senses: senses.iter().map(|&offset| offset.to_owned()).collect(),
            is_attested: attested != "0",
        })
    };
    Ok(index.lines().filter(|line| !line.starts_with(' ')).filter_map(lemma).collect())
}

/// Each word with each of its antonyms.
pub fn antonyms(synsets: &[Synset]) -> Vec<(&str, &str)> {
    let by_offset: HashMap<&str, &Synset> =
        synsets.iter().map(|synset| (synset.offset.as_str(), synset)).collect();
    let links =
        synsets.iter().flat_map(|synset| synset.antonyms.iter().map(move |link| (synset, link)));
    links
        .filter_map(|(synset, (from, offset, to))| {
            Some((
                synset.words.get(*from)?.as_str(),
                by_offset.get(offset.as_str())?.words.get(*to)?.as_str(),
            ))
        })
        .collect()
}

impl Synset {
    /// The offsets of the meanings that are opposite to any of its words.
    pub fn opposites(&self) -> impl Iterator<Item = &str> {
        self.antonyms.iter().map(|(_, offset, _)| offset.as_str())
    }

    /// The quoted examples, with a blank line between each two.
    pub fn examples(&self) -> String {
        self.gloss.split('"').skip(1).step_by(2).collect::<Vec<_>>().join("\n\n")
    }
}
