//! The measures of the *SEM 2012 shared task, as version 2.2 of its scorer defines them.

use negscope_core::Span;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::{Negation, Token};

/// The counts behind one row of the scorer's table.
///
/// An answer that is found but not exactly right is only a miss, so `tp + fp` can be below `system`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Items in the corpus.
    pub gold: usize,
    /// Items predicted.
    pub system: usize,
    /// Predictions that are exactly right.
    pub tp: usize,
    /// Predictions that answer to nothing in the corpus.
    pub fp: usize,
    /// Items of the corpus that were missed or got wrong.
    pub fn_: usize,
}

/// Precision, recall and their harmonic mean, in percent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// The share of predictions that are right.
    pub precision: f64,
    /// The share of the corpus's items that were found.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
}

impl Counts {
    /// The scorer's main rates, whose precision is `tp / (tp + fp)`.
    pub fn rates(&self) -> Rates {
        self.rates_over(self.tp + self.fp)
    }

    /// The scorer's "B" rates, whose precision is `tp / system`.
    pub fn rates_b(&self) -> Rates {
        self.rates_over(self.system)
    }

    fn rates_over(&self, predictions: usize) -> Rates {
        let percent = |part: f64, whole: f64| if whole > 0.0 { 100.0 * part / whole } else { 0.0 };
        let precision = percent(self.tp as f64, predictions as f64);
        let recall = percent(self.tp as f64, (self.tp + self.fn_) as f64);
        Rates {
            precision,
            recall,
            f1: percent(2.0 * precision * recall, precision + recall) / 100.0,
        }
    }

    /// Counts one item: whether the corpus has it, whether it was predicted, and whether exactly.
    pub fn record(&mut self, in_gold: bool, in_system: bool, right: bool) {
        self.gold += usize::from(in_gold);
        self.system += usize::from(in_system);
        self.tp += usize::from(in_gold && right);
        self.fn_ += usize::from(in_gold && !right);
        self.fp += usize::from(in_system && !in_gold);
    }
}

/// The counts, with both kinds of rate.
impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rates, b) = (self.rates(), self.rates_b());
        json!({
            "gold": self.gold, "system": self.system, "tp": self.tp, "fp": self.fp, "fn": self.fn_,
            "precision": rates.precision, "recall": rates.recall, "f1": rates.f1,
            "precision_b": b.precision, "f1_b": b.f1,
        })
        .serialize(serializer)
    }
}

/// Every row of the table, summed over the passages added so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Scores {
    /// Cues that are exactly right.
    pub cues: Counts,
    /// Scopes that are exactly right, under a cue that is.
    pub scopes_cue_match: Counts,
    /// Scopes that are exactly right, under a cue that shares a token with the corpus's.
    pub scopes: Counts,
    /// Single tokens of scopes.
    pub scope_tokens: Counts,
    /// Negated events, whatever their cue.
    pub events: Counts,
    /// Negations whose cue, scope and event are all right.
    pub full: Counts,
}

/// Marked tokens: each one's index, and the part of it that is marked.
pub(crate) type Marks = Vec<(usize, Span)>;

/// A negation as the scorer sees it.
#[derive(Default, PartialEq)]
pub(crate) struct Marked {
    pub cue: Marks,
    pub scope: Marks,
    pub event: Marks,
}

impl Marked {
    pub fn new(text: &str, tokens: &[Token], negation: &Negation) -> Self {
        let marks = |spans: &[Span]| {
            let mut marks: Marks =
                spans.iter().flat_map(|&span| tokens_under(tokens, span)).collect();
            marks.sort_unstable();
            marks.dedup_by_key(|&mut (index, _)| index);
            marks
        };
        let mut scope = marks(&negation.scope);
        scope.retain(|&(index, _)| !tokens[index].is_punctuation(text));
        for (_, part) in &mut scope {
            // `Mr` and `Mr.` are the same answer.
            part.end = part.start
                + text[part.range()].find('.').filter(|&at| at > 0).unwrap_or(part.len());
        }
        Self { cue: marks(&negation.cue), scope, event: marks(&negation.event) }
    }
}

fn tokens_under(tokens: &[Token], span: Span) -> impl Iterator<Item = (usize, Span)> {
    let first = tokens.partition_point(|token| token.span.end <= span.start);
    (first..tokens.len()).map_while(move |index| Some((index, tokens[index].span.overlap(span)?)))
}

