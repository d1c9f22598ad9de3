//! `check` through the Rust API, and site rules.

use std::sync::LazyLock;

use fastrand::Rng;
use negscope_core::build::ModelDraft;
use negscope_core::clinical::{CheckOptions, Finding, Status};
use negscope_core::{Error, Model, Offsets, Span, Unit, Workspace};

use crate::pipeline::awkward_text;
use crate::support::{data, with_workspace};

pub static EN_CLINICAL: LazyLock<Model> =
    LazyLock::new(|| Model::load(negscope_models::EN_CLINICAL).unwrap());

pub fn check(
    model: &Model,
    text: &str,
    options: CheckOptions,
    targets: &[Span],
) -> Result<Vec<Finding>, Error> {
    let mut findings: Vec<Finding> = targets.iter().copied().map(Finding::new).collect();
    with_workspace(model, |workspace| workspace.check(text, options, &mut findings))
        .map(|()| findings)
}

/// Splits a case of `clinical-cases.txt` into its text, its targets and their answers.
pub fn parse(case: &str) -> (String, Vec<Span>, Vec<String>) {
    let (mut text, mut targets, mut answers) = (String::new(), Vec::new(), Vec::new());
    for (index, piece) in case.replace('¶', "\n").split(['«', '»']).enumerate() {
        let (words, answer) =
            if index % 2 == 1 { piece.rsplit_once(':').unwrap() } else { (piece, "") };
        if !answer.is_empty() {
            targets.push(Span::new(text.len(), text.len() + words.len()));
            answers.push(answer.to_owned());
        }
        text.push_str(words);
    }
    (text, targets, answers)
}

