//! The columns of the *SEM 2012 shared task: seven about the token, then three for each negation.

use std::io::{self, Write};

use negscope_core::Span;

use crate::{Error, Negation, Passage, Result};

const TOKEN_COLUMNS: usize = 7;
const WORD: usize = 3;
const TAG: usize = 5;
const EMPTY: &str = "_";
const NO_NEGATION: &str = "***";

/// A sentence, with the columns that are written back unchanged.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// The words, joined by spaces, and their negations.
    pub passage: Passage,
    /// The first seven columns of each row.
    token_columns: Vec<String>,
}

/// The rows of one sentence, each with its line number.
pub type Rows<'a> = Vec<(usize, &'a str)>;

/// Groups a file's lines into sentences, which blank lines divide.
pub fn blocks(file: &str) -> impl Iterator<Item = Rows<'_>> {
    let mut lines = (1..).zip(file.lines()).peekable();
    let blank = |(_, line): &(usize, &str)| line.trim().is_empty();
    std::iter::from_fn(move || {
        while lines.next_if(blank).is_some() {}
        let rows: Rows = lines.by_ref().take_while(|row| !blank(row)).collect();
        (!rows.is_empty()).then_some(rows)
    })
}

/// Reads every sentence of a file.
pub fn parse(file: &str) -> Result<Vec<Passage>> {
    blocks(file).map(|rows| Ok(Sentence::parse(&rows)?.passage)).collect()
}

impl Sentence {
    /// Reads one sentence. Its negation columns may be left out.
    pub fn parse(rows: &[(usize, &str)]) -> Result<Self> {
        let mut passage = Passage::default();
        let mut token_columns = Vec::with_capacity(rows.len());
        let mut previous_number = None;
        for (index, &(line, row)) in rows.iter().enumerate() {
            let cells = cells(row);
            let Some((about_token, marks)) = cells.split_at_checked(TOKEN_COLUMNS) else {
                let found = cells.len();
                return Err(Error::at(
                    line,
                    format!("a *SEM row has at least 7 columns, but this has {found}"),
                ));
            };
            let number: usize = about_token[2].parse().map_err(|_| {
                Error::at(line, "column 3 is not a token number; *SEM files have no header")
            })?;
            if previous_number.replace(number).is_some_and(|previous| number <= previous) {
                return Err(Error::at(
                    line,
                    "the token numbers start again; put a blank line between sentences",
                ));
            }
            let marks = if marks == [NO_NEGATION] { &[] } else { marks };
            let (marks, left_over) = marks.as_chunks::<3>();
            if index == 0 {
                passage.negations.resize(marks.len(), Negation::default());
            }
            if !left_over.is_empty() || marks.len() != passage.negations.len() {
                return Err(Error::at(
                    line,
                    "every row of a sentence needs three columns for each negation, or ***",
                ));
            }
            let word = about_token[WORD];
            let span = passage.push_token(word, Some(about_token[TAG]).filter(|&tag| tag != EMPTY));
            for (negation, marks) in passage.negations.iter_mut().zip(marks) {
                mark(negation, marks, word, span);
            }
            token_columns.push(about_token.join("\t"));
        }
        if let Some(&(line, _)) = rows.first()
            && passage.negations.iter().any(|negation| negation.cue.is_empty())
        {
            return Err(Error::at(line, "a negation of this sentence has no cue"));
        }
        Ok(Self { passage, token_columns })
    }

    /// Sentence `number` of a document, from a passage with its own tokens.
    pub fn new(document: &str, number: usize, passage: Passage) -> Self {
        let document = document.replace(char::is_whitespace, EMPTY);
        let tokens = passage.tokens.iter().flatten().enumerate();
        let row = |(index, token): (usize, &crate::Token)| {
            format!("{document}\t{number}\t{index}\t{}\t_\t_\t_", &passage.text[token.span.range()])
        };
        Self { token_columns: tokens.map(row).collect(), passage }
    }

    /// Writes the sentence's rows with its negations, and the blank line that ends it.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Passage { text, tokens, negations } = &self.passage;
        for (columns, token) in self.token_columns.iter().zip(tokens.iter().flatten()) {
            out.write_all(columns.as_bytes())?;
            if negations.is_empty() {
                write!(out, "\t{NO_NEGATION}")?;
            }
            for spans in negations.iter().flat_map(|n| [&n.cue, &n.scope, &n.event]) {
                let part = token.span.covered_by(spans).map_or(EMPTY, |part| &text[part.range()]);
                write!(out, "\t{part}")?;
            }
            writeln!(out)?;
        }
        writeln!(out)
    }
}

/// Tabs divide the cells; editors that replace them leave runs of spaces.
fn cells(row: &str) -> Vec<&str> {
    if row.contains('\t') {
        row.trim_end()
            .split('\t')
            .map(str::trim)
            .map(|cell| if cell.is_empty() { EMPTY } else { cell })
            .collect()
    } else {
        row.split_whitespace().collect()
    }
}

/// Adds one row's cue, scope and event cells, each the word or a part of it. Cells were typed by
/// people, so one that is misspelt still marks the word, or the root beside an affix.
fn mark(negation: &mut Negation, [cue, scope, event]: &[&str; 3], word: &str, token: Span) {
    let place = |at: usize, part: &str| Span::new(token.start + at, token.start + at + part.len());
    let mut root = (0, word);
    if *cue != EMPTY {
        let found = if word.starts_with(cue) { Some(0) } else { word.rfind(cue) };
        negation.cue.push(found.map_or(token, |at| place(at, cue)));
        root = match found {
            Some(0) => (cue.len(), &word[cue.len()..]),
            _ => (0, &word[..found.unwrap_or(0)]),
        };
    }
    for (part, spans) in [(scope, &mut negation.scope), (event, &mut negation.event)] {
        let (at, root) = if root.1.is_empty() { (0, word) } else { root };
        if *part != EMPTY {
            spans.push(root.find(part).map_or(place(at, root), |inner| place(at + inner, part)));
        }
    }
}
