//! A sentence in an encoder's subwords.

use anyhow::{Result, anyhow};
use negscope_core::Span;
use tokenizers::Tokenizer;

pub struct Subwords {
    pub ids: Vec<u32>,
    /// For each word, the positions of its subwords.
    pub of_word: Vec<Vec<usize>>,
}

impl Subwords {
    /// Each word comes with whether it goes on from the one before, as the root after a prefix does.
    pub fn new(
        tokenizer: &Tokenizer,
        text: &str,
        words: impl Iterator<Item = (Span, bool)>,
    ) -> Result<Self> {
        // The sentence is typed out afresh, so that treebank tokens and raw text look the same.
        let (mut typed, mut places) = (String::new(), Vec::new());
        for (span, goes_on) in words {
            let word = &text[span.range()];
            if !goes_on && !hugs_previous(word) && !typed.ends_with(['(', '-']) {
                typed.push(' ');
            }
            let start = typed.len();
            typed.push_str(&plain_punctuation(word));
            places.push(Span::new(start, typed.len()));
        }
        let encoding = tokenizer.encode(typed, true).map_err(|error| anyhow!(error))?;
        let within = |place: Span| {
            let offsets = encoding.get_offsets().iter().enumerate();
            offsets
                .filter_map(|(at, &(start, end))| place.overlap(Span::new(start, end)).map(|_| at))
                .collect()
        };
        Ok(Self {
            ids: encoding.get_ids().to_vec(),
            of_word: places.into_iter().map(within).collect(),
        })
    }
}

fn hugs_previous(word: &str) -> bool {
    let word = word.to_lowercase().replace('’', "'");
    let is_clitic = ["n't", "'s", "'m", "'d", "'ll", "'re", "'ve"].contains(&word.as_str());
    is_clitic || [",", ".", ";", ":", "?", "!", ")", "%", "-"].contains(&word.as_str())
}

fn plain_punctuation(word: &str) -> String {
    match word {
        "``" | "''" | "“" | "”" => "\"".to_owned(),
        "—" | "–" => "--".to_owned(),
        _ => word.replace(['’', '‘', '`'], "'"),
    }
}
