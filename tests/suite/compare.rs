//! Comparing translations, with a reference and without.

use fastrand::Rng;
use negscope_core::compare::{MAX_NEGATIONS, MAX_TOKENS, Place, Tally, token_positions};
use negscope_core::{Error, Model};
use serde_json::{Value, json};

use crate::pipeline::awkward_text;
use crate::support::{EN, negscope, with_workspace};

pub fn mismatch(reference: &str, hypothesis: &str) -> f32 {
    with_workspace(&EN, |workspace| {
        workspace.reference(reference).unwrap().compare(hypothesis).unwrap().mismatch()
    })
}

/// Each difference as `cue word > cue word`.
fn differences(reference: &str, hypothesis: &str) -> Vec<String> {
    let words = |place: Option<Place>, text: &str| {
        place.map_or(String::new(), |place| {
            format!(
                "{} {}",
                &text[place.cue.range()],
                &text[place.negated.unwrap_or_default().range()]
            )
        })
    };
    with_workspace(&EN, |workspace| {
        let mut read = workspace.reference(reference).unwrap();
        let comparison = read.compare(hypothesis).unwrap();
        comparison
            .differences()
            .map(|found| {
                format!(
                    "{} > {}",
                    words(found.reference, reference),
                    words(found.hypothesis, hypothesis)
                )
            })
            .collect()
    })
}

#[test]
fn dropped_added_and_moved_negations_are_named() {
    assert_eq!(differences("He did not sign.", "He signed."), ["not sign > "]);
    assert_eq!(differences("It is safe.", "It is unsafe."), [" > un unsafe"]);
    assert_eq!(
        differences("She didn't leave because he called.", "She left because he didn't call."),
        ["n't leave > n't call"]
    );
}

#[test]
fn every_paraphrase_scores_below_every_error() {
    let same = [
        ("The bridge is unsafe.", "The bridge is not safe."),
        ("He left without paying.", "He left and did not pay."),
        ("Nobody came.", "No one came."),
        ("He stopped smoking.", "He does not smoke any more."),
        ("The goods are tax-free.", "The goods are not taxed."),
        ("The drink is sugar-free.", "The drink has no sugar."),
        ("It is a toll-free number.", "The call costs nothing."),
        ("We do not expect prices to fall.", "We expect prices not to fall."),
        ("Not all members agreed.", "Some members did not agree."),
        ("The pump failed to start.", "The pump did not start."),
        ("Smoking is forbidden.", "Smoking is not allowed."),
        ("I don't think she is coming.", "I think she is not coming."),
        ("We don't believe that he lied.", "We believe that he did not lie."),
        ("I don't want you to go.", "I want you not to go."),
        ("It is not impossible.", "It is possible."),
        ("It is not easy.", "It is difficult."),
        ("She has no fever or cough.", "She has no fever and no cough."),
        ("It won't open until noon.", "It will only open at noon."),
        ("It is not only cheap but fast.", "It is not just cheap but fast."),
    ];
    let different = [
        ("It is not impossible.", "It is impossible."),
        ("It is not unusual.", "It is not usual."),
        ("The bread is gluten-free.", "The bread contains gluten."),
        ("Nobody disagreed.", "Nobody agreed."),
        ("He did not fail to notice.", "He did not notice."),
        ("Students who did not study passed.", "Students who studied did not pass."),
        ("A spokesman declined to comment.", "A spokesman commented."),
        ("He promised not to tell.", "He didn't promise to tell."),
        ("Not all of them passed.", "None of them passed."),
        ("Do not open it, and do not shake it.", "Do not open it, but shake it."),
        ("Why didn't she sign?", "Why did she sign?"),
        ("The deal was never approved.", "The contract got the green light."),
    ];
    for (a, b) in same {
        assert!(mismatch(a, b) < 0.5 && mismatch(b, a) < 0.5, "{a} | {b}");
    }
    for (a, b) in different {
        assert!(mismatch(a, b) >= 0.5 && mismatch(b, a) >= 0.5, "{a} | {b}");
    }
    assert_eq!(mismatch("The cat sat on the mat.", "Prices rose sharply in May."), 0.0);
    assert_eq!(mismatch("Entry is - free.", "Entry is gratis."), 0.0);
    assert_eq!(mismatch("The room was empty.", "The room was vacant."), 0.0);
}

