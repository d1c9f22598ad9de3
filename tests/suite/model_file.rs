//! The model file: what is refused, and that whatever loads is safe to run.

use fastrand::Rng;
use negscope_core::build::ModelDraft;
use negscope_core::clinical::Finding;
use negscope_core::{CueClass, Error, Model, Options, Span, Workspace};
use negscope_corpus::{Negation, Passage, Task};
use serde_json::Value;

use crate::support::{EN, STORY, negscope, tag, with_workspace, words};

/// A small model with every section, written in format version 1. It must open in every release.
const VERSION_1: &[u8] = include_bytes!("../version-1/model.nsm");

fn tag_story(model: &Model) -> Vec<Negation> {
    let passage = Passage { text: STORY.to_owned(), ..Passage::default() };
    with_workspace(model, |workspace| Task::default().predict(workspace, &passage).unwrap())
}

/// Makes the header's length and checksum right again.
fn reseal(file: &mut [u8]) {
    let (size, checksum) = (file.len() as u32, twox_hash::XxHash64::oneshot(0, &file[24..]));
    file[12..16].copy_from_slice(&size.to_le_bytes());
    file[16..24].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn a_version_1_file_gives_its_answers() {
    for (call, answers) in [
        ("interpret tests/story.txt", include_str!("../version-1/story.jsonl")),
        (
            "check --input jsonl tests/version-1/records.jsonl",
            include_str!("../version-1/check.jsonl"),
        ),
        ("compare tests/version-1/records.jsonl", include_str!("../version-1/compare.jsonl")),
    ] {
        // A later release may say more, and may word its interpretations better.
        let found = negscope(&format!("{call} --model tests/version-1/model.nsm"), "").out;
        assert_eq!(found.lines().count(), answers.lines().count(), "{call}");
        for (found, expected) in found.lines().zip(answers.lines()) {
            let [found, expected] =
                [found, expected].map(|line| serde_json::from_str(line).unwrap());
            assert!(includes(&found, &expected), "{call}: {found} lacks some of {expected}");
        }
    }
}

fn includes(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (_, Value::Object(fields)) => {
            fields.iter().all(|(name, value)| name == "text" || includes(&found[name], value))
        }
        (Value::Array(found), Value::Array(items)) => {
            found.len() == items.len() && found.iter().zip(items).all(|(a, b)| includes(a, b))
        }
        _ => found == expected,
    }
}

#[test]
fn each_fault_has_its_own_error() {
    let changed = |change: fn(&mut Vec<u8>)| {
        let mut file = VERSION_1.to_vec();
        change(&mut file);
        Model::load(&file).err()
    };
    assert_eq!(changed(|file| file.clear()), Some(Error::NotAModel));
    assert_eq!(changed(|file| file[1] = b'X'), Some(Error::NotAModel));
    assert_eq!(changed(|file| file.truncate(10)), Some(Error::TruncatedModel));
    assert_eq!(changed(|file| file.truncate(5000)), Some(Error::TruncatedModel));
    assert_eq!(changed(|file| file[5000] ^= 1), Some(Error::DamagedModel));
    assert_eq!(changed(|file| file[8] = 200), Some(Error::NewerModel));
    assert_eq!(changed(|file| file.extend([0xFF; 100])), None, "a flash page's padding");
    let unknown_section = |file: &mut Vec<u8>| {
        file.push(100);
        reseal(file);
    };
    assert_eq!(changed(unknown_section), Some(Error::NewerModel));
    let no_reach = |file: &mut Vec<u8>| {
        file[25] = 0;
        reseal(file);
    };
    assert_eq!(changed(no_reach), Some(Error::InvalidModel("reach")));
}

#[test]
fn a_corrupt_file_with_a_good_checksum_is_refused_or_safe() {
    let mut rng = Rng::with_seed(4);
    let (mut refused, mut ran) = (0, 0);
    for at in 24..VERSION_1.len() {
        let mut file = VERSION_1.to_vec();
        file[at] = if rng.bool() { rng.u8(..) } else { file[at].wrapping_add(1) };
        reseal(&mut file);
        let Ok(model) = Model::load(&file) else {
            refused += 1;
            continue;
        };
        let mut memory = vec![0; model.workspace_size()];
        let mut workspace = Workspace::new(&model, &mut memory).unwrap();
        let text = "It’s neither unfair nor no longer énless, isn't it?";
        let mut negations =
            workspace.tag(text, Options::default().with_classes(CueClass::ALL)).unwrap();
        while let Some(negation) = negations.next() {
            assert!(
                !words(text, negation.cue).is_empty() && negation.confidence.is_finite(),
                "byte {at}"
            );
            negations.interpret(&mut [0; 512]).ok();
        }
        workspace.check(text, Default::default(), &mut [Finding::new(Span::new(15, 21))]).ok();
        workspace
            .reference(text)
            .and_then(|mut reference| reference.compare("It never went easy.").map(drop))
            .ok();
        ran += 1;
    }
    assert!(refused > 100 && ran > 100, "{refused} refused and {ran} ran");
}

#[test]
fn a_file_works_at_any_address() {
    let shifted = [&[0], negscope_models::EN].concat();
    assert_eq!(tag_story(&Model::load(&shifted[1..]).unwrap()), tag(STORY));
}

#[test]
fn a_model_survives_the_trip_through_floats() {
    let bytes = ModelDraft::from(&*EN).to_bytes().unwrap();
    assert_eq!(bytes.len(), negscope_models::EN.len());
    let spans = |negations: Vec<Negation>| -> Vec<_> {
        negations.into_iter().map(|n| (n.cue, n.scope, n.event)).collect()
    };
    assert_eq!(spans(tag_story(&Model::load(&bytes).unwrap())), spans(tag(STORY)));
}

#[test]
fn a_missing_stage_is_an_error_and_not_an_empty_answer() {
    let bytes = ModelDraft { scopes: None, ..ModelDraft::from(&*EN) }.to_bytes().unwrap();
    with_workspace(&Model::load(&bytes).unwrap(), |workspace| {
        assert_eq!(
            workspace.tag("not so", Options::default()).err(),
            Some(Error::MissingStage("scope"))
        );
        assert!(
            workspace
                .tag("not so", Options::default().with_cues_only(true))
                .unwrap()
                .next()
                .is_some()
        );
    });
}
