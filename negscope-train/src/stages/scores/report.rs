//! The exported regressor on the held-out scores, run through core.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use negscope_core::interpret::Parse;
use negscope_core::{Key, Options, Workspace};
use negscope_corpus::analysis::pearson;
use negscope_corpus::{Reading, Task, propbank};
use serde_json::json;

use super::Problem;
use super::examples::{Part, Scored, mean_of_role};
use crate::files;
use crate::learn::svr::Settings;

pub fn print_held_out(examples: &[Scored], workspace: &mut Workspace) -> Result<()> {
    println!(
        "\n| Input | Held-out interpretations | Pearson | Mean per role, on the same |\n|---|---|---|---|"
    );
    for (name, read) in [
        ("Tags, roles and tree", with_tree as Reader),
        ("Tags and roles", without_tree),
        ("Raw text", from_text),
    ] {
        let (mut ours, mut baseline) = (Vec::new(), Vec::new());
        for example in examples.iter().filter(|example| example.part == Part::Test) {
            let interpretations =
                read(example, workspace)?.map_or(Vec::new(), |reading| reading.interpretations);
            if let Some(found) = interpretations
                .iter()
                .find(|found| found.role == example.role.as_str() && found.span == example.span)
            {
                ours.push([example.score, found.score.into()]);
                baseline.push([example.score, mean_of_role(examples, example.role)]);
            }
        }
        println!("| {name} | {} | {:.3} | {:.3} |", ours.len(), pearson(&ours), pearson(&baseline));
    }
    Ok(())
}

type Reader = fn(&Scored, &mut Workspace) -> Result<Option<Reading>>;

fn from_parse(text: &str, parse: Parse, workspace: &mut Workspace) -> Result<Option<Reading>> {
    Ok(Reading::collect(|buffer| workspace.interpret(text, parse, buffer).map(Some))?)
}

fn with_tree(example: &Scored, workspace: &mut Workspace) -> Result<Option<Reading>> {
    from_parse(&example.sentence.text, example.parse, workspace)
}

fn without_tree(example: &Scored, workspace: &mut Workspace) -> Result<Option<Reading>> {
    from_parse(&example.sentence.text, Parse { phrases: &[], ..example.parse }, workspace)
}

fn from_text(example: &Scored, workspace: &mut Workspace) -> Result<Option<Reading>> {
    let task = Task { interpret: true, ..Task::default() };
    let negations = task
        .collect(workspace.tag(&example.sentence.text, Options::default().with_cues_only(true))?)?;
    let verb = propbank::role(example.parse.roles, "V");
    Ok(negations
        .into_iter()
        .filter_map(|negation| negation.reading)
        .find(|reading| Some(reading.verb) == verb))
}

/// Writes the problem with core's predictions and their time, for `scripts/compare_svr.py`.
pub fn export(
    path: &Path,
    problem: &Problem,
    settings: Settings,
    workspace: &mut Workspace,
) -> Result<()> {
    let started = Instant::now();
    let predictions: Vec<f32> = problem
        .features
        .iter()
        .map(|features| workspace.regress(features.iter().copied()))
        .collect::<Result<_, _>>()?;
    let seconds = started.elapsed().as_secs_f64();
    let number = |&key: &Key| u64::from_le_bytes(key.into());
    let features: Vec<Vec<u64>> =
        problem.features.iter().map(|keys| keys.iter().map(number).collect()).collect();
    let export = json!({
        "settings": settings, "features": features, "targets": problem.targets,
        "train": problem.part(Part::Train), "predictions": predictions, "seconds": seconds,
    });
    files::write(path, export.to_string().as_bytes())
}
