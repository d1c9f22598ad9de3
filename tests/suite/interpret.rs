//! Counterparts and interpretations, from raw text and from a caller's parse.

use fastrand::Rng;
use negscope_core::interpret::Parse;
use negscope_core::{Error, Labelled, Model, Options, Span};
use negscope_corpus::{Negation, Passage, Reading, Task, propbank};
use serde_json::Value;

use crate::support::{EN, negscope, with_workspace, words};

const TABLES: &str = include_str!("../paper-examples.tsv");

pub fn interpret(text: &str) -> Vec<Negation> {
    let passage = Passage { text: text.to_owned(), ..Passage::default() };
    with_workspace(&EN, |workspace| {
        Task { interpret: true, ..Task::default() }.predict(workspace, &passage).unwrap()
    })
}

fn readings(text: &str) -> Vec<Reading> {
    interpret(text).into_iter().filter_map(|negation| negation.reading).collect()
}

fn wording<'a>(reading: &'a Reading, role: &str) -> &'a str {
    reading
        .interpretations
        .iter()
        .find(|found| found.role == role)
        .map_or("none", |found| &found.text)
}

fn paper_examples() -> Vec<propbank::Sentence> {
    negscope_corpus::sem::blocks(TABLES)
        .map(|rows| propbank::Sentence::parse(&rows).unwrap())
        .collect()
}

