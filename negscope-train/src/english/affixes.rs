//! Derives the lexicon of words with a negative prefix from WordNet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;

use super::wordnet::{self, Synset};

const PREFIXES: [&str; 9] = ["un", "in", "im", "il", "ir", "dis", "ab", "an", "a"];
/// How the definition of a negative adjective begins.
const NEGATIVE_DEFINITIONS: [&str; 8] =
    ["not ", "impossible", "incapable", "lacking", "without ", "having no ", "unable", "never "];
/// An adjective's ending, and what replaces it in a related adverb or noun.
const DERIVATIONS: [(&str, &str); 12] = [
    ("", "ly"),
    ("", "ally"),
    ("le", "ly"),
    ("y", "ily"),
    ("", "ness"),
    ("y", "iness"),
    ("", "ity"),
    ("e", "ity"),
    ("ble", "bility"),
    ("t", "ce"),
    ("t", "cy"),
    ("te", "cy"),
];

/// The lexicon, in the form that recipes read.
pub fn lexicon(folder: &Path, only_common: bool) -> Result<String> {
    let [adjectives, adverbs, nouns, verbs] =
        wordnet::PARTS_OF_SPEECH.map(|part| wordnet::read(folder, part));
    let (adjectives, adverbs, nouns, verbs) = (adjectives?, adverbs?, nouns?, verbs?);

    let mut cues = negative_adjectives(&adjectives);
    let related: BTreeSet<&str> = words(&adverbs).chain(words(&nouns)).collect();
    for (adjective, prefix) in cues.clone() {
        let derived = DERIVATIONS
            .iter()
            .filter_map(|(ending, new)| Some([adjective.strip_suffix(ending)?, new].concat()));
        cues.extend(
            derived.filter(|word| related.contains(word.as_str())).map(|word| (word, prefix)),
        );
    }
    // `a-` and `an-` are too often something else to trust outside adjectives.
    cues.extend(
        [&adverbs, &nouns]
            .into_iter()
            .flat_map(|synsets| opposites(synsets))
            .filter(|(_, prefix)| !prefix.starts_with('a')),
    );

    let attested = wordnet::lemmas(folder, "noun")?.into_iter().filter(|noun| noun.is_attested);
    let plurals: Vec<_> =
        attested.filter_map(|noun| Some((plural(&noun.word)?, *cues.get(&noun.word)?))).collect();
    cues.extend(plurals);

    // On a verb, `un-` reverses and does not negate. Only context tells `unlocked the door` from `an unlocked door`.
    let (mut doubtful, mut reversals) = (BTreeMap::new(), BTreeSet::new());
    for verb in words(&verbs).filter(|verb| {
        verb.starts_with("un") && !verb.starts_with("under") && !verb.starts_with("uni")
    }) {
        let (stem, last) = verb.split_at(verb.len() - 1);
        let pasts = match last {
            "e" => vec![format!("{verb}d")],
            "y" => vec![format!("{stem}ied")],
            _ => vec![format!("{verb}ed"), format!("{verb}{last}ed")],
        };
        for past in pasts {
            match cues.remove_entry(&past) {
                Some((word, prefix)) => doubtful.extend([(word, prefix)]),
                None if !doubtful.contains_key(&past) => reversals.extend([past]),
                None => {}
            }
        }
    }

    if only_common {
        let mut common = BTreeSet::new();
        for part in wordnet::PARTS_OF_SPEECH {
            common.extend(
                wordnet::lemmas(folder, part)?
                    .into_iter()
                    .filter(|lemma| lemma.is_attested)
                    .map(|lemma| lemma.word),
            );
        }
        cues.retain(|word, _| common.contains(word));
        doubtful.retain(|word, _| common.contains(word));
        reversals
            .retain(|past| (1..=3).any(|ending| common.contains(&past[..past.len() - ending])));
    }

    let marked = |words: BTreeMap<String, &str>| {
        words
            .into_iter()
            .map(|(word, prefix)| format!("{{{prefix}}}{}", &word[prefix.len()..]))
            .collect()
    };
    Ok([
format!("# Made by `negscope-train affixes{}` from WordNet 3.0, whose notice is in ../NOTICE.md.\n", if only_common { " --common" } else { "" }),
        group("class = \"negation\"", marked(cues)),
        group("class = \"negation\"\ndoubt = \"always\"", marked(doubtful)),
        group("class = \"idiom\"", reversals.into_iter().collect()),
    ]
    .join("\n"))
}

