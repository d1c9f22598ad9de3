//! Criterion benchmarks of networks and whole tasks. Each checks its answer before it is timed.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use negscope_core::build::{LayerShape, ModelDraft};
use negscope_core::{Kernel, Model, Options, Workspace};

/// The paper's two networks, on one sentence of 20 tokens, with every kernel.
fn networks(criterion: &mut Criterion) {
    let mut rng = fastrand::Rng::with_seed(1);
    let rows: Vec<u32> = (0..20).map(|_| rng.u32(..5000)).collect();
    let shapes = [
        ("bilstm 150x200", LayerShape::BiLstm { units: 200 }),
        ("window 150x200", LayerShape::Window { left: 9, right: 15, units: 200 }),
    ];
    for (name, shape) in shapes {
        let bytes =
            ModelDraft::with_random_scopes(5000, 150, &[shape], || rng.f32()).to_bytes().unwrap();
        let model = Model::load(&bytes).unwrap();
        let mut memory = vec![0; model.workspace_size()];
        let mut workspace = Workspace::new(&model, &mut memory).unwrap();
        let mut sum_of_logits = |kernel| {
            workspace.set_kernel(kernel);
            workspace.scope_logits(black_box(&rows)).unwrap().iter().flatten().sum::<f32>()
        };
        let expected = sum_of_logits(Kernel::PLAIN);
        let mut group = criterion.benchmark_group(name);
        for kernel in Kernel::available() {
            assert_eq!(sum_of_logits(kernel), expected);
            group.bench_function(kernel.name(), |bencher| bencher.iter(|| sum_of_logits(kernel)));
        }
    }
}

fn tagging(criterion: &mut Criterion) {
    criterion.bench_function("load en", |bencher| {
        bencher.iter(|| Model::load(black_box(negscope_models::EN)).unwrap())
    });
    let model = Model::load(negscope_models::EN).unwrap();
    let mut memory = vec![0; model.workspace_size()];
    let mut workspace = Workspace::new(&model, &mut memory).unwrap();
    let mut count = |text: &str| {
        let mut negations = workspace.tag(black_box(text), Options::default()).unwrap();
        std::iter::from_fn(|| negations.next().map(drop)).count()
    };
    let mut group = criterion.benchmark_group("tag");
    for (name, text, expected) in [
        ("sentence", "He was not driving the car and she left to go home.".to_owned(), 1),
        ("story", include_str!("../story.txt").to_owned(), 20),
        (
            "no cue",
            "The ferry sailed on Tuesday, and everybody at the quay could say why.\n".repeat(100),
            0,
        ),
    ] {
        assert_eq!(count(&text), expected);
        group
            .throughput(Throughput::Bytes(text.len() as u64))
            .bench_function(name, |bencher| bencher.iter(|| count(&text)));
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    networks(&mut criterion);
    tagging(&mut criterion);
    criterion.final_summary();
}
