//! Finds a list of terms in notes, for users who have no concept finder.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use negscope_core::clinical::MAX_RULE_TOKENS;
use negscope_core::text::{Shape, Token};
use negscope_core::{CueClass, Key, Model, Span};
use negscope_corpus::files;

/// The most tokens in all the terms together.
const MAX_TOKENS: usize = 5_000_000;

/// A trie: each phrase that begins a term, and the term if it is a whole one.
pub struct Terms(HashMap<Key, Option<String>>);

/// A word's key, which here tells `type 1` from `type 2`.
fn key(text: &str, token: &Token) -> Key {
    let digits = text[token.span.range()].bytes().filter(u8::is_ascii_digit);
    digits.fold(token.key, |key, digit| key.then(Key::of_number(digit.into())))
}

/// A line's term, unless the line is a row of several cells. A term's own comma has a space after it,
/// as in `pain, chest`, or is in a number; or else the term is in quotes.
fn only_cell(line: &str) -> Option<&str> {
    let line = line.trim_matches([',', ';', ' ', '\t']);
    if let Some(quoted) = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        return Some(quoted)
            .filter(|quoted| !["\",", "\";", "\"\t"].iter().any(|end| quoted.contains(end)));
    }
    let divides = |three: &[u8]| match *three {
        [before, b',' | b';', after] => {
            after != b' ' && !(before.is_ascii_digit() && after.is_ascii_digit())
        }
        [_, middle, _] => middle == b'\t',
        _ => false,
    };
    (!line.as_bytes().windows(3).any(divides)).then_some(line)
}

impl Terms {
    /// Reads a term from each line. Case, accents, hyphens and spacing do not matter.
    pub fn read(path: &Path, model: &Model) -> Result<Self> {
        let (mut phrases, mut tokens) = (HashMap::new(), 0);
        let file = files::read(path)?;
        for (line, term) in (1..).zip(file.lines().map(str::trim)) {
            let at_line = |message: &str| format!("{}: line {line}: {message}", path.display());
            let term = only_cell(term).with_context(|| at_line("this looks like two columns; keep only the terms, or put quotes around this one"))?;
            let words: Vec<Key> = model
                .text_rules()
                .tokens(term)
                .filter(|(token, _)| token.shape() != Shape::Hyphen)
                .map(|(token, _)| key(term, &token))
                .collect();
            ensure!(
                words.len() <= MAX_RULE_TOKENS,
                at_line(&format!(
                    "a term has at most {MAX_RULE_TOKENS} tokens; put one on each line"
                ))
            );
            tokens += words.len();
            ensure!(
                tokens <= MAX_TOKENS,
                at_line(&format!("the list has more than {MAX_TOKENS} tokens; divide it"))
            );
            let whole = words.into_iter().reduce(|start, word| {
                phrases.entry(start).or_default();
                start.then(word)
            });
            if let Some(whole) = whole {
                phrases.entry(whole).or_insert(None).get_or_insert_with(|| term.to_owned());
            }
        }
        ensure!(!phrases.is_empty(), "{} has no terms", path.display());
        Ok(Self(phrases))
    }

    /// The longest term at each place, none overlapping, and none across two sentences. A term is
    /// also found beside a negative affix, as `febrile` is in `afebrile`.
    pub fn find<'t, 'm>(
        &'t self,
        text: &'m str,
        model: &'m Model<'m>,
    ) -> impl Iterator<Item = (Span, &'t str)> {
        let mut tokens =
            model.text_rules().tokens(text).filter(|(token, _)| token.shape() != Shape::Hyphen);
        std::iter::from_fn(move || {
            loop {
                let (first, _) = tokens.next()?;
                let (mut phrase, mut last, mut ahead, mut longest) =
                    (key(text, &first), first, tokens.clone(), None);
                while let Some(term) = self.0.get(&phrase) {
                    // The `ca` of `can't` is a token, but not a word.
                    if let Some(term) = term.as_ref().filter(|_| {
                        !text[last.span.end..].starts_with(|c: char| c.is_ascii_alphabetic())
                    }) {
                        (longest, tokens) = (
                            Some((Span::new(first.span.start, last.span.end), term.as_str())),
                            ahead.clone(),
                        );
                    }
                    // `St. Vitus` and `C. diff` go on past a stop, but two lines of a list do not join.
                    let Some((next, _)) = ahead.next().filter(|&(next, opens_sentence)| {
                        let gap = &text[last.span.end..next.span.start];
                        !opens_sentence || last.is_punctuation() && !gap.contains(['\n', '\r'])
                    }) else {
                        break;
                    };
                    (phrase, last) = (phrase.then(key(text, &next)), next);
                }
                if let Some(found) = longest.or_else(|| self.root(text, first, model)) {
                    return Some(found);
                }
            }
        })
    }

    fn root(&self, text: &str, word: Token, model: &Model) -> Option<(Span, &str)> {
        let mut found = None;
        model.lexicon().candidates(text.as_bytes(), &[word], 0, 1, |candidate| {
            let root = word
                .span
                .split_at_cue(&candidate.spans)
                .find(|(_, is_cue)| !is_cue)
                .filter(|_| candidate.class == CueClass::Negation);
            found = found.or_else(|| {
                root.and_then(|(root, _)| {
                    Some((root, self.0.get(&Key::of(&text[root.range()]))?.as_deref()?))
                })
            });
        });
        found
    }
}
