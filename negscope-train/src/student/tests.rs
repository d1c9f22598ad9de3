use candle_core::{Device, Tensor, Var};
use fastrand::Rng;
use negscope_core::build::{LayerShape, ModelDraft, TaggerDraft};
use negscope_core::{Feature, Sentence, Span};

use super::lstm::{self, Steps};
use super::{Course, Example, Loss, Network, NetworkRecipe};
use crate::stages::with_workspace;

/// The most that a logit of core may differ from candle's, for logits of about ±1.
const QUANTIZATION_BOUND: f32 = 0.05;

const PAPER_WINDOW: LayerShape = LayerShape::Window { left: 9, right: 15, units: 200 };
const PAPER_BILSTM: LayerShape = LayerShape::BiLstm { units: 200 };

fn random_model(width: usize, layers: &[LayerShape]) -> (ModelDraft, TaggerDraft) {
    let mut rng = Rng::with_seed(1);
    let model = ModelDraft::with_random_scopes(50, width, layers, || rng.f32());
    let tagger = model.scopes.clone().unwrap().tagger;
    (model, tagger)
}

fn values(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

fn largest_gap(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn core_agrees_with_candle() {
    let stacked =
        [LayerShape::BiLstm { units: 17 }, LayerShape::Window { left: 1, right: 2, units: 33 }];
    for layers in [&[PAPER_WINDOW][..], &[PAPER_BILSTM], &stacked] {
        let (model, tagger) = random_model(150, layers);
        let sentences: Vec<Vec<u32>> =
            [40, 1, 7].map(|length| (0..length).map(|at| at * 7 % 50).collect()).into();
        let floats = values(
            &Network::new(tagger, &[1.0], &Device::Cpu)
                .unwrap()
                .forward(&sentences, 0.0, None)
                .unwrap(),
        );
        let mut quantized = Vec::new();
        for rows in &sentences {
            quantized.extend(
                with_workspace(&model, |workspace| {
                    Ok(workspace
                        .scope_logits(rows, &[rows.len()])?
                        .iter()
                        .flatten()
                        .copied()
                        .collect::<Vec<_>>())
                })
                .unwrap(),
            );
        }
        let (gap, size) =
            (largest_gap(&floats, &quantized), largest_gap(&floats, &vec![0.0; floats.len()]));
        assert!(
            gap <= QUANTIZATION_BOUND && size > 5.0 * QUANTIZATION_BOUND,
            "{layers:?}: {gap} in {size}"
        );
    }
}

#[test]
fn weights_come_back_as_they_went_in() {
    let (_, tagger) = random_model(
        5,
        &[LayerShape::BiLstm { units: 3 }, LayerShape::Window { left: 1, right: 0, units: 1 }],
    );
    assert_eq!(
        Network::new(tagger.clone(), &[1.0], &Device::Cpu).unwrap().draft().unwrap(),
        tagger
    );
}

#[test]
fn the_fused_lstm_has_the_graphs_outputs_and_gradients() {
    let mut rng = Rng::with_seed(2);
    let mut random = |shape: &[usize]| {
        Var::from_vec(
            (0..shape.iter().product()).map(|_| 2.0 * rng.f32() - 1.0).collect(),
            shape,
            &Device::Cpu,
        )
        .unwrap()
    };
    let (inputs, recurrent, bias, weights) =
        (random(&[9, 12]), random(&[3, 12]), random(&[12]), random(&[9, 3]));
    for backward in [false, true] {
        let steps = || Steps::new(&[2, 6, 1], backward);
        let [fused, graph] = [
            lstm::run(&inputs, &recurrent, &bias, steps()),
            lstm::run_as_graph(&inputs, &recurrent, &bias, &steps()),
        ]
        .map(|outputs| {
            let outputs = outputs.unwrap();
            let gradients =
                (&outputs * weights.as_tensor()).unwrap().sum_all().unwrap().backward().unwrap();
            [
                values(&outputs),
                [&inputs, &recurrent, &bias]
                    .map(|var| values(gradients.get(var).unwrap()))
                    .concat(),
            ]
            .concat()
        });
        assert!(largest_gap(&fused, &graph) < 1e-3);
    }
}

#[test]
fn a_stopped_run_resumes_to_the_same_weights() {
    let recipe: NetworkRecipe =
        toml::from_str("dropout = 0.2\nschedule = { epochs = 4, patience = 0, batch = 2 }")
            .unwrap();
    let example = |length: usize| {
        let spans: Vec<Span> = (0..length).map(|at| Span::new(at, at + 1)).collect();
        let mut example = Example::new(
            "abcde",
            &Sentence::new("abcde", &spans).unwrap().tokens().collect::<Vec<_>>(),
            &[Feature::Word],
            3,
        );
        example.set(0, 0, 1.0, 1.0);
        example
    };
    let examples: Vec<Example> = (1..6).map(example).collect();
    let start = random_model(4, &[LayerShape::BiLstm { units: 3 }]).1;
    let teach = |runs: &std::path::Path, epochs_until_stop: usize| {
        let epochs = std::cell::Cell::new(0);
        let dev_score = |_: &Network| {
            anyhow::ensure!(epochs.replace(epochs.get() + 1) < epochs_until_stop, "stopped");
            Ok(0.0)
        };
        let course = Course {
            name: "test",
            recipe: &recipe,
            loss: Loss::Independent,
            examples: &examples,
            dev_score: &dev_score,
        };
        course.teach(start.clone(), 7, runs, &Device::Cpu).and_then(|network| network.draft()).ok()
    };
    let (unbroken, broken) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let expected = teach(unbroken.path(), 4).unwrap();
    assert_ne!(expected, start);
    assert_eq!(teach(broken.path(), 2), None);
    assert_eq!(teach(broken.path(), 2), Some(expected));
}
