//! The regressor that scores interpretations, and Table 5 of Blanco and Sarabi (2016).

mod examples;
mod report;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use negscope_core::build::{ModelDraft, SvrDraft};
use negscope_core::interpret::Group;
use negscope_core::{Key, Workspace};
use negscope_corpus::analysis::pearson;
use serde::Deserialize;

use super::{Run, with_workspace};
use crate::learn::svr::{Distances, Fit, Settings};
use examples::{Part, Scored};

const FOLDS: usize = 10;
/// Every two examples have a distance in memory.
const MAX_EXAMPLES: usize = 30_000;

/// The rows of Table 5, and then all features.
const ABLATION: [(&str, &[Group]); 6] = {
    use Group::*;
    [
        ("sem_role_label", &[RoleLabel]),
        ("verb", &[Verb]),
        ("verb + sem_role", &[Verb, RoleLabel, Role]),
        ("… + verb-sem_role", &[Verb, RoleLabel, Role, VerbAndRole]),
        ("… + verbarg-struct", &[Verb, RoleLabel, Role, VerbAndRole, Structure]),
        ("… + context", &[Verb, RoleLabel, Role, VerbAndRole, Structure, Context]),
    ]
};

/// The `[scores]` table of a recipe.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScoresRecipe {
    /// The sentences, in PropBank's CoNLL columns.
    corpus: Vec<PathBuf>,
    /// The scores, in stand-off form.
    scores: PathBuf,
    /// The values to choose C and gamma from.
    c: Vec<f64>,
    gamma: Vec<f64>,
    epsilon: f64,
    prior: Option<Prior>,
}

/// Other judges' mean score for each role, which the final fit leans toward.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Prior {
    /// A CSV file with the columns `role_label` and `mean`.
    file: PathBuf,
    /// The share of the way from the examples' mean for a role to the file's.
    weight: f64,
}

/// The examples with some of their features.
struct Problem<'a> {
    examples: &'a [Scored<'a>],
    features: Vec<Vec<Key>>,
    distances: Distances,
    targets: Vec<f64>,
}

impl<'a> Problem<'a> {
    fn new(examples: &'a [Scored<'a>], groups: &[Group]) -> Self {
        let chosen = |example: &Scored| {
            let mut keys: Vec<Key> = example
                .features
                .iter()
                .filter(|(group, _)| groups.contains(group))
                .map(|&(_, key)| key)
                .collect();
            keys.sort_unstable();
            keys
        };
        let features: Vec<_> = examples.iter().map(chosen).collect();
        Self {
            examples,
            distances: Distances::new(&features),
            features,
            targets: examples.iter().map(|example| example.score).collect(),
        }
    }

    fn part(&self, part: Part) -> Vec<usize> {
        (0..self.examples.len()).filter(|&at| self.examples[at].part == part).collect()
    }

    /// Each of `tested` with its target and the prediction of a fit to `trained`.
    fn predictions(
        &self,
        trained: &[usize],
        tested: &[usize],
        settings: Settings,
    ) -> Vec<[f64; 2]> {
        let fit = Fit::new(&self.distances, &self.targets, trained, settings);
        tested.iter().map(|&at| [self.targets[at], fit.predict(&self.distances, at)]).collect()
    }

    /// No sentence is on both sides of a fold.
    fn cross_validate(&self, settings: Settings) -> Vec<[f64; 2]> {
        let fold = |fold| {
            let (tested, trained): (Vec<_>, Vec<_>) = self
                .part(Part::Train)
                .into_iter()
                .partition(|&at| self.examples[at].sentence_number % FOLDS == fold);
            self.predictions(&trained, &tested, settings)
        };
        (0..FOLDS).flat_map(fold).collect()
    }
}

impl ScoresRecipe {
    pub fn train(
        &self,
        run: &Run,
        draft: &ModelDraft,
        workspace: &mut Workspace,
    ) -> Result<SvrDraft> {
        let corpus = run.places.propbank(&self.corpus)?;
        let examples = examples::read(&run.places.resolve(&self.scores)?, &corpus, workspace)?;
        ensure!(examples.len() <= MAX_EXAMPLES, "there are more than {MAX_EXAMPLES} scores");
        ensure!(
            examples.iter().filter(|example| example.part == Part::Train).count() >= FOLDS,
            "there are too few scores to train on"
        );
        let is_positive = |values: &[f64]| {
            !values.is_empty() && values.iter().all(|value| (1e-6..=1e4).contains(value))
        };
        ensure!(
            is_positive(&self.c) && is_positive(&self.gamma) && self.epsilon >= 0.0,
            "c and gamma each need values from 0.000001 to 10000"
        );

        println!(
            "| Features | C | gamma | Pearson, cross-validated | Pearson, held out |\n|---|---|---|---|---|"
        );
        let [.., (mut problem, settings)] = ABLATION.map(|(name, groups)| {
            let problem = Problem::new(&examples, groups);
            let (settings, folds) = self.choose(&problem);
            let held_out = problem.predictions(
                &problem.part(Part::Train),
                &problem.part(Part::Test),
                settings,
            );
            println!(
                "| {name} | {} | {} | {:.3} | {:.3} |",
                settings.c,
                settings.gamma,
                pearson(&folds),
                pearson(&held_out)
            );
            (problem, settings)
        });
        if let Some(Prior { file, weight }) = &self.prior {
            let means = examples::role_means(&run.places.resolve(file)?)?;
            for (target, example) in problem.targets.iter_mut().zip(&examples) {
                let own = examples::mean_of_role(&examples, example.role);
                *target += weight * means.get(example.role.as_str()).map_or(0.0, |mean| mean - own);
            }
        }
        let fit =
            Fit::new(&problem.distances, &problem.targets, &problem.part(Part::Train), settings);
        let vectors = fit
            .vectors
            .iter()
            .map(|&(at, coefficient)| (coefficient as f32, problem.features[at].clone()));
        let svr = SvrDraft {
            gamma: settings.gamma as f32,
            intercept: fit.intercept as f32,
            vectors: vectors.collect(),
        };
        with_workspace(&ModelDraft { scores: Some(svr.clone()), ..draft.clone() }, |workspace| {
            report::print_held_out(&examples, workspace)?;
            report::export(&run.places.runs.join("scores.json"), &problem, settings, workspace)
        })?;
        Ok(svr)
    }

    /// The settings with the least squared error, and their cross-validated predictions.
    fn choose(&self, problem: &Problem) -> (Settings, Vec<[f64; 2]>) {
        let error = |pairs: &[[f64; 2]]| {
            pairs.iter().map(|[wanted, found]| (wanted - found).powi(2)).sum::<f64>()
        };
        let grid = self.c.iter().flat_map(|&c| {
            self.gamma.iter().map(move |&gamma| Settings { c, gamma, epsilon: self.epsilon })
        });
        let tried = grid.map(|settings| (settings, problem.cross_validate(settings)));
        tried
            .min_by(|a, b| error(&a.1).total_cmp(&error(&b.1)))
            .expect("the grid was checked to have values")
    }
}
