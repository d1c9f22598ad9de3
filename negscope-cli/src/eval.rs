//! `negscope eval`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use negscope_core::{Model, Span, Unit};
use negscope_corpus::analysis::{self, Instance};
use negscope_corpus::measures::{Rates, Scores};
use negscope_corpus::propbank::{self, RoleScores};
use negscope_corpus::{Negation, Passage, Task, files, sem, tag_accuracy};
use rayon::prelude::*;
use serde_json::json;

use crate::model::{ClassNames, ModelName, Threads, with_workspace};
use crate::view::html;

#[derive(clap::Args)]
pub struct Eval {
    /// Gold corpora, scored as one; with none, *SEM columns on standard input
    ///
    /// *.xml is BioScope, *.json is NoReC, *.jsonl is negscope's own, *.conllu is Universal
    /// Dependencies, a folder or *.ann is brat, and anything else is *SEM columns. Add @train, @dev
    /// or @test to a name to take 8, 1 or 1 of every 10 documents.
    corpora: Vec<PathBuf>,
    /// Score this file of predictions, and not a model; repeat it to match several corpora
    #[arg(long, value_name = "FILE", conflicts_with_all = ["gold_cues", "errors", "tags"])]
    system: Vec<PathBuf>,
    /// Give the model the corpus's cues
    #[arg(long)]
    gold_cues: bool,
    /// Analyse the wrong scopes, with the corpus's cues; --format html shows each one
    #[arg(long)]
    errors: bool,
    /// Score parts of speech, and not negations
    #[arg(long, conflicts_with_all = ["gold_cues", "errors"])]
    tags: bool,
    /// Score the roles of negated verbs, on corpora in PropBank's CoNLL columns
    #[arg(long, requires = "corpora", conflicts_with_all = ["system", "gold_cues", "errors", "tags"])]
    roles: bool,
    /// What to write
    #[arg(long, default_value = "text", requires_if("html", "errors"))]
    format: Format,
    /// What the offsets in JSON Lines count: bytes, chars or utf16
    #[arg(long, default_value = "bytes", value_name = "UNIT")]
    offsets: Unit,
    #[command(flatten)]
    model: ModelName,
    #[command(flatten)]
    classes: ClassNames,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let bytes = self.model.bytes();
        let model = self.model.load(&bytes)?;
        self.threads.start()?;
        if self.roles {
            return self.write_role_scores(&mut io::stdout(), &model);
        }
        let gold = if self.corpora.is_empty() {
            files::decode(io::stdin()).and_then(|file| sem::parse(&file)).context("stdin")?
        } else {
            negscope_corpus::read_many(&self.corpora, self.offsets)?
        };
        ensure!(!gold.is_empty(), "there is no sentence to score");
        let out = &mut io::stdout().lock();
        if self.tags {
            return self.write_tag_accuracy(out, &model, &gold);
        }
        let task = Task {
            options: self.classes.options(),
            gold_cues: self.gold_cues || self.errors,
            interpret: false,
        };
        let predictions = self.predictions(&model, task, &gold)?;
        if self.errors {
            return self.write_errors(out, &model, task, &gold, &predictions);
        }
        let mut scores = Scores::default();
        for (passage, predicted) in gold.iter().zip(&predictions) {
            scores.add(
                &passage.text,
                &passage.scoring_tokens(model.text_rules()),
                &task.gold(passage),
                predicted,
            );
        }
        match self.format {
            Format::Json => writeln!(out, "{}", serde_json::to_string(&scores)?)?,
            _ => write!(out, "{scores}")?,
        }
        Ok(())
    }

    fn predictions(
        &self,
        model: &Model,
        task: Task,
        gold: &[Passage],
    ) -> Result<Vec<Vec<Negation>>> {
        if self.system.is_empty() {
            return Ok(gold
                .par_iter()
                .map(|passage| with_workspace(model, |workspace| task.predict(workspace, passage)))
                .collect::<Result<_, _>>()?);
        }
        let system = negscope_corpus::read_many(&self.system, self.offsets)?;
        ensure!(
            system.len() == gold.len(),
            "the predictions have {} sentences, but the corpus has {}",
            system.len(),
            gold.len()
        );
        let same_text = |(number, (system, gold)): (usize, (&Passage, &Passage))| {
            ensure!(
                system.text == gold.text,
                "sentence {number} of the predictions has other words than the corpus's"
            );
            Ok(task.gold(system))
        };
        (1..).zip(system.iter().zip(gold)).map(same_text).collect()
    }

    fn write_tag_accuracy(
        &self,
        out: &mut impl Write,
        model: &Model,
        gold: &[Passage],
    ) -> Result<()> {
        let counts = with_workspace(model, |workspace| tag_accuracy(workspace, gold))?;
        ensure!(counts.gold > 0, "the corpus has no parts of speech");
        let accuracy = counts.rates().recall;
        Ok(match self.format {
            Format::Json => writeln!(
                out,
                "{}",
                json!({ "tokens": counts.gold, "right": counts.tp, "accuracy": accuracy })
            ),
            _ => writeln!(out, "{} of {} tags are right: {accuracy:.2}%", counts.tp, counts.gold),
        }?)
    }

    fn write_role_scores(&self, out: &mut impl Write, model: &Model) -> Result<()> {
        let sentences = propbank::read_many(&self.corpora)?;
        let scores = with_workspace(model, |workspace| RoleScores::of(workspace, &sentences))?;
        ensure!(scores.roles.gold > 0, "the corpus has no negated verb");
        if self.format == Format::Json {
            return Ok(writeln!(out, "{}", serde_json::to_string(&scores)?)?);
        }
        for (name, counts) in
            [("all roles", scores.roles), ("without NEG and MOD", scores.without_neg_and_mod)]
        {
            let Rates { precision, recall, f1 } = counts.rates();
            writeln!(
                out,
                "{name:20} {:5} spans, precision {precision:.2}, recall {recall:.2}, F1 {f1:.2}",
                counts.gold
            )?;
        }
        Ok(())
    }

    fn write_errors(
        &self,
        out: &mut impl Write,
        model: &Model,
        task: Task,
        gold: &[Passage],
        predictions: &[Vec<Negation>],
    ) -> Result<()> {
        let (mut instances, mut rows) = (Vec::new(), Vec::new());
        for (number, (passage, predictions)) in (1..).zip(gold.iter().zip(predictions)) {
            let tokens = passage.scoring_tokens(model.text_rules());
            for (wanted, found) in task.gold(passage).into_iter().zip(predictions) {
                let sentence = found.sentence.unwrap_or(Span::new(0, passage.text.len()));
                let [first, end] = [sentence.start, sentence.end]
                    .map(|edge| tokens.partition_point(|token| token.span.start < edge));
                let instance = Instance::new(&passage.text, &tokens[first..end], &wanted, found);
                if !instance.is_exact {
                    html::row(
                        &mut rows,
                        &format!("passage {number}"),
                        &passage.text,
                        &Negation { sentence: found.sentence, ..wanted },
                        "gold",
                    )?;
                    html::row(&mut rows, "", &passage.text, found, "model")?;
                }
                instances.push(instance);
            }
        }
        let (groups, correlations) =
            (analysis::groups(&instances), analysis::correlations(&instances));
        match self.format {
            Format::Html => out.write_all(
                &[
                    html::opening("Wrong scopes", ["Place", "Sentence", "Whose"]).as_bytes(),
                    &rows,
                    html::CLOSING.as_bytes(),
                ]
                .concat(),
            )?,
            Format::Json => {
                writeln!(out, "{}", json!({ "groups": groups, "correlations": correlations }))?
            }
            Format::Text => {
                writeln!(out, "{:26} negations  words right %  exact %", "")?;
                for group in groups {
                    writeln!(
                        out,
                        "{:26} {:9} {:14.2} {:8.2}",
                        group.name, group.count, group.word_accuracy, group.exact
                    )?;
                }
                writeln!(out, "\n{:26} {:>9} {:>14}", "words right, against", "r", "p")?;
                for correlation in correlations {
                    writeln!(
                        out,
                        "{:26} {:9.3} {:14.3}",
                        correlation.name, correlation.r, correlation.p
                    )?;
                }
            }
        }
        Ok(())
    }
}