/// The plural of a noun for something that can be counted, such as an `abnormality`.
fn plural(noun: &str) -> Option<String> {
    let is_counted = ["ice", "ion", "ment", "age"].iter().any(|ending| noun.ends_with(ending));
    noun.strip_suffix('y')
        .map(|stem| format!("{stem}ies"))
        .or_else(|| is_counted.then(|| format!("{noun}s")))
}

/// Adjectives that are a prefix and their own antonym, or that have a prefix and other signs of negation.
fn negative_adjectives(adjectives: &[Synset]) -> BTreeMap<String, &'static str> {
    let known: BTreeSet<&str> = words(adjectives).collect();
    let mut cues: BTreeMap<_, _> = opposites(adjectives).collect();
    let mut by_head: BTreeMap<&str, Vec<&Synset>> = BTreeMap::new();
    adjectives.iter().for_each(|synset| by_head.entry(&synset.head).or_default().push(synset));
    let cluster = |head: &str| by_head.get(head).into_iter().flatten().copied();
    for synset in adjectives {
        // `inexpensive` has no antonym of its own, but `cheap` has.
        let opposed: BTreeSet<&String> = cluster(&synset.head)
            .flat_map(Synset::opposites)
            .flat_map(cluster)
            .flat_map(|opposite| &opposite.words)
            .collect();
        let is_negative =
            NEGATIVE_DEFINITIONS.iter().any(|opening| synset.gloss.starts_with(opening));
        let has_negative_synonym =
            synset.words.iter().any(|word| word.starts_with("un") || word.ends_with("less"));
        for word in words(std::slice::from_ref(synset)) {
            let negates = |prefix: &&str| {
                let Some(root) = word.strip_prefix(*prefix) else { return false };
                let is_potential =
                    root.len() > 6 && (root.ends_with("able") || root.ends_with("ible"));
                match *prefix {
                    "in" | "im" | "il" | "ir" | "dis" | "a"
                        if opposed.contains(&root.to_owned())
                            || synset.words.contains(&format!("un{root}")) =>
                    {
                        true
                    }
                    "un" => {
                        known.contains(root) || root.len() > 3 && !opens_like_uni_or_under(root)
                    }
                    "a" | "an" | "ab" => is_negative && known.contains(root) && root.len() > 5,
                    _ => {
                        [is_negative || has_negative_synonym, known.contains(root), is_potential]
                            .into_iter()
                            .filter(|&sign| sign)
                            .count()
                            >= 2
                    }
                }
            };
            cues.extend(PREFIXES.into_iter().find(negates).map(|prefix| (word.to_owned(), prefix)));
        }
    }
    cues
}

fn opens_like_uni_or_under(root: &str) -> bool {
    root.starts_with("der")
        || root.starts_with('i') && !root.starts_with("im") && !root.starts_with("in")
}

fn opposites(synsets: &[Synset]) -> impl Iterator<Item = (String, &'static str)> {
    wordnet::antonyms(synsets).into_iter().filter(|(word, _)| is_plain(word)).filter_map(
        |(word, antonym)| {
            let prefix = word.strip_suffix(antonym)?;
            Some((word.to_owned(), PREFIXES.into_iter().find(|&known| known == prefix)?))
        },
    )
}

fn words(synsets: &[Synset]) -> impl Iterator<Item = &str> {
    synsets
        .iter()
        .flat_map(|synset| &synset.words)
        .map(String::as_str)
        .filter(|word| is_plain(word))
}

fn is_plain(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// One `[[group]]`, with a line for each first four letters so that changes stay small in a diff.
fn group(settings: &str, entries: Vec<String>) -> String {
    let start =
        |entry: &str| entry.chars().filter(char::is_ascii_lowercase).take(4).collect::<String>();
    let lines: Vec<String> = entries
        .chunk_by(|a, b| start(a) == start(b))
        .flat_map(|run| run.chunks(6))
        .map(|line| line.join(", "))
        .collect();
    format!("[[group]]\n{settings}\ncues = \"\"\"\n{}\n\"\"\"\n", lines.join("\n"))
}