/// Pairs each item of `gold` with the first free one of `system` that shares a token with it.
/// What is left over on either side is paired with nothing.
pub(crate) fn pair<'a>(
    gold: &'a [Marked],
    system: &'a [Marked],
    by: fn(&Marked) -> &Marks,
) -> Vec<(Option<&'a Marked>, Option<&'a Marked>)> {
    let mut free: Vec<&Marked> = system.iter().filter(|item| !by(item).is_empty()).collect();
    let mut pairs = Vec::new();
    for wanted in gold.iter().filter(|item| !by(item).is_empty()) {
        let shares_token =
            |found: &&Marked| by(found).iter().any(|a| by(wanted).iter().any(|b| a.0 == b.0));
        pairs.push((Some(wanted), free.iter().position(shares_token).map(|at| free.remove(at))));
    }
    pairs.extend(free.into_iter().map(|found| (None, Some(found))));
    pairs
}

impl Scores {
    /// Scores one passage's predictions against its gold negations, over the given tokens.
    pub fn add(&mut self, text: &str, tokens: &[Token], gold: &[Negation], system: &[Negation]) {
        let marked = |negations: &[Negation]| -> Vec<Marked> {
            negations.iter().map(|negation| Marked::new(text, tokens, negation)).collect()
        };
        let (gold, system) = (marked(gold), marked(system));
        let nothing = Marked::default();
        for (wanted, found) in pair(&gold, &system, |negation| &negation.cue) {
            self.add_pair(wanted.unwrap_or(&nothing), found.unwrap_or(&nothing));
        }
        for (wanted, found) in pair(&gold, &system, |negation| &negation.event) {
            let right = wanted.map(|n| &n.event) == found.map(|n| &n.event);
            self.events.record(wanted.is_some(), found.is_some(), right);
        }
    }

    fn add_pair(&mut self, gold: &Marked, system: &Marked) {
        let (in_gold, in_system) = (!gold.cue.is_empty(), !system.cue.is_empty());
        let (same_cue, same_scope) = (gold.cue == system.cue, gold.scope == system.scope);
        self.cues.record(in_gold, in_system, same_cue);
        self.full.record(in_gold, in_system, gold == system);

        let (has_scope, given_scope) = (!gold.scope.is_empty(), !system.scope.is_empty());
        self.scopes.record(has_scope, given_scope, same_scope);
        if in_gold && !same_cue && !has_scope {
            // The scorer counts no false scope under a cue that is only partly right.
            self.scopes_cue_match.system += usize::from(given_scope);
        } else {
            self.scopes_cue_match.record(has_scope, given_scope, same_cue && same_scope);
        }

        for mark in &gold.scope {
            let right = system.scope.contains(mark);
            self.scope_tokens.record(true, right, right);
        }
        for _ in system.scope.iter().filter(|mark| !gold.scope.contains(mark)) {
            self.scope_tokens.record(false, true, false);
        }
    }

    /// The rows, named and ordered as the official scorer prints them.
    pub fn rows(&self) -> [(&'static str, Counts); 6] {
        [
            ("Cues", self.cues),
            ("Scopes (cue match)", self.scopes_cue_match),
            ("Scopes (no cue match)", self.scopes),
            ("Scope tokens (no cue match)", self.scope_tokens),
            ("Negated (no cue match)", self.events),
            ("Full negation", self.full),
        ]
    }
}

/// The table, laid out like the official scorer's, with the "B" rates as its last columns.
impl std::fmt::Display for Scores {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(
            f,
            "{:27}   gold system     tp     fp     fn  precision recall     F1  precision B   F1 B",
            ""
        )?;
        for (name, counts @ Counts { gold, system, tp, fp, fn_ }) in self.rows() {
            let (Rates { precision, recall, f1 }, b) = (counts.rates(), counts.rates_b());
            write!(f, "{name:27} {gold:6} {system:6} {tp:6} {fp:6} {fn_:6} ")?;
            writeln!(
                f,
                "{precision:10.2} {recall:6.2} {f1:6.2} {:12.2} {:6.2}",
                b.precision, b.f1
            )?;
        }
        Ok(())
    }
}
