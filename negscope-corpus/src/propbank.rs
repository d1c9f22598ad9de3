//! PropBank's CoNLL columns: index, word, Penn tag, parse bit, lemma, roleset, and then a column of
//! bracketed roles for each predicate.

use std::path::{Path, PathBuf};

use negscope_core::interpret::Parse;
use negscope_core::{Label, Labelled, Span, Workspace};

use crate::measures::Counts;
use crate::sem::blocks;
use crate::{Error, Negation, Reading, Result, files};

const COLUMNS_BEFORE_ROLES: usize = 6;

/// A sentence with its tags, its tree and the roles of each predicate.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// What its `# sent_id` comment says.
    pub id: Option<String>,
    /// What its `# text` comment says, if that is its words; or else the words, with spaces between.
    pub text: String,
    /// The tokens, with their tags.
    pub words: Vec<Labelled>,
    /// The tree's phrases, each before those inside it.
    pub phrases: Vec<Labelled>,
    /// Each predicate's roles, `V` among them.
    pub predicates: Vec<Vec<Labelled>>,
}

/// Reads every sentence of a file.
pub fn read(path: &Path) -> Result<Vec<Sentence>> {
    let sentences: Result<Vec<_>> =
        blocks(&files::read(path)?).map(|rows| Sentence::parse(&rows)).collect();
    sentences.map_err(|error| error.in_file(path))
}

/// Reads the sentences of several files.
pub fn read_many(paths: &[PathBuf]) -> Result<Vec<Sentence>> {
    Ok(paths.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?.concat())
}

/// The first of a predicate's roles that has this name.
pub fn role(roles: &[Labelled], name: &str) -> Option<Span> {
    roles.iter().find(|role| role.label.as_str() == name).map(|role| role.span)
}

impl Sentence {
    /// Reads one sentence from its rows, each with its line number.
    pub fn parse(rows: &[(usize, &str)]) -> Result<Self> {
        let comment = |name: &str| {
            rows.iter().find_map(|(_, row)| {
                row.strip_prefix("# ")?.strip_prefix(name)?.strip_prefix(" = ")
            })
        };
        let rows: Vec<(usize, Vec<&str>)> = rows
            .iter()
            .filter(|(_, row)| !row.starts_with("# "))
            .map(|&(line, row)| (line, row.split_whitespace().collect()))
            .collect();
        let width = rows.first().map_or(0, |(_, cells)| cells.len()).max(COLUMNS_BEFORE_ROLES);
        if let Some((line, _)) = rows.iter().find(|(_, cells)| cells.len() != width) {
            return Err(Error::at(
                *line,
                "each row of a sentence needs the same columns: index, word, tag, parse bit, lemma, roleset, and one for each predicate",
            ));
        }

        let words = || rows.iter().map(|(_, cells)| cells[1]);
        let joined = words().collect::<Vec<_>>().join(" ");
        let (text, spans) = comment("text")
            .into_iter()
            .chain([joined.as_str()])
            .find_map(|text| Some((text.to_owned(), align(text, words())?)))
            .unwrap_or_default();
        let column = |index: usize| {
            brackets(
                rows.iter().zip(&spans).map(|((line, cells), span)| (*line, cells[index], *span)),
            )
        };
        Ok(Self {
            id: comment("sent_id").map(|id| id.trim().to_owned()),
            words: spans
                .iter()
                .zip(&rows)
                .map(|(&span, (_, cells))| Labelled::new(span, cells[2]))
                .collect(),
            phrases: column(3)?,
            predicates: (COLUMNS_BEFORE_ROLES..width).map(column).collect::<Result<_>>()?,
            text,
        })
    }

    /// The places of the tokens.
    pub fn tokens(&self) -> Vec<Span> {
        self.words.iter().map(|word| word.span).collect()
    }

    /// Each predicate that is a verb: the position of its token, and its parse.
    pub fn verbs(&self) -> impl Iterator<Item = (usize, Parse<'_>)> {
        self.predicates.iter().filter_map(|roles| {
            let start = role(roles, "V")?.start;
            let at = self.words.iter().position(|word| word.span.start == start)?;
            let parse = Parse { words: &self.words, phrases: &self.phrases, roles };
            self.words[at].label.as_str().starts_with("VB").then_some((at, parse))
        })
    }