/// Each line of the file is `sentence => counterpart`, or `sentence => ROLE: interpretation`.
#[test]
fn everyday_sentences_come_out_right() {
    let cases =
        include_str!("../interpretations.txt").lines().filter_map(|line| line.split_once(" => "));
    let wrong: Vec<String> = cases
        .filter_map(|(text, expected)| {
            let reading = readings(text).into_iter().next().unwrap_or_default();
            let (found, expected) = match expected.split_once(": ") {
                Some((role, expected)) => (wording(&reading, role), expected),
                None => (reading.counterpart.as_str(), expected),
            };
            (found != expected).then(|| format!("{text} gave {found:?}, not {expected:?}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_papers_tables_come_out_with_its_roles() {
    let expected: [&[(&str, &str)]; 5] = [
        &[
            ("ARG0", "In 1995, Murdoch bought the rest of Star TV that someone owned, but not he"),
            (
                "ARG1",
                "In 1995, Murdoch bought something that he owned, but not the rest of Star TV",
            ),
            (
                "V",
                "In 1995, Murdoch bought the rest of Star TV that he did something with, but not own",
            ),
        ],
        &[
            ("ARG0", "Someone forecast Phillips' results, but not he."),
            ("ARG1", "He forecast something, but not Phillips' results."),
        ],
        &[
            ("ARG0", "In 1995, Murdoch bought the rest of Star TV someone owned, but not he."),
            ("ARG1", "In 1995, Murdoch bought something he owned, but not the rest of Star TV."),
        ],
        &[
            (
                "ARG0",
                "Someone can run a country with 23 million people with revenues of 16 billion to 20 billion dollars, but not you.",
            ),
            (
                "ARG1",
                "You can run something with revenues of 16 billion to 20 billion dollars, but not a country with 23 million people.",
            ),
            (
                "ARGM-MNR",
                "You can run a country with 23 million people in some manner, but not with revenues of 16 billion to 20 billion dollars.",
            ),
        ],
        &[("ARG1", "Utter something, but not a word.")],
    ];
    for (sentence, expected) in paper_examples().iter().zip(expected) {
        let negations = with_workspace(&EN, |workspace| sentence.interpret(workspace).unwrap());
        for &(role, text) in expected {
            assert_eq!(wording(negations[0].reading.as_ref().unwrap(), role), text);
        }
    }
}

#[test]
fn each_negation_keeps_the_others() {
    let counterparts: Vec<String> = readings("I didn't say that he never called anyone.")
        .into_iter()
        .map(|reading| reading.counterpart)
        .collect();
    assert_eq!(
        counterparts,
        ["I said that he never called anyone.", "I didn't say that he called someone."]
    );
}

#[test]
fn a_negation_with_no_verb_has_no_reading() {
    for text in ["Not a chance.", "No fever.", "It is unfair.", "We took the bus, not the train."] {
        let negations = interpret(text);
        assert!(
            !negations.is_empty() && negations.iter().all(|negation| negation.reading.is_none()),
            "{text}"
        );
    }
}

#[test]
fn a_small_buffer_is_told_what_it_needs() {
    with_workspace(&EN, |workspace| {
        let mut negations = workspace.tag("John doesn't eat meat.", Options::default()).unwrap();
        negations.next().unwrap();
        let Err(Error::OutputTooSmall { needed }) = negations.interpret(&mut [0; 10]) else {
            panic!("too small")
        };
        assert_eq!(
            negations.interpret(&mut vec![0; needed - 1]),
            Err(Error::OutputTooSmall { needed })
        );
        let mut buffer = vec![0; needed];
        let counted = allocation_counter::measure(|| {
            assert_eq!(negations.interpret(&mut buffer).unwrap().unwrap().interpretations.len(), 3)
        });
        assert_eq!(counted.count_total, 0);
    });
}

#[test]
fn a_bad_parse_or_model_is_refused() {
    let sentence = &paper_examples()[1];
    let (_, parse) = sentence.negated_verbs().next().unwrap();
    let error = |model: &Model, parse: Parse| {
        with_workspace(model, |workspace| {
            workspace.interpret(&sentence.text, parse, &mut [0; 999]).err()
        })
    };
    assert_eq!(error(&EN, Parse { roles: &parse.roles[..2], ..parse }), Some(Error::NoNegatedVerb));
    let outside = [Labelled::new(Span::new(0, 999), "V")];
    assert_eq!(
        error(&EN, Parse { roles: &outside, ..parse }),
        Some(Error::BadSpan { what: "role", index: 0 })
    );
    assert!(matches!(
        error(&Model::load(negscope_models::EN_CLINICAL).unwrap(), parse),
        Some(Error::MissingStage(_))
    ));
}

#[test]
fn a_counterpart_never_keeps_its_own_cue() {
    let parts = [
        "He|They|I|The old dogs|Why|If she|\"|",
        " did not| doesn't| won't| can't| is not| have never| ain't| never| no longer| cannot| needn't| DON'T|, not",
        " ever| really| you|||",
        " go| stop| eaten| be| re-read| have| try|",
        " anything| at all| it or not| any longer| and not cry| , never mind| yet| é😀|",
        ".|?|, either.| but I don't|",
    ];
    let marks = |text: &str| {
        let is_mark = |span: Span| {
            ["not", "n't", "never", "no"].contains(&text[span.range()].to_lowercase().as_str())
        };
        EN.text_rules().tokens(text).filter(|(token, _)| is_mark(token.span)).count()
    };
    let (mut rng, mut read) = (Rng::with_seed(5), 0);
    for _ in 0..3000 {
        let text: String = parts
            .iter()
            .map(|choices| rng.choice(choices.split('|').collect::<Vec<_>>()).unwrap())
            .collect();
        for negation in interpret(&text) {
            let Some(reading) = negation.reading else { continue };
            assert_eq!(
                marks(&reading.counterpart) + 1,
                marks(&words(&text, negation.sentence.as_slice())),
                "{text}"
            );
            assert!(reading.interpretations.is_sorted_by(|a, b| a.score >= b.score));
            assert!(
                reading
                    .interpretations
                    .iter()
                    .all(|found| (0.0..=5.0).contains(&found.score) && found.text.contains(", ")),
                "{text}"
            );
            read += 1;
        }
    }
    assert!(read > 2000, "{read}");
}

#[test]
fn the_command_writes_every_view() {
    let text = "Zoé doesn't eat <meat>.";
    let answer: Value =
        serde_json::from_str(&negscope("interpret --offsets chars", text).out).unwrap();
    let negation = &answer["negations"][0];
    assert_eq!(negation["counterpart"], "Zoé eats <meat>.");
    let subject = negation["interpretations"]
        .as_array()
        .unwrap()
        .iter()
        .find(|found| found["role"] == "ARG0")
        .unwrap();
    assert_eq!(subject["span"], serde_json::json!([0, 3]));
    assert!(
        negscope("interpret --format text", text).out.contains("positive      Zoé eats <meat>.")
    );
    assert!(
        negscope("interpret --format html", text).out.contains("<dd>Zoé eats &lt;meat&gt;.</dd>")
    );

    let columns = negscope("interpret --input conll", TABLES);
    assert_eq!((columns.status, columns.out.lines().count()), (0, 5));
    let broken = negscope("interpret --input conll", "0 Go VB (VP* go go.01 (V*)\n");
    assert!(broken.status == 1 && broken.err.contains("line 1: the brackets"), "{}", broken.err);
}
