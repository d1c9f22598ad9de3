//! Writes an edited sentence into the caller's buffer, and keeps its spaces and capitals right.

use core::ops::Range;

use super::clause::Clause;
use super::edit::{Change, Edits};
use crate::chars::{is_lower, is_upper};
use crate::english::{Inflection, Tense};

/// The caller's buffer. Past its end, bytes are only counted.
pub(super) struct Page<'b> {
    pub bytes: &'b mut [u8],
    pub length: usize,
}

impl Page<'_> {
    fn put(&mut self, bytes: &[u8]) {
        if let Some(room) = self.bytes.get_mut(self.length..self.length + bytes.len()) {
            room.copy_from_slice(bytes);
        }
        self.length += bytes.len();
    }
}

/// Writes one sentence. Every word of the original goes through it once, in order.
pub(super) struct Pen<'p, 'b> {
    page: &'p mut Page<'b>,
    clause: &'p Clause<'p>,
    start: usize,
    /// The space before the words that were just left out.
    skipped: Option<&'p [u8]>,
    /// The next word inherits a capital.
    owes_capital: bool,
    after_word: bool,
    /// The sentence is in capitals, so new words are too.
    shouts: bool,
}

impl<'p, 'b> Pen<'p, 'b> {
    pub fn new(page: &'p mut Page<'b>, clause: &'p Clause) -> Self {
        let is_capitals = |at| !clause.typed(at).contains(is_lower);
        let shouts = is_capitals(clause.verb.main) && is_capitals(clause.verb.mark.start);
        Self {
            start: page.length,
            page,
            clause,
            skipped: None,
            owes_capital: false,
            after_word: false,
            shouts,
        }
    }

    /// Ends the sentence with a NUL, for C, and returns its bytes without that.
    pub fn finish(self) -> Range<usize> {
        self.page.put(&[0]);
        self.start..self.page.length - 1
    }

    /// Writes words with their edits.
    pub fn edited(&mut self, words: Range<usize>, edits: &Edits) {
        for at in words {
            match edits.get(at).change() {
                Change::Keep => self.keep(at),
                Change::Drop => self.skip(at..at + 1),
                Change::Replace(word) => self.respell(at, word.as_str()),
                Change::Insert(word) => {
                    self.add(word.as_str());
                    self.keep(at);
                }
                Change::Inflect(tense) => self.inflect(at, tense),
            }
        }
    }

    pub fn skip(&mut self, words: Range<usize>) {
        if !words.is_empty() {
            self.skipped.get_or_insert(self.gap(words.start));
            self.owes_capital |= self.opens_with_capital(words.start);
        }
    }

    pub fn replace(&mut self, words: Range<usize>, with: &str) {
        self.owes_capital |= self.opens_with_capital(words.start);
        if self.after_word && self.skipped.is_none() && self.gap(words.start).is_empty() {
            self.page.put(b" ");
        }
        self.space(words.start);
        self.new_word(with);
    }

    /// Adds words of our own, after a space unless they begin with a comma.
    pub fn add(&mut self, words: &str) {
        let gap = self.skipped.take().filter(|_| !self.after_word).unwrap_or(b" ");
        self.page.put(if words.starts_with(',') { b"" } else { gap });
        self.new_word(words);
    }

    /// Repeats words as they were typed, less a capital that only opened the sentence.
    pub fn quote(&mut self, words: Range<usize>) {
        let first = self.clause.words.at(words.start);
        let typed =
            self.clause.text.get(self.clause.words.span(&words).range()).unwrap_or_default();
        let is_name = first.is_tagged("NNP NNPS")
            || first.is("i")
            || self.clause.typed(words.start).chars().skip(1).any(is_upper);
        self.page.put(b" ");
        match typed {
            [initial, rest @ ..]
                if self.opens_with_capital(words.start) && !is_name && !self.shouts =>
            {
                self.page.put(&[initial.to_ascii_lowercase()]);
                self.page.put(rest);
            }
            _ => self.page.put(typed),
        }
        (self.skipped, self.after_word) = (None, true);
    }

    /// Writes another form of a word, with its capital if it had one, as in a headline.
    fn respell(&mut self, at: usize, form: &str) {
        self.owes_capital |= self.clause.typed(at).starts_with(is_upper);
        self.replace(at..at + 1, form);
    }

    fn keep(&mut self, at: usize) {
        self.space(at);
        self.typed_word(self.clause.typed(at));
    }

    fn inflect(&mut self, at: usize, tense: Tense) {
        match self.clause.dictionary.get(self.clause.words.at(at).key, tense.fact()) {
            Some(form) => self.respell(at, form.as_str()),
            None => {
                let Inflection([stem, doubled, ending]) =
                    Inflection::regular(self.clause.typed(at), tense);
                self.space(at);
                self.typed_word(stem);
                self.typed_word(doubled);
                self.new_word(ending);
            }
        }
    }

    /// Writes the space before a word, from among those around any words left out.
    fn space(&mut self, at: usize) {
        let own = self.gap(at);
        let gap = match self.skipped.take() {
            None => own,
            Some(_) if own.is_empty() && !self.clause.words.at(at).is_word() => own,
            Some([]) if self.after_word => {
                if own.is_empty() {
                    b" "
                } else {
                    own
                }
            }
            Some(earlier) => earlier,
        };
        self.page.put(gap);
    }

    fn typed_word(&mut self, word: &str) {
        self.letters(word, false);
    }

    fn new_word(&mut self, word: &str) {
        self.letters(word, self.shouts);
    }

    fn letters(&mut self, word: &str, all_capitals: bool) {
        for c in word.chars() {
            let is_capital =
                c.is_alphanumeric() && core::mem::take(&mut self.owes_capital) || all_capitals;
            let c = if is_capital { c.to_uppercase().next().unwrap_or(c) } else { c };
            self.page.put(c.encode_utf8(&mut [0; 4]).as_bytes());
            self.after_word = c.is_alphanumeric();
        }
    }

    fn gap(&self, at: usize) -> &'p [u8] {
        let words = self.clause.words;
        let gap = self.clause.text.get(words.before(at).span.end..words.at(at).span.start);
        gap.filter(|_| at > 0).unwrap_or_default()
    }

    /// Whether a word has a capital because a sentence or a quotation opens with it.
    fn opens_with_capital(&self, at: usize) -> bool {
        let before = self.clause.words.before(at);
        !before.is_word() && !before.is(", ;") && self.clause.typed(at).starts_with(is_upper)
    }
}