    /// Those of [`Self::verbs`] that have an `ARGM-NEG`.
    pub fn negated_verbs(&self) -> impl Iterator<Item = (usize, Parse<'_>)> {
        self.verbs().filter(|(_, parse)| role(parse.roles, "ARGM-NEG").is_some())
    }

    /// The negation of each negated verb, interpreted from the sentence's own tags, tree and roles.
    pub fn interpret(&self, workspace: &mut Workspace) -> negscope_core::Result<Vec<Negation>> {
        let tokens = self.tokens();
        let sentence = negscope_core::Sentence::new(&self.text, &tokens)?;
        let negation = |(_, parse): (usize, Parse)| {
            let reading = Reading::collect(|buffer| {
                workspace.interpret(&self.text, parse, buffer).map(Some)
            })?;
            let cue = role(parse.roles, "ARGM-NEG");
            Ok(Negation { reading, ..workspace.scope_of(sentence, cue.as_slice())?.into() })
        };
        let mut negations: Vec<_> =
            self.negated_verbs().map(negation).collect::<negscope_core::Result<_>>()?;
        negations.sort_by_key(|negation| negation.cue.first().copied());
        Ok(negations)
    }
}

/// The places of `words`, if the text is those and spaces.
fn align<'a>(text: &str, words: impl Iterator<Item = &'a str>) -> Option<Vec<Span>> {
    let mut rest = text;
    let place = |word: &str| {
        rest = rest.trim_start().strip_prefix(word)?;
        Some(Span::new(text.len() - rest.len() - word.len(), text.len() - rest.len()))
    };
    words.map(place).collect::<Option<_>>().filter(|_| rest.trim().is_empty())
}

/// Reads a column of cells such as `(S(NP*` and `*))`. A column of `_` or `-` holds nothing.
fn brackets<'a>(cells: impl Iterator<Item = (usize, &'a str, Span)>) -> Result<Vec<Labelled>> {
    let (mut spans, mut open) = (Vec::new(), Vec::new());
    let unbalanced = |line| {
        Error::at(line, "the brackets of a column do not match; a cell is like (ARG0* or *)")
    };
    for (line, cell, word) in cells.filter(|(_, cell, _)| !matches!(*cell, "_" | "-")) {
        let (opening, closing) = cell.split_once('*').ok_or_else(|| unbalanced(line))?;
        for name in opening.split('(').skip(1) {
            open.push((line, spans.len()));
            spans.push(Labelled::new(word, name));
        }
        for _ in closing.matches(')') {
            spans[open.pop().ok_or_else(|| unbalanced(line))?.1].span.end = word.end;
        }
    }
    open.first().map_or(Ok(spans), |&(line, _)| Err(unbalanced(line)))
}

/// How well a model labels the roles of negated verbs, from its own tags.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct RoleScores {
    /// Spans with the right edges and name, given the verb.
    pub roles: Counts,
    /// The same without `ARGM-NEG` and `ARGM-MOD`, which are easy.
    pub without_neg_and_mod: Counts,
}

impl RoleScores {
    /// Scores a model on the negated verbs of some sentences.
    pub fn of(workspace: &mut Workspace, sentences: &[Sentence]) -> negscope_core::Result<Self> {
        let mut scores = Self::default();
        for sentence in sentences {
            let tokens = sentence.tokens();
            for (at, parse) in sentence.negated_verbs() {
                let mut found = Vec::new();
                workspace.roles(
                    negscope_core::Sentence::new(&sentence.text, &tokens)?,
                    tokens[at],
                    |role| found.push(role),
                )?;
                scores.add(parse.roles, &found);
            }
        }
        Ok(scores)
    }

    /// Counts the roles that were found for one verb.
    pub fn add(&mut self, gold: &[Labelled], found: &[Labelled]) {
        let arguments = gold.iter().filter(|role| role.label != Label::new("V"));
        for role in arguments.chain(found.iter().filter(|role| !gold.contains(role))) {
            let (in_gold, in_system) = (gold.contains(role), found.contains(role));
            self.roles.record(in_gold, in_system, in_gold && in_system);
            if !matches!(role.label.as_str(), "ARGM-NEG" | "ARGM-MOD") {
                self.without_neg_and_mod.record(in_gold, in_system, in_gold && in_system);
            }
        }
    }
}
