//! Every corpus reader, and the scorer and the interpreter on whatever they accept.
#![no_main]

use negscope_core::{Model, Unit};
use negscope_corpus::{Task, bioscope, brat, conllu, jsonl, norec, propbank, sem};
use negscope_fuzz::{SMALL_MODEL, with_workspace};

libfuzzer_sys::fuzz_target!(|file: &str| {
    let (text, annotations) = file.split_once('\n').unwrap_or_default();
    let corpora = [
        sem::parse(file),
        conllu::parse(file),
        norec::parse(file),
        jsonl::parse(file, Unit::Utf16),
        bioscope::parse(file).map(|documents| documents.concat()),
        brat::parse(text, annotations).map(|passage| vec![passage]),
    ];
    with_workspace(&Model::load(SMALL_MODEL).unwrap(), |workspace| {
        for passages in corpora.into_iter().flatten() {
            Task::with_gold_cues().score(workspace, &passages).ok();
        }
        for rows in sem::blocks(file) {
            propbank::Sentence::parse(&rows).map(|sentence| sentence.interpret(workspace)).ok();
            sem::Sentence::parse(&rows).map(|sentence| sentence.write(&mut Vec::new())).ok();
        }
    });
});
