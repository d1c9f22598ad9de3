//! Scopes through the Rust API, on ordinary and on awkward text.

use fastrand::Rng;
use negscope_core::{CueClass, Cursor, Error, Options, Sentence, Span, Workspace};
use negscope_corpus::{Negation, Task};

use crate::support::{EN, STORY, tag, with_workspace, words};

fn scopes(text: &str) -> Vec<String> {
    tag(text).iter().map(|negation| words(text, &negation.scope)).collect()
}

#[test]
fn a_scope_stops_at_its_clause() {
    let text = "He was not driving the car and she left to go home.";
    let [found] = &tag(text)[..] else { panic!("one negation") };
    assert_eq!(
        [&found.cue, &found.scope, &found.event].map(|spans| words(text, spans)),
        ["not", "He was|driving the car", "driving"]
    );
    assert!(found.confidence.is_some_and(|confidence| (0.5..=1.0).contains(&confidence)));
}

#[test]
fn scopes_have_gaps_and_nest() {
    assert_eq!(scopes("She is unwell but has no fever."), ["She is|well", "She|has|fever"]);
    assert_eq!(
        scopes("I did not say that he never called."),
        ["I did|say that he never called", "he|called"]
    );
    assert_eq!(scopes("No, thank you."), [""]);
}

#[test]
fn spelling_does_not_change_the_answer() {
    let plain = "\"Renée doesn't like it -- not at all,\" said the unhappy owner.";
    let in_words = |text: &str| -> Vec<_> {
        tag(text)
            .iter()
            .map(|n| (n.cue.len(), words(text, &n.scope).split_whitespace().count(), n.confidence))
            .collect()
    };
    for variant in [
        plain.to_uppercase(),
        plain.replace('é', "e\u{301}"),
        plain.replace(' ', "\u{a0}"),
        "“Renée doesn’t like it — not at all,” said the unhappy owner.".to_owned(),
    ] {
        assert_eq!(in_words(&variant), in_words(plain), "{variant}");
    }
}

#[test]
fn callers_can_give_tokens_and_cues() {
    let text = "It is unsafe";
    let tokens = [Span::new(0, 2), Span::new(3, 5), Span::new(6, 12)];
    let sentence = Sentence::new(text, &tokens).unwrap();
    with_workspace(&EN, |workspace| {
        let found = workspace
            .tag_sentence(sentence, Options::default())
            .unwrap()
            .next()
            .map(Negation::from)
            .unwrap();
        assert_eq!(words(text, &found.scope), "It is|safe");
        assert_eq!(Negation::from(workspace.scope_of(sentence, &found.cue).unwrap()), found);
        assert_eq!(workspace.scope_of(sentence, &[]).unwrap_err(), Error::BadCue);
        assert_eq!(
            workspace.scope_of(sentence, &[Span::new(6, 13)]).unwrap_err(),
            Error::BadSpan { what: "cue span", index: 0 }
        );

        let mut tags = Vec::new();
        workspace.parts_of_speech(sentence, |tag| tags.push(tag)).unwrap();
        assert_eq!(tags, ["PRP", "VBZ", "JJ"]);
    });
    for bad in [Span::new(0, 1), Span::new(3, 3), Span::new(3, 4), Span::new(5, 9)] {
        assert_eq!(
            Sentence::new("no é", &[Span::new(0, 2), bad]).unwrap_err(),
            Error::BadSpan { what: "token", index: 1 }
        );
    }
}

#[test]
fn an_endless_sentence_loses_no_cue() {
    let text = "she has neither fever nor chills and he is no longer unwell and ".repeat(200);
    let cues: Vec<String> = tag(&text).iter().map(|negation| words(&text, &negation.cue)).collect();
    assert_eq!(cues, ["neither|nor", "no longer", "un"].repeat(200));
}

#[test]
fn a_small_workspace_is_refused() {
    let needed = EN.workspace_size();
    assert_eq!(
        Workspace::new(&EN, &mut vec![0; needed - 1]).err(),
        Some(Error::WorkspaceTooSmall { needed })
    );
}

#[test]
fn inference_allocates_nothing() {
    let mut memory = vec![0; EN.workspace_size()];
    let mut found = 0;
    let counted = allocation_counter::measure(|| {
        let model = negscope_core::Model::load(negscope_models::EN).unwrap();
        let mut workspace = Workspace::new(&model, &mut memory).unwrap();
        let mut negations = workspace.tag(STORY, Options::default()).unwrap();
        while negations.next().is_some() {
            found += 1;
        }
    });
    assert_eq!((counted.count_total, found), (0, tag(STORY).len()));
}