pub fn cases() -> impl Iterator<Item = &'static str> {
    include_str!("../clinical-cases.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

#[track_caller]
fn assert_answers<'a>(
    model: &Model,
    options: CheckOptions,
    cases: impl IntoIterator<Item = &'a str>,
) {
    let code = |finding: &Finding| {
        let flags =
            [(finding.historical, "H"), (finding.hypothetical, "Y"), (finding.other_person, "O")];
        flags
            .iter()
            .filter(|(holds, _)| *holds)
            .fold(finding.status.name()[..1].to_owned(), |code, (_, letter)| code + letter)
    };
    let wrong = |case: &str| {
        let (text, targets, expected) = parse(case);
        let found: Vec<String> =
            check(model, &text, options, &targets).unwrap().iter().map(code).collect();
        (found != expected).then(|| format!("{case} gave {found:?}"))
    };
    let wrong: Vec<String> = cases.into_iter().filter_map(wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn notes_are_read_as_they_are_written() {
    assert_answers(&EN_CLINICAL, CheckOptions::default(), cases());
}

#[test]
fn capitals_and_line_endings_change_nothing() {
    let variants: Vec<String> =
        cases().flat_map(|case| [case.replace('¶', "\r¶"), case.replace(' ', "\u{a0}")]).collect();
    assert_answers(&EN_CLINICAL, CheckOptions::default(), variants.iter().map(String::as_str));
    for (text, targets, _) in cases().map(parse) {
        let answers =
            |text: &str| check(&EN_CLINICAL, text, CheckOptions::default(), &targets).unwrap();
        assert_eq!(answers(&text.to_ascii_uppercase()), answers(&text), "{text}");
    }
}

#[test]
#[cfg_attr(not(corpora), ignore = "needs NEGSCOPE_DATA")]
fn the_reported_faults_are_all_fixed() {
    let records = std::fs::read_to_string(data("../cases/clinical.jsonl")).unwrap();
    let answers = crate::support::negscope("check --input jsonl --offsets chars", &records).out;
    let json = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap();
    let expected: Vec<_> = records
        .lines()
        .flat_map(|line| json(line)["expected"].as_array().unwrap().clone())
        .collect();
    let found: Vec<_> = answers
        .lines()
        .flat_map(|line| json(line)["targets"].as_array().unwrap().clone())
        .map(|target| target["status"].clone())
        .collect();
    assert_eq!((found.len(), found), (42, expected));
}

#[test]
fn each_answer_names_its_cue() {
    let (text, targets, _) = parse("FHx:¶Return if no h/o «gout:n». «Asthma:a»");
    let found = check(&EN_CLINICAL, &text, CheckOptions::default(), &targets).unwrap();
    let cues = |finding: &Finding| {
        [finding.cue, finding.historical_cue, finding.hypothetical_cue, finding.other_person_cue]
            .map(|cue| &text[cue.range()])
    };
    assert_eq!(
        [cues(&found[0]), cues(&found[1])],
        [["no", "h/o", "if", "FHx"], ["", "", "", "FHx"]]
    );
    assert!(!found[0].present && !found[1].present);
}

#[test]
fn the_callers_section_counts_until_the_note_has_its_own() {
    for (section, case) in [
        ("Family History", "«Asthma:aO». Plan: «inhaler:a»"),
        ("family_history", "«Asthma:aO»"),
        ("PAST MEDICAL HISTORY:", "«Asthma:aH»"),
        ("History of present illness", "«Asthma:a»"),
        ("Anything else", "«Asthma:a»"),
    ] {
        assert_answers(&EN_CLINICAL, CheckOptions::default().with_section(section), [case]);
    }
}

#[test]
fn a_bad_target_is_named() {
    for bad in [Span::new(3, 1), Span::new(2, 2), Span::new(3, 99), Span::new(4, 5)] {
        let found = check(
            &EN_CLINICAL,
            "no é",
            CheckOptions::default(),
            &[Span::new(3, 5), bad, Span::new(0, 2)],
        );
        assert_eq!(found, Err(Error::BadSpan { what: "target", index: 1 }));
    }
}

#[test]
fn a_target_gets_the_same_answer_among_any_others_and_in_any_unit() {
    let mut rng = Rng::with_seed(5);
    let texts: Vec<String> = cases().map(|case| parse(case).0).collect();
    for round in 0..60 {
        let mut piece = |_| {
            if rng.bool() {
                texts[rng.usize(..texts.len())].clone()
            } else {
                awkward_text(&mut rng, if round == 0 { 2000 } else { 9 }, round > 0)
            }
        };
        let text = (0..8).map(&mut piece).collect::<Vec<_>>().join(" ") + " \n";
        let edges: Vec<usize> = (0..=text.len()).filter(|&at| text.is_char_boundary(at)).collect();
        let targets: Vec<Span> = (0..30)
            .map(|_| rng.usize(..edges.len() - 1))
            .map(|at| Span::new(edges[at], edges[edges.len().min(at + 2 + at % 9) - 1]))
            .collect();
        let together = check(&EN_CLINICAL, &text, CheckOptions::default(), &targets).unwrap();
        let mut offsets = Offsets::new(text.as_bytes(), Unit::Utf16);
        let in_units: Vec<Span> = targets.iter().map(|&target| offsets.in_unit(target)).collect();
        let in_units =
            check(&EN_CLINICAL, &text, CheckOptions::default().with_unit(Unit::Utf16), &in_units)
                .unwrap();
        for (finding, in_units) in together.iter().zip(in_units) {
            assert_eq!(
                check(&EN_CLINICAL, &text, CheckOptions::default(), &[finding.span]).unwrap(),
                [*finding],
                "{text:?}"
            );
            assert_eq!(
                (in_units.status, in_units.cue),
                (finding.status, offsets.in_unit(finding.cue)),
                "{text:?}"
            );
            assert_eq!(finding.cue.is_empty(), finding.status == Status::Affirmed, "{text:?}");
        }
    }
}

#[test]
fn checking_allocates_nothing() {
    let (text, targets, _) = parse("Denies «fever:n», chills or «rash:n».");
    let mut findings: Vec<Finding> = targets.into_iter().rev().map(Finding::new).collect();
    let mut memory = vec![0; EN_CLINICAL.workspace_size()];
    let counted = allocation_counter::measure(|| {
        Workspace::new(&EN_CLINICAL, &mut memory)
            .unwrap()
            .check(&text, CheckOptions::default(), &mut findings)
            .unwrap()
    });
    assert_eq!((counted.count_total, findings[0].status), (0, Status::Negated));
}

#[test]
fn spanish_has_negated_and_uncertain() {
    let model = Model::load(negscope_models::ES_CLINICAL).unwrap();
    assert_answers(
        &model,
        CheckOptions::default(),
        [
            "Refiere «tos:a», sin «fiebre:n» ni «disnea:n».",
            "Probable «neumonía:u».",
            "Paciente «afebril:a».",
        ],
    );
}

fn with_rules(rules: &str) -> Result<Vec<u8>, String> {
    let mut draft = ModelDraft::from(&*EN_CLINICAL);
    negscope_rules::add(&mut draft, rules).map_err(|error| error.to_string())?;
    Ok(draft.to_bytes().unwrap())
}

#[track_caller]
fn assert_rules(rules: &str, cases: &[&str]) {
    assert_answers(
        &Model::load(&with_rules(rules).unwrap()).unwrap(),
        CheckOptions::default(),
        cases.iter().copied(),
    );
}

#[test]
fn a_site_adds_and_turns_off_rules() {
    let rules = "# Ours\r\n$DENY: disavow{s|ed}\nNegated Forward: $DENY\n  | repudiates\nuncertain backward within 2: tbc\n\
        false: no show\nstop: whereupon\nheading other_person: kin\noff: likely";
    let cases = [
        "Disavowed «pain:n» whereupon «cough:a»",
        "Repudiates «pain:n»",
        "«Gout:a» of the toe tbc, «flu:u» tbc",
        "No show «clinic:a»",
        "Kin: «gout:aO»",
        "Likely «gout:a». Possible «flu:u».",
    ];
    assert_rules(rules, &cases);
    assert_rules("off: x", &["Likely «gout:u»."]);
}

#[test]
fn negex_and_context_files_load() {
    assert_rules(
        "sans any\t\t[PREN]\r\n\r\nin question\t[POSP]\nsave that [CONJ]",
        &["Sans any «pain:n» save that «gout:a»", "«Gout:u» in question"],
    );
    let context = r#"{"context_rules": [
        {"literal": "x", "category": "FAMILY", "direction": "FORWARD", "max_scope": 2, "allowed_types": null,
         "pattern": [{"LOWER": {"IN": ["step", "foster"]}}, {"LOWER": "-", "OP": "?"}, {"LOWER": "kin"}]},
        {"literal": "long ago", "category": "HISTORICAL", "direction": "BIDIRECTIONAL"}]}"#;
    assert_rules(
        context,
        &[
            "Step kin had «gout:aO» plus «flu:a»",
            "Foster-kin «gout:aO»",
            "«Flu:aH» long ago «gout:aH»",
        ],
    );
}

