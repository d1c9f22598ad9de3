//! Makes a positive English sentence negative, to give the teacher more to label. The results need
//! only be plausible: the teacher labels whatever comes out.

use fastrand::Rng;
use negscope_core::Span;
use serde::Deserialize;

/// A span of a sentence, and what replaces it.
pub type Edit = (Span, String);

const AUXILIARIES: [&str; 14] = [
    "is", "are", "was", "were", "has", "have", "had", "will", "would", "can", "could", "should",
    "may", "must",
];
const CONTRACTING: [&str; 7] = ["is", "are", "was", "were", "would", "could", "should"];
const SUBJECTS: [&str; 7] = ["i", "he", "she", "we", "they", "who", "which"];
const TAKING_NO: [&str; 12] =
    ["is", "are", "was", "were", "has", "have", "had", "made", "gave", "found", "with", "showed"];
const SWAPS: [(&str, &str); 14] = [
    ("always", "never"),
    ("often", "never"),
    ("usually", "never"),
    ("sometimes", "never"),
    ("still", "no longer"),
    ("with", "without"),
    ("something", "nothing"),
    ("everything", "nothing"),
    ("someone", "nobody"),
    ("everyone", "nobody"),
    ("people", "nobody"),
    ("many", "no"),
    ("some", "no"),
    ("several", "no"),
];
const PREFIXES: [&str; 8] = ["un", "in", "im", "il", "ir", "dis", "ab", "a"];
/// Shorter words are too often not the adjective that the prefix belongs to.
const SHORTEST_ROOT: usize = 5;

/// How to find a place for a negation.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// At words that are listed here, which gives natural sentences.
    ByWord,
    /// At any verb, determiner or adjective, which gives stiffer ones with more varied structure.
    ByTag,
}

/// Picks a kind of negation that suits the sentence, and then a place for it. `is_cue` says whether
/// a word is a negation by itself.
pub fn by_word(
    text: &str,
    tokens: &[Span],
    is_cue: &mut impl FnMut(&str) -> bool,
    rng: &mut Rng,
) -> Option<Vec<Edit>> {
    let words: Vec<String> =
        tokens.iter().map(|token| text[token.range()].to_lowercase()).collect();
    let word = |at: usize| words.get(at).map_or("", String::as_str);
    let replace = |at: usize, new: &str| (tokens[at], new.to_owned());
    let append = |at: usize, new: &str| (Span::new(tokens[at].end, tokens[at].end), new.to_owned());
    let (mut verbal, mut nominal, mut affixal, mut paired) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for at in 0..words.len() {
        let (this, next) = (word(at), word(at + 1));
        if AUXILIARIES.contains(&this)
            && at > 0
            && (!this.starts_with("ha") || next.ends_with("ed") || next == "been")
        {
            let contracted = if CONTRACTING.contains(&this) { "n't" } else { " not" };
            let marks = [
                " not",
                " not",
                " not",
                contracted,
                contracted,
                " never",
                " no longer",
                " by no means",
            ];
            verbal.push(vec![append(at, marks[rng.usize(..marks.len())])]);
        }
        if SUBJECTS.contains(&this) && next.ends_with("ed") {
            verbal.push(vec![append(at, " never")]);
        }
        if TAKING_NO.contains(&this) && matches!(next, "a" | "an") {
            nominal.push(vec![replace(at + 1, "no")]);
        }
        if matches!(this, "some" | "many" | "most" | "all" | "one") && next == "of" {
            nominal.push(vec![replace(at, "none")]);
        } else if let Some((_, new)) =
            SWAPS.iter().find(|(old, _)| *old == this && (this != "people" || at == 0))
        {
            nominal.push(vec![replace(at, new)]);
        }
        if this.len() >= SHORTEST_ROOT && this.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            let prefixed = PREFIXES
                .iter()
                .map(|prefix| format!("{prefix}{this}"))
                .filter(|_| !this.ends_with("ed") && !this.ends_with("ing"));
            let suffixed = this.contains("ful").then(|| this.replace("ful", "less"));
            affixal.extend(
                suffixed
                    .into_iter()
                    .chain(prefixed)
                    .find(|word| is_cue(word))
                    .map(|word| vec![replace(at, &word)]),
            );
        }
        if let Some(second) = (at + 2..at + 8)
            .find(|&later| matches!((this, word(later)), ("both", "and") | ("either", "or")))
        {
            paired.push(vec![replace(at, "neither"), replace(second, "nor")]);
        }
    }
    let kinds: Vec<_> = [verbal, nominal, affixal, paired]
        .into_iter()
        .filter(|places| !places.is_empty())
        .collect();
    let places = rng.choice(kinds)?;
    rng.choice(places)
}

/// Negates a word that its Penn tag picks out. Verbs are the likeliest, as they are in real text.
pub fn by_tag(
    text: &str,
    tokens: &[Span],
    tags: &[&str],
    is_cue: &mut impl FnMut(&str) -> bool,
    rng: &mut Rng,
) -> Option<Vec<Edit>> {
    let (mut verbal, mut other) = (Vec::new(), Vec::new());
    for (at, &token) in tokens.iter().enumerate() {
        let word = text[token.range()].to_lowercase();
        let (before, after) = (
            at.checked_sub(1).map_or(",", |before| tags[before]),
            tags.get(at + 1).copied().unwrap_or("."),
        );
        let is_auxiliary =
            AUXILIARIES.contains(&word.as_str()) && (!word.starts_with("ha") || after == "VBN");
        let (places, new) = match (tags[at], word.as_str()) {
            _ if !word.bytes().all(|byte| byte.is_ascii_alphabetic()) => continue,
            ("MD" | "VBD" | "VBZ" | "VBP", _) if is_auxiliary => {
                (&mut verbal, format!("{word} not"))
            }
            ("VBP", _) => {
                (&mut verbal, format!("{} {word}", if rng.bool() { "do not" } else { "don't" }))
            }
            ("VBD", "had") => (&mut verbal, "did not have".to_owned()),
            ("VBZ", "has") => (&mut verbal, "does not have".to_owned()),
            ("VBD" | "VBZ", _) => (&mut verbal, format!("never {word}")),
            ("TO", _) if after == "VB" => (&mut other, "not to".to_owned()),
            ("VBG", _) if before == "," => {
                (&mut other, format!("{} {word}", if rng.bool() { "not" } else { "without" }))
            }
            ("DT", "a" | "an" | "some" | "every" | "each") => (&mut other, "no".to_owned()),
            ("DT", "the") if before == "," || before.starts_with("VB") => {
                (&mut other, "no".to_owned())
            }
            ("JJ", _) if word.len() >= SHORTEST_ROOT => {
                let known = PREFIXES
                    .iter()
                    .map(|prefix| format!("{prefix}{word}"))
                    .find(|word| is_cue(word));
                (&mut other, known.unwrap_or_else(|| format!("non{word}")))
            }
            _ => continue,
        };
        places.push(vec![(token, new)]);
    }
    let places =
        if other.is_empty() || !verbal.is_empty() && rng.f32() < 0.6 { verbal } else { other };
    rng.choice(places)
}

/// The sentence with its edits, which are in order.
pub fn apply(sentence: &str, edits: &[Edit]) -> String {
    let mut edited = sentence.to_owned();
    for (span, new) in edits.iter().rev() {
        edited.replace_range(span.range(), new);
    }
    edited
}
