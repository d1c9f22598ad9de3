//! Model files, with the checksum made right so that the checks behind it are reached.
#![no_main]

use negscope_core::Model;
use negscope_core::build::ModelDraft;
use negscope_fuzz::{exercise, with_workspace};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut file = file.to_vec();
    if file.len() >= 24 {
        let (size, checksum) = (file.len() as u32, twox_hash::XxHash64::oneshot(0, &file[24..]));
        file[12..16].copy_from_slice(&size.to_le_bytes());
        file[16..24].copy_from_slice(&checksum.to_le_bytes());
    }
    if let Ok(model) = Model::load(&file) {
        let text = "He didn’t go, e.g. neither unfair nor énless?\tIt cannot be, flu is likely.";
        with_workspace(&model, |workspace| exercise(workspace, text));
        ModelDraft::from(&model).to_bytes().ok();
    }
});
