//! Every kernel that this CPU can run matches the plain one, bit for bit.

use fastrand::Rng;
use negscope_core::build::{LayerShape, ModelDraft};
use negscope_core::{Kernel, Model, Workspace};

fn assert_kernels_agree(model: &Model, rows: &[u32], lengths: &[usize]) {
    let bits = |kernel| -> Vec<u32> {
        let mut memory = vec![0xA5; model.workspace_size()];
        let mut workspace = Workspace::new(model, &mut memory).unwrap();
        workspace.set_kernel(kernel);
        workspace
            .scope_logits(rows, lengths)
            .unwrap()
            .iter()
            .flatten()
            .map(|logit| logit.to_bits())
            .collect()
    };
    let expected = bits(Kernel::PLAIN);
    assert!(!expected.is_empty());
    for kernel in Kernel::available() {
        assert_eq!(bits(kernel), expected, "{}", kernel.name());
    }
}

#[test]
fn on_awkward_sizes() {
    let mut rng = Rng::with_seed(1);
    for (width, units) in [(1, 1), (3, 15), (4, 16), (5, 17), (31, 63), (50, 65), (67, 100)] {
        let (window, lstm) =
            (LayerShape::Window { left: 2, right: 1, units }, LayerShape::BiLstm { units });
        for layers in [&[][..], &[window], &[lstm], &[window, lstm, window]] {
            let bytes =
                ModelDraft::with_random_scopes(20, width, layers, || rng.f32()).to_bytes().unwrap();
            let model = Model::load(&bytes).unwrap();
            for tokens in [1, 2, 3, 7, 24, 25, 53] {
                assert_kernels_agree(
                    &model,
                    &(0..tokens).map(|_| rng.u32(..20)).collect::<Vec<_>>(),
                    &[tokens],
                );
            }
            if !layers.contains(&window) {
                let rows: Vec<u32> = (0..100).map(|_| rng.u32(..20)).collect();
                assert_kernels_agree(&model, &rows, &[1, 30, 0, 2, 9, 9, 26, 3]);
            }
        }
    }
}

/// The largest weights times the largest activations, where a 16-bit sum could saturate.
#[test]
fn on_extreme_values() {
    for extreme in [0.0, 1.0] {
        let bytes = ModelDraft::with_random_scopes(2, 300, &[], || extreme).to_bytes().unwrap();
        assert_kernels_agree(&Model::load(&bytes).unwrap(), &[0, 1, 1, 0, 1], &[5]);
    }
}

#[test]
fn on_the_built_in_model() {
    assert_kernels_agree(
        &Model::load(negscope_models::EN).unwrap(),
        &(0..240).map(|row| row % 13).collect::<Vec<_>>(),
        &[20, 5, 8, 3, 12],
    );
}

/// Under an emulator, CI says which kernels it means to test.
#[test]
fn the_expected_kernels_are_there() {
    let names: Vec<&str> = Kernel::available().map(Kernel::name).collect();
    let expected = std::env::var("EXPECTED_KERNELS").unwrap_or("plain".to_owned());
    assert!(names.join(" ").ends_with(&expected), "{names:?}");
}
