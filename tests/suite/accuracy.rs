//! No built-in model falls below the figure that `docs/accuracy.md` publishes.

use std::fs;

use serde_json::Value;

use crate::support::{data, negscope, root};

const PAGE: &str = include_str!("../../docs/accuracy.md");

/// `published` must stand on the page, and `found` must round to no less.
fn assert_published(found: f64, published: &str) {
    let words = PAGE.split(|c: char| !c.is_ascii_digit() && c != '.');
    assert!(words.into_iter().any(|word| word == published), "the page does not say {published}");
    let decimals = published.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let rounded: f64 = format!("{found:.decimals$}").parse().unwrap();
    assert!(rounded >= published.parse().unwrap(), "{found} is below {published}");
}

fn eval(options: &str, corpora: &[&str]) -> Value {
    let paths: Vec<String> = corpora.iter().map(|path| data(path).display().to_string()).collect();
    serde_json::from_str(
        &negscope(&format!("eval --format json {options} {}", paths.join(" ")), "").out,
    )
    .unwrap()
}

/// Each record of a file, with the command's answer to it.
fn answers(call: &str, path: &std::path::Path) -> Vec<[Value; 2]> {
    let records = fs::read_to_string(path).unwrap();
    let pair = |(record, answer)| [record, answer].map(|line| serde_json::from_str(line).unwrap());
    records.lines().zip(negscope(call, &records).out.lines()).map(pair).collect()
}

fn f1(pairs: impl Iterator<Item = [bool; 2]>) -> f64 {
    let (both, either) = pairs.fold((0, 0), |(both, either), [a, b]| {
        (both + u32::from(a && b), either + u32::from(a) + u32::from(b))
    });
    200.0 * f64::from(both) / f64::from(either)
}

#[test]
#[cfg_attr(not(corpora), ignore = "needs NEGSCOPE_DATA")]
fn english_scopes() {
    let test = ["cd-sco/test-cardboard.txt", "cd-sco/test-circle.txt"];
    let wiki = ["lexical", "mw", "prefixal", "simple", "suffixal", "unseen"]
        .map(|name| format!("simple-wiki/{name}_full.conll"));
    for (model, published) in [
        ("en", ["92.47", "77.11", "94.10", "88.38", "65.57", "91.99"]),
        ("en-tiny", ["92.65", "77.11", "93.85", "88.29", "66.51", "91.55"]),
    ] {
        let with_gold_cues = format!("-m {model} --gold-cues");
        let (gold, own) = (eval(&with_gold_cues, &test), eval(&format!("-m {model}"), &test));
        let wiki = eval(&with_gold_cues, &wiki.each_ref().map(String::as_str));
        let found = [
            &gold["scope_tokens"]["f1"],
            &gold["scopes"]["recall"],
            &own["cues"]["f1"],
            &own["scope_tokens"]["f1"],
            &own["full"]["f1"],
            &wiki["scope_tokens"]["f1"],
        ];
        found
            .into_iter()
            .zip(published)
            .for_each(|(found, published)| assert_published(found.as_f64().unwrap(), published));
    }
}

#[test]
#[cfg_attr(not(corpora), ignore = "needs NEGSCOPE_DATA")]
fn tags_roles_and_spanish() {
    let nubes =
        ["nubes/nubes-brat.tar.gz/NUBes/SAMPLE-001", "nubes/nubes-brat.tar.gz/NUBes/SAMPLE-010"];
    let (negation, doubt) =
        (eval("-m es-clinical", &nubes), eval("-m es-clinical --classes hedge", &nubes));
    let roles = eval("--roles", &["propbank-ewt/ewt-test.srl.tsv"]);
    for (found, published) in [
        (&eval("--tags", &["ud-ewt/en_ewt-ud-test.conllu"])["accuracy"], "94.92"),
        (&roles["roles"]["f1"], "82.62"),
        (&roles["without_neg_and_mod"]["f1"], "74.06"),
        (&negation["cues"]["f1"], "94.85"),
        (&negation["scope_tokens"]["f1"], "88.28"),
        (&doubt["cues"]["f1"], "82.62"),
        (&doubt["scope_tokens"]["f1"], "70.33"),
    ] {
        assert_published(found.as_f64().unwrap(), published);
    }
}

#[test]
#[cfg_attr(not(corpora), ignore = "needs NEGSCOPE_DATA")]
fn clinical_findings() {
    for (corpus, published) in
        [("negex/reports-1-60.jsonl", "98.8"), ("e3c/train-documents.jsonl", "83.9")]
    {
        let answers = answers("check --input jsonl --offsets chars", &data(corpus));
        let targets = answers.iter().flat_map(|[record, answer]| {
            record["expected"].as_array().unwrap().iter().zip(answer["targets"].as_array().unwrap())
        });
        assert_published(
            f1(targets.map(|(wanted, found)| [wanted == "negated", found["status"] == "negated"])),
            published,
        );
    }
}

fn translation_f1(path: &std::path::Path) -> f64 {
    f1(answers("compare", path)
        .iter()
        .map(|[record, answer]| [record["negation_error"] == true, answer["error"] == true]))
}

#[test]
#[cfg_attr(not(corpora), ignore = "needs NEGSCOPE_DATA")]
fn real_translations() {
    assert_published(translation_f1(&data("mt-negation/tr-de.jsonl")), "50.8");
}

#[test]
fn model_written_translations() {
    assert_published(translation_f1(&root().join("tests/pairs/development.jsonl")), "96.5");
    assert_published(translation_f1(&root().join("tests/pairs/held-out.jsonl")), "94.0");
}

#[test]
fn models_keep_to_their_sizes() {
    for (name, kibibytes) in
        [("en", 4096), ("en-tiny", 128), ("en-clinical", 1536), ("es-clinical", 1536)]
    {
        assert!(negscope_models::by_name(name).unwrap().len() <= kibibytes << 10, "{name}");
    }
}
