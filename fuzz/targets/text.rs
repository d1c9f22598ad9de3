//! Any text, through every stage of the English models.
#![no_main]

use std::sync::LazyLock;

use negscope_core::build::ModelDraft;
use negscope_core::{CueClass, Model, Options, Sentence};
use negscope_corpus::Task;
use negscope_fuzz::{SMALL_MODEL, exercise, with_workspace};

/// The real word lists, rules and tagger, with networks small enough to run often.
static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let [en, clinical, small] = [negscope_models::EN, negscope_models::EN_CLINICAL, SMALL_MODEL]
        .map(|bytes| ModelDraft::from(&Model::load(bytes).unwrap()));
    let mut draft = ModelDraft {
        text: en.text,
        lexicon: en.lexicon,
        dictionary: en.dictionary,
        clinical: clinical.clinical,
        scopes: clinical.scopes,
        tags: en.tags,
        ..small
    };
    // A short reach makes short inputs overflow a segment.
    draft.text.reach = 16;
    Model::load(draft.to_bytes().unwrap().leak()).unwrap()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    with_workspace(&MODEL, |workspace| {
        let cues: Vec<_> =
            exercise(workspace, text).into_iter().map(|negation| negation.cue).collect();
        let sentences = negscope_corpus::sentences(text, MODEL.text_rules());
        if sentences.iter().all(|tokens| tokens.len() <= 64) {
            let options = Options::default().with_classes(CueClass::ALL).with_cues_only(true);
            let mut tag = |tokens| {
                Task::default()
                    .collect(
                        workspace
                            .tag_sentence(Sentence::new(text, tokens).unwrap(), options)
                            .unwrap(),
                    )
                    .unwrap()
            };
            let by_sentence: Vec<_> = sentences
                .iter()
                .flat_map(|tokens| tag(tokens))
                .map(|negation| negation.cue)
                .collect();
            assert_eq!(cues, by_sentence, "skimming changes no cue");
        }
    });
});
