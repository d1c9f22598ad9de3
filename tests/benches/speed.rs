//! Criterion benchmarks of kernels, networks and whole tasks. Each checks its answer before it is timed.

use std::fmt::Debug;
use std::hint::black_box;

use criterion::Criterion;
use negscope_core::build::{LayerShape, ModelDraft};
use negscope_core::clinical::{CheckOptions, Finding};
use negscope_core::{Kernel, Model, Options, Span, Workspace};

const STORY: &str = include_str!("../story.txt");
const SENTENCE: &str = "He was not driving the car and she left to go home.";

fn with_workspace(file: &[u8], work: impl FnOnce(&mut Workspace)) {
    // A file on a cache line is read fastest, as the built-in ones are.
    let mut bytes = vec![0; file.len() + 64];
    let start = bytes.as_ptr().align_offset(64);
    bytes[start..][..file.len()].copy_from_slice(file);
    let model = Model::load(&bytes[start..]).unwrap();
    work(&mut Workspace::new(&model, &mut vec![0; model.workspace_size()]).unwrap());
}

fn time<T: PartialEq + Debug>(
    criterion: &mut Criterion,
    name: &str,
    expected: T,
    mut work: impl FnMut() -> T,
) {
    assert_eq!(work(), expected, "{name}");
    criterion.bench_function(name, |bencher| bencher.iter(&mut work));
}

/// One matrix product, and the paper's two networks, on 20 tokens with every kernel.
fn networks(criterion: &mut Criterion) {
    let mut rng = fastrand::Rng::with_seed(1);
    let rows: Vec<u32> = (0..20).map(|_| rng.u32(..5000)).collect();
    for (name, width, shape) in [
        ("product 320x800", 320, LayerShape::Window { left: 0, right: 0, units: 800 }),
        ("bilstm 150x200", 150, LayerShape::BiLstm { units: 200 }),
        ("feed-forward 150x200", 150, LayerShape::Window { left: 9, right: 15, units: 200 }),
    ] {
        let file =
            ModelDraft::with_random_scopes(5000, width, &[shape], || rng.f32()).to_bytes().unwrap();
        with_workspace(&file, |workspace| {
            let mut sum_of_logits = |kernel| {
                workspace.set_kernel(kernel);
                workspace
                    .scope_logits(black_box(&rows), &[rows.len()])
                    .unwrap()
                    .iter()
                    .flatten()
                    .sum::<f32>()
            };
            let expected = sum_of_logits(Kernel::PLAIN);
            for kernel in Kernel::available() {
                time(criterion, &format!("{name}/{}", kernel.name()), expected, || {
                    sum_of_logits(kernel)
                });
            }
            if let LayerShape::BiLstm { .. } = shape {
                let batch = rows.repeat(16);
                workspace.set_kernel(Kernel::fastest());
                time(criterion, &format!("{name}/16 sentences"), expected, || {
                    let logits = workspace.scope_logits(black_box(&batch), &[20; 16]).unwrap();
                    logits.of(300..320).iter().flatten().sum::<f32>()
                });
            }
        });
    }
}

fn english(criterion: &mut Criterion, workspace: &mut Workspace) {
    let no_cue =
        "The ferry sailed on Tuesday, and everybody at the quay could say why.\n".repeat(100);
    for (name, text, expected) in
        [("sentence", SENTENCE, 1), ("story", STORY, 21), ("no cue", &no_cue, 0)]
    {
        time(criterion, &format!("tag/{name}"), expected, || {
            let mut negations = workspace.tag(black_box(text), Options::default()).unwrap();
            std::iter::from_fn(|| negations.next().map(drop)).count()
        });
    }
    time(criterion, "interpret/one verb", 3, || {
        let mut negations = workspace.tag(black_box(SENTENCE), Options::default()).unwrap();
        negations.next();
        negations.interpret(&mut [0; 1024]).unwrap().unwrap().interpretations.len()
    });

    // A hundred hypotheses that share most words. A quarter lose the negation, and a quarter reword it.
    let reference =
        "The committee did not approve the plan that the mayor had proposed in the spring.";
    let verbs = ["did not approve", "didn't approve", "approved", "would not accept"];
    let list: Vec<String> = (0..100)
        .map(|at| {
            format!(
                "The committee {} plan {at}, which the mayor proposed in spring.",
                verbs[at % 4]
            )
        })
        .collect();
    let mut errors = |lists: std::slice::Chunks<String>| -> usize {
        let in_list = |list: &[String]| {
            let mut reference = workspace.reference(black_box(reference)).unwrap();
            list.iter()
                .filter(|hypothesis| reference.compare(hypothesis).unwrap().is_error())
                .count()
        };
        lists.map(in_list).sum()
    };
    time(criterion, "compare/100-best list", 25, || errors(list.chunks(100)));
    time(criterion, "compare/100 separate calls", 25, || errors(list.chunks(1)));
}

fn clinical(criterion: &mut Criterion, workspace: &mut Workspace) {
    time(criterion, "check/record", [false, false, true], || {
        let mut findings =
            [(7, 12), (16, 22), (36, 41)].map(|(start, end)| Finding::new(Span::new(start, end)));
        workspace
            .check(
                black_box("Denies fever or chills, but reports cough."),
                CheckOptions::default(),
                &mut findings,
            )
            .unwrap();
        findings.map(|finding| finding.present)
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    networks(&mut criterion);
    for (name, file) in negscope_models::ALL {
        time(&mut criterion, &format!("load/{name}"), true, || {
            Model::load(black_box(file)).is_ok()
        });
    }
    with_workspace(negscope_models::EN, |workspace| english(&mut criterion, workspace));
    with_workspace(negscope_models::EN_CLINICAL, |workspace| clinical(&mut criterion, workspace));
    criterion.final_summary();
}
