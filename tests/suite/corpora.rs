//! The corpus readers and the scorer.

use std::fs;

use negscope_core::{CueClass, Unit};
use negscope_corpus::{Negation, Passage, bioscope, brat, conllu, jsonl, norec, sem};
use serde_json::Value;

use crate::support::{data, negscope, words};

fn summary(passage: &Passage) -> Vec<String> {
    passage
        .negations
        .iter()
        .map(|n| {
            format!(
                "{} {}: {}",
                n.class.name(),
                words(&passage.text, &n.cue),
                words(&passage.text, &n.scope)
            )
        })
        .collect()
}

#[test]
fn every_format_reads_into_one_shape() {
    let expected = ["negation not: Zoé is|here"];
    let columns = "a 0 0 Zoé _ _ _ _ Zoé _\r\na 0 1 is _ _ _ _ is _\r\na 0 2 not _ _ _ not _ _\r\na 0 3 here _ _ _ _ here _";
    assert_eq!(summary(&sem::parse(columns).unwrap()[0]), ["negation not: Zoé|is|here"]);
    let xml = r#"<Document><sentence><xcope id="1">Zoé is <cue type="negation" ref="1">not</cue> here</xcope></sentence></Document>"#;
    assert_eq!(summary(&bioscope::parse(xml).unwrap()[0][0]), expected);
    let annotations =
        "T1\tNegation 7 10\tnot\nT2\tScope 0 6;11 15\tZoé is here\nR1\tScope Arg1:T1 Arg2:T2\n";
    assert_eq!(summary(&brat::parse("Zoé is not here", annotations).unwrap()), expected);
    let json = r#"[{"text":"Zoé is not here","negations":[{"Cue":[["not"],["7:10"]],"Scope":[["Zoé is","here"],["0:6","11:15"]]}]}]"#;
    assert_eq!(summary(&norec::parse(json).unwrap()[0]), expected);
    let own = negscope("tag --with-text --offsets chars", "Zoé is not here").out;
    assert_eq!(summary(&jsonl::parse(&own, Unit::Chars).unwrap()[0]), expected);
    let treebank = conllu::parse(
        "# text = Don't\n1-2\tDon't\t_\t_\t_\n1\tDo\tdo\tAUX\tVB\n2\tn't\tnot\tPART\tRB\n",
    )
    .unwrap();
    assert_eq!(
        (treebank[0].text.as_str(), treebank[0].tokens.as_ref().unwrap()[1].tag.as_deref()),
        ("Do n't", Some("RB"))
    );
}

#[test]
fn brat_joins_the_parts_of_a_cue() {
    let annotations = "T1\tUncertSynMarker 0 1\to\nT2\tUncertSynMarker 6 7\to\nT3\tDISO 2 5\ttos\nR1\tDiscMarker Arg1:T1 Arg2:T2\nR2\tScope Arg1:T1 Arg2:T3\n";
    assert_eq!(summary(&brat::parse("o tos o", annotations).unwrap()), ["hedge o|o: tos"]);
}

#[test]
fn a_bad_corpus_is_named_by_file_and_line_and_never_quoted() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("e.txt"), "secret").unwrap();
    for (name, content) in [
        ("a.txt", &b"a 0 0 secret _ _ _ ***\na 0 1 secret\n"[..]),
        ("b.xml", b"<Document>\n<sentence>secret</Document>"),
        ("c.json", b"[\n{\"text\":\"secret\",\"negations\":\"secret\"}]"),
        ("d.jsonl", b"\n{\"text\":\"secret\",\"negations\":[{\"cue\":[[0,99]],\"scope\":[]}]}"),
        ("e.ann", b"\nT1\tNegation 0 3\tsecret"),
        ("f.txt", b"\nsecret \xff"),
    ] {
        fs::write(folder.path().join(name), content).unwrap();
        let message =
            negscope_corpus::read(&folder.path().join(name), Unit::Bytes).unwrap_err().to_string();
        assert!(
            message.contains(&format!("{name}: line 2: ")) && !message.contains("secret"),
            "{message}"
        );
    }
}

#[test]
#[cfg_attr(not(corpora), ignore = "needs NEGSCOPE_DATA")]
fn the_corpora_have_their_published_sizes() {
    let count = |path: &str, class: CueClass| {
        let passages = negscope_corpus::read(&data(path), Unit::Bytes).unwrap();
        passages
            .iter()
            .flat_map(|passage| &passage.negations)
            .filter(|negation| negation.class == class)
            .count()
    };
    assert_eq!(
        ["cd-sco/train.txt", "cd-sco/dev.txt"].map(|path| count(path, CueClass::Negation)),
        [984, 173]
    );
    let parts = ["@train", "@dev", "@test"]
        .map(|part| count(&format!("bioscope/abstracts.xml{part}"), CueClass::Hedge));
    assert_eq!(parts.iter().sum::<usize>(), count("bioscope/abstracts.xml", CueClass::Hedge));
}

/// The official scorer's counts for a baseline: gold cues, no events, and as scope the tokens after
/// the cue up to the first whose tag does not start with a letter.
#[test]
#[cfg_attr(not(corpora), ignore = "needs NEGSCOPE_DATA")]
fn eval_gives_the_official_scorers_counts() {
    let files = ["cd-sco/test-cardboard.txt", "cd-sco/test-circle.txt"].map(data);
    let mut system = tempfile::NamedTempFile::new().unwrap();
    for rows in files
        .iter()
        .map(|file| fs::read_to_string(file).unwrap())
        .collect::<Vec<_>>()
        .iter()
        .flat_map(|file| sem::blocks(file))
    {
        let mut sentence = sem::Sentence::parse(&rows).unwrap();
        let Passage { tokens, negations, .. } = &mut sentence.passage;
        for negation in negations {
            let after = tokens
                .iter()
                .flatten()
                .filter(|token| token.span.start >= negation.cue.last().unwrap().end);
            let scope = after
                .take_while(|token| token.tag.as_ref().unwrap().starts_with(char::is_alphabetic))
                .map(|token| token.span)
                .collect();
            *negation = Negation { cue: negation.cue.clone(), scope, ..Negation::default() };
        }
        sentence.write(&mut system).unwrap();
    }
    let call = format!(
        "eval --format json --system {} {} {}",
        system.path().display(),
        files[0].display(),
        files[1].display()
    );
    let scores: Value = serde_json::from_str(&negscope(&call, "").out).unwrap();
    assert_eq!(["tp", "fp", "fn"].map(|count| &scores["scope_tokens"][count]), [1136, 88, 669]);
    assert_eq!(["tp", "gold", "system"].map(|count| &scores["scopes"][count]), [24, 249, 223]);
    assert_eq!(["tp", "gold"].map(|count| &scores["full"][count]), [32, 264]);
}
