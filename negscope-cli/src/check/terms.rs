//! Finds a list of terms in notes, for users who have no concept finder.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use negscope_core::clinical::MAX_RULE_TOKENS;
use negscope_core::text::{Shape, Token};
use negscope_core::{CueClass, Key, Model, Span};
use negscope_corpus::files;

/// A trie: each phrase that begins a term, and the term if it is a whole one.
pub struct Terms(HashMap<Key, Option<String>>);

/// A word's key, which here tells `type 1` from `type 2`.
fn key(text: &str, token: &Token) -> Key {
    let digits = text[token.span.range()].bytes().filter(u8::is_ascii_digit);
    digits.fold(token.key, |key, digit| key.then(Key::of_number(digit.into())))
}

impl Terms {
    /// Reads a term from each line. Case, accents, hyphens and spacing do not matter.
    pub fn read(path: &Path, model: &Model) -> Result<Self> {
        let mut phrases = HashMap::new();
        let file = files::read(path)?;
        for (line, term) in (1..).zip(file.lines().map(str::trim)) {
            // A spreadsheet puts quotes around a term with a comma in it.
            let term =
                term.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(term);
            let words: Vec<Key> = model
                .text_rules()
                .tokens(term)
                .filter(|(token, _)| token.shape() != Shape::Hyphen)
                .map(|(token, _)| key(term, &token))
                .collect();
            ensure!(
                words.len() <= MAX_RULE_TOKENS,
                "{}: line {line}: a term has at most {MAX_RULE_TOKENS} tokens; put one on each line",
                path.display()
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
    pub fn find(&self, text: &str, model: &Model) -> Vec<(Span, &str)> {
        let mut found = Vec::new();
        let mut tokens =
            model.text_rules().tokens(text).filter(|(token, _)| token.shape() != Shape::Hyphen);
        while let Some((first, _)) = tokens.next() {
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
                let Some((next, _)) = ahead
                    .next()
                    .filter(|&(_, opens_sentence)| !opens_sentence || last.is_punctuation())
                else {
                    break;
                };
                (phrase, last) = (phrase.then(key(text, &next)), next);
            }
            found.extend(longest.or_else(|| self.root(text, first, model)));
        }
        found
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