#[test]
fn a_decoders_pieces_are_read_as_words() {
    for (pieces, cue, tokens) in [
        ("▁She ▁did n ' t ▁sig n ▁it .", "n ' t", [2, 5]),
        ("She did@@ n't sig@@ n it .", "n't", [2, 3]),
        ("She didn &apos;t sign it .", "n &apos;t", [1, 3]),
        ("She did n&apos;t sign it .", "n&apos;t", [2, 3]),
        ("▁She ▁ne ver ▁signed ▁it", "ne ver", [1, 3]),
    ] {
        assert_eq!(mismatch("She did not sign it.", pieces), 0.0, "{pieces}");
        with_workspace(&EN, |workspace| {
            let mut reference = workspace.reference("She signed it.").unwrap();
            let place = reference
                .compare(pieces)
                .unwrap()
                .differences()
                .next()
                .unwrap()
                .hypothesis
                .unwrap();
            assert_eq!(
                (&pieces[place.cue.range()], token_positions(pieces, place.cue).into()),
                (cue, tokens)
            );
        });
    }
}

#[test]
fn a_list_gives_the_answers_of_separate_calls_and_allocates_nothing() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..60 {
        let texts: Vec<String> = (0..6)
            .map(|_| awkward_text(&mut rng, 40, true) + ["", "@@ x", " ▁"][rng.usize(..3)])
            .collect();
        let separate: Vec<f32> = texts.iter().map(|text| mismatch(&texts[0], text)).collect();
        assert!(
            separate[0] == 0.0 && separate.iter().all(|mismatch| (0.0..=1.0).contains(mismatch)),
            "{texts:?}"
        );
        with_workspace(&EN, |workspace| {
            let counted = allocation_counter::measure(|| {
                let mut reference = workspace.reference(&texts[0]).unwrap();
                assert!(
                    texts
                        .iter()
                        .map(|text| reference.compare(text).unwrap().mismatch())
                        .eq(separate.iter().copied())
                );
            });
            assert_eq!(counted.count_total, 0);
        });
        texts.iter().for_each(|text| drop(differences(&texts[0], text)));
    }
}

#[test]
fn a_text_past_a_limit_is_refused_and_the_workspace_goes_on() {
    with_workspace(&EN, |workspace| {
        for text in [
            "never ".repeat(MAX_NEGATIONS + 1),
            "word ".repeat(MAX_TOKENS + 1),
            "a@@ ".repeat(9000),
        ] {
            assert!(matches!(
                workspace.reference("Not so.").unwrap().compare(&text),
                Err(Error::PastLimit { .. })
            ));
        }
        assert!(
            workspace.reference("He ran.").unwrap().compare("He never ran.").unwrap().is_error()
        );
    });
}

#[test]
fn each_cue_list_counts_a_negation_once() {
    for (list, text, words, implied) in [
        ("de-cues", "Er hat nicht nur kein Geld, er ist auch unglücklich und unter uns.", 1, 1),
        ("de-cues", "▁Er ▁kommt ▁ni cht .", 1, 0),
        ("fr-cues", "Je ne sais pas, et il n’a plus de pain.", 2, 0),
        ("fr-cues", "Une personne fait un pas de plus.", 0, 0),
        ("es-cues", "Sin embargo, no vi nada imposible.", 1, 1),
    ] {
        let model = Model::load(negscope_models::by_name(list).unwrap()).unwrap();
        assert_eq!(
            with_workspace(&model, |workspace| workspace.tally(text)),
            Ok(Tally { words, implied }),
            "{text}"
        );
    }
}

#[test]
fn the_command_takes_a_reference_a_source_or_a_count() {
    let records = [
        json!({"id": 1, "reference": "Zoé isn't here.", "hypothesis": "Zoé is here."}),
        json!({"source": "Er kommt nicht.", "language": "de", "hypothesis": "He is coming."}),
        json!({"source": "Il ne vient pas.", "language": "fr-CA", "hypothesis": "He is not coming."}),
        json!({"source_negations": 0, "hypothesis": "He is not coming."}),
        json!({"id": "x", "source": "Gelmiyor.", "language": "tr", "hypothesis": "He is coming."}),
    ];
    let outcome =
        negscope("compare --offsets chars", records.map(|record| format!("{record}\n")).concat());
    let answers: Vec<Value> =
        outcome.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(answers[0]["dropped"][0]["cue"], json!([[6, 9]]));
    assert_eq!(
        answers[..4].iter().map(|answer| answer["error"].as_bool().unwrap()).collect::<Vec<_>>(),
        [true, true, false, true]
    );
    assert_eq!(
        (&answers[3]["features"]["scope_tokens"], &answers[3]["features"]["difference"]),
        (&json!(3), &json!(1))
    );
    assert!(
        outcome.status == 1 && answers[4]["id"] == "x" && outcome.err.contains("--source-cues")
    );
    assert_eq!(
        negscope("compare --input lines --format text", "He ran.\tHe never ran.").out,
        "stdin:1: error (0.95)\n  added   <never> ran (0.95)\n"
    );
}