#[test]
#[cfg_attr(not(corpora), ignore = "needs NEGSCOPE_DATA")]
fn the_negex_kits_own_triggers_load() {
    assert_rules(
        &std::fs::read_to_string(data("negex/negex_triggers.txt")).unwrap(),
        &["Checked for «gout:n»"],
    );
}

#[test]
fn a_rule_that_cannot_be_honoured_is_named() {
    let context = |rule: &str| {
        format!(
            r#"{{"context_rules": [{{"literal": "a", "category": "FAMILY"}}, {{"literal": "b", {rule}}}]}}"#
        )
    };
    for (rules, expected) in [
        ("\nnegated: x".to_owned(), "line 2: a cue needs `forward`"),
        ("negatd forward: x".to_owned(), "line 1: the words before the colon"),
        ("stop: {a|b".to_owned(), "line 1: a { has no }"),
        ("stop: $X".to_owned(), "line 1: a $ names no set"),
        (
            format!("stop: {}", "{a|b|c|d} ".repeat(12)),
            "line 1: the file's choices come to more than",
        ),
        (format!("stop: {}", "a ".repeat(17)), "line 1: a phrase must have 1 to 16 tokens"),
        ("negated forward: x\nnegated backward within 3: x".to_owned(), "line 2: an earlier rule"),
        ("a [PREN]\nb [WHAT]".to_owned(), "line 2: a NegEx trigger"),
        (context(r#""category": "ALLERGY""#), "rule 2: its category"),
        (
            context(r#""category": "FAMILY", "allowed_types": ["DRUG"]"#),
            "rule 2: allowed_types cannot be honoured",
        ),
        (
            context(r#""category": "FAMILY", "pattern": "b+""#),
            "rule 2: its pattern is a regular expression",
        ),
        (
            context(r#""category": "FAMILY", "pattern": [{"LOWER": "b", "OP": "*"}]"#),
            "rule 2: a token of its pattern",
        ),
    ] {
        let message = with_rules(&rules).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
}
