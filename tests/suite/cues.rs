//! What counts as a cue.

use negscope_core::{CueClass, Options};
use negscope_corpus::{Passage, Task};

use crate::support::{EN, tag, with_workspace, words};

#[track_caller]
fn check(cases: &[(&str, &[&str])]) {
    for (text, expected) in cases {
        let cues: Vec<String> =
            tag(text).iter().map(|negation| words(text, &negation.cue)).collect();
        assert_eq!(cues, *expected, "{text:?}");
    }
}

#[test]
fn words_phrases_and_split_cues() {
    check(&[
        (
            "Nobody left without paying, and I cannot see why it isn’t fair.",
            &["Nobody", "without", "not", "n’t"],
        ),
        ("It is no\nlonger used, and by no means lost.", &["no\nlonger", "by no means"]),
        ("He has neither money nor friends, nor does he care.", &["neither|nor", "nor"]),
        ("Neither answer is right.", &["Neither"]),
        ("\u{1b}[1;31mNo\u{1b}[0m fever", &["No"]),
    ]);
}

#[test]
fn affixes_listed_or_not() {
    check(&[
        ("An unfair, careless and DISHONEST man", &["un", "less", "DIS"]),
        ("An atypical, irregular, abnormal case", &["a", "ir", "ab"]),
        ("Inexpensive, apolitical, dissatisfied", &["In", "a", "dis"]),
        ("Abnormalities and injustices", &["Ab", "in"]),
        ("A non-smoker with nontender, unbiopsied, sugarless spots", &["non", "non", "un", "less"]),
    ]);
}

#[test]
fn look_alikes_are_not_cues() {
    check(&[
        ("My uncle read the index under a uniform union flag, unless it was a notable note.", &[]),
        ("She not only sang but also danced, no doubt.", &[]),
        ("It is important to discuss the disease immediately, nevertheless.", &[]),
        ("We live at No. 10.", &[]),
    ]);
}

#[test]
fn context_decides() {
    check(&[
        ("You paid the rent, didn't you?", &[]),
        ("Why didn't you pay the rent?", &["n't"]),
        ("You don't have a rash, do you?", &["n't"]),
        ("The pump failed to start.", &["failed"]),
        ("The pump failed in May.", &[]),
        ("She unlocked the gate.", &[]),
        ("Save the receipt.", &[]),
        ("He is no doubt asleep.", &[]),
        ("They have no doubt that it is true.", &["no"]),
    ]);
}

#[test]
fn other_classes_come_only_when_asked_for() {
    let passage = Passage {
        text: "She denies pain, perhaps not only today, and has no rash.".to_owned(),
        ..Passage::default()
    };
    let cues = CueClass::ALL.map(|class| {
        let found = with_workspace(&EN, |workspace| {
            Task { options: Options::default().with_classes([class]), ..Task::default() }
                .predict(workspace, &passage)
                .unwrap()
        });
        found.iter().map(|negation| words(&passage.text, &negation.cue)).collect::<String>()
    });
    assert_eq!(cues, ["no", "denies", "perhaps", "not only"]);
}
