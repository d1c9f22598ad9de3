//! Rule files of all three formats, compiled and then run on their own words.
#![no_main]

use negscope_core::Model;
use negscope_core::build::ModelDraft;
use negscope_fuzz::{SMALL_MODEL, exercise, with_workspace};

libfuzzer_sys::fuzz_target!(|file: &str| {
    let ModelDraft { text, clinical, .. } = ModelDraft::from(&Model::load(SMALL_MODEL).unwrap());
    let mut draft = ModelDraft { text, clinical, ..ModelDraft::default() };
    if negscope_rules::add(&mut draft, file).is_ok() {
        let bytes = draft.to_bytes().expect("rules that were accepted can be written");
        with_workspace(&Model::load(&bytes).unwrap(), |workspace| exercise(workspace, file));
    }
});
