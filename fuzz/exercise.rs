//! What the fuzz targets share: every call on one text, with the checks that must always hold.

use negscope_core::clinical::{CheckOptions, Finding};
use negscope_core::compare::Tally;
use negscope_core::{CueClass, Model, Options, Sentence, Span, Unit, Workspace};
use negscope_corpus::{Negation, Task};

/// It has every stage, and is small enough to fuzz quickly.
pub const SMALL_MODEL: &[u8] = include_bytes!("../tests/version-1/model.nsm");

pub fn with_workspace<T>(model: &Model, work: impl FnOnce(&mut Workspace) -> T) -> T {
    work(&mut Workspace::new(model, &mut vec![0; model.workspace_size()]).unwrap())
}

/// Runs whichever stages the model has, and returns its negations.
pub fn exercise(workspace: &mut Workspace, text: &str) -> Vec<Negation> {
    let task = Task { interpret: true, ..Task::default() };
    let options = Options::default().with_classes(CueClass::ALL);
    let mut tag =
        |task: Task| workspace.tag(text, options).and_then(|negations| task.collect(negations));
    let negations = tag(task).or_else(|_| tag(Task::default())).unwrap_or_default();
    for negation in &negations {
        for spans in [&negation.cue, &negation.scope, &negation.event] {
            Sentence::new(text, spans).expect("spans are in order, in range and on characters");
        }
        assert!((0.0..=1.0).contains(&negation.confidence.unwrap()));
        for found in negation.reading.iter().flat_map(|reading| &reading.interpretations) {
            assert!(text.get(found.span.range()).is_some() && !found.text.is_empty());
            assert!((0.0..=5.0).contains(&found.score));
        }
    }

    let length = text.chars().count();
    let targets = (0..length)
        .rev()
        .step_by(7)
        .map(|start| Span::new(start, length.min(start + 1 + start % 9)));
    let mut findings: Vec<Finding> = targets.map(Finding::new).collect();
    let (first, second) = text.split_once('\t').unwrap_or((text, ""));
    if workspace
        .check(
            text,
            CheckOptions::default().with_unit(Unit::Chars).with_section(second),
            &mut findings,
        )
        .is_ok()
    {
        assert!(findings.iter().all(|finding| finding.cue.end <= length));
    }

    workspace.features(first, Tally::default()).ok();
    if let Ok(mut reference) = workspace.reference(first)
        && let Ok(comparison) = reference.compare(second)
    {
        assert!((0.0..=1.0).contains(&comparison.mismatch()));
        for difference in comparison.differences() {
            for (place, text) in [(difference.reference, first), (difference.hypothesis, second)] {
                let mut spans = place
                    .into_iter()
                    .flat_map(|place| place.negated.into_iter().chain([place.cue]));
                assert!(spans.all(|span| text.get(span.range()).is_some()));
            }
        }
    }
    negations
}