/// Text made of the pieces that the tokenizer and the lexicon treat specially.
pub fn awkward_text(rng: &mut Rng, pieces: usize, stops: bool) -> String {
    let within = "no|not|n't|neither|nor|no longer|un|less|fair|unfair|non|cannot|can|e.g|w/o|www|://|5|é|e\u{301}|😀|没|'|’|\"|-|--|,|/|(|@|%|the|A|failed|\u{ad}";
    let choices: Vec<&str> = within
        .split('|')
        .chain([" "; 30])
        .chain([".", "?", ")", ":", "\n", "\r\n", "No."].into_iter().filter(|_| stops))
        .collect();
    (0..pieces).map(|_| choices[rng.usize(..choices.len())]).collect()
}

#[test]
fn answers_are_well_formed_and_the_same_in_pieces() {
    let mut rng = Rng::with_seed(2);
    for round in 0..400 {
        let text = if round % 100 == 0 {
            awkward_text(&mut rng, 2500, false)
        } else {
            awkward_text(&mut rng, 60, true)
        };
        let whole = tag(&text);
        for negation in &whole {
            assert!(
                !negation.cue.is_empty() && (0.0..=1.0).contains(&negation.confidence.unwrap()),
                "{text:?}"
            );
            for spans in [&negation.cue, &negation.scope, &negation.event] {
                Sentence::new(&text, spans).unwrap_or_else(|error| panic!("{error}: {text:?}"));
            }
            assert!(
                negation.scope.iter().all(|span| span.covered_by(&negation.cue).is_none()),
                "{text:?}"
            );
        }
        let mut cursor = Cursor::default();
        let mut in_pieces = Vec::new();
        with_workspace(&EN, |workspace| {
            while in_pieces.len() < whole.len() {
                let mut negations =
                    workspace.resume(text.as_bytes(), Options::default(), cursor).unwrap();
                for _ in 0..rng.usize(1..9).min(whole.len() - in_pieces.len()) {
                    in_pieces.push(Negation::from(negations.next().unwrap()));
                    // Interpreting goes back to an earlier sentence than the batch has reached.
                    if rng.bool() {
                        negations.interpret(&mut []).ok();
                    }
                }
                cursor = negations.cursor();
            }
        });
        assert_eq!(in_pieces, whole, "{text:?}");
    }
}

/// Skimming cannot tell where these sentences start. If it began again at each, this would take an hour.
#[test]
fn a_distant_cue_is_skimmed_to_once() {
    for sentence in ["SODIUM LEVEL NORMAL\n", "The reading was 12. "] {
        assert_eq!(tag(&(sentence.repeat(200_000) + "No fever.")).len(), 1);
    }
}

#[test]
fn any_bytes_and_any_cursor_are_survived() {
    let mut rng = Rng::with_seed(3);
    with_workspace(&EN, |workspace| {
        for _ in 0..2000 {
            let mut bytes = awkward_text(&mut rng, 30, true).into_bytes();
            let at = rng.usize(..bytes.len());
            bytes[at] = rng.u8(..);
            let cursor = Cursor { context: rng.usize(..bytes.len() + 9), next: rng.usize(..9) };
            let mut negations = workspace.resume(&bytes, Options::default(), cursor).unwrap();
            while let Some(negation) = negations.next() {
                assert!(negation.sentence.end <= bytes.len());
            }
        }
    });
}

/// On its own tokens a sentence is read whole, so this shows that skimming skips no cue, and that
/// it finds the tokenizer's own sentence starts.
#[test]
fn skimming_loses_nothing() {
    let mut rng = Rng::with_seed(7);
    let options = Options::default().with_classes(CueClass::ALL).with_cues_only(true);
    let plain = [
        "the ferry sailed at noon",
        ", and ",
        "it came back. ",
        "Then ",
        "ask dr. Lee",
        "; ",
        " (so) ",
        "\n\n",
        "2. ",
        "well-known ",
        "\u{1b}[0m",
        "“so,” he said—_twice_! ",
        "see: http://a-b.c/d ",
    ];
    with_workspace(&EN, |workspace| {
        for _ in 0..1500 {
            let piece = |_| {
                if rng.u8(..8) == 0 {
                    awkward_text(&mut rng, 3, true)
                } else {
                    plain[rng.usize(..plain.len())].to_owned()
                }
            };
            let text: String = (0..40).map(piece).collect();
            let mut expected = Vec::new();
            for tokens in negscope_corpus::sentences(&text, EN.text_rules()) {
                let negations =
                    workspace.tag_sentence(Sentence::new(&text, &tokens).unwrap(), options);
                expected.extend(Task::default().collect(negations.unwrap()).unwrap());
            }
            assert_eq!(
                Task::default().collect(workspace.tag(&text, options).unwrap()).unwrap(),
                expected,
                "{text:?}"
            );
        }
    });
}
