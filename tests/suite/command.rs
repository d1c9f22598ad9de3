//! The `negscope` command.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{BUILT, STORY, negscope};

const SEM: &str = "s\t0\t0\tIt\t_\t_\t_\t_\t_\t_\ns\t0\t1\tis\t_\t_\t_\t_\t_\t_\ns\t0\t2\tunsafe\t_\t_\t_\tun\t_\t_\n\ns\t1\t0\tNot\t_\t_\t_\t***\ns\t1\t1\tme\t_\t_\t_\t***\n\n";

fn lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_record_keeps_its_id() {
    let outcome = negscope(
        "tag --input jsonl --format jsonl",
        r#"{"id":1e400,"other":[],"text":"She is unwell but has no fever."}"#,
    );
    assert!(
        outcome
            .out
            .starts_with(r#"{"id":1e400,"negations":[{"cue":[[7,9]],"scope":[[0,6],[9,13]],"#),
        "{}",
        outcome.out
    );
    assert!(outcome.out.contains(r#"{"cue":[[22,24]],"scope":[[0,3],[18,21],[25,30]],"#));
}

#[test]
fn every_document_gives_one_line() {
    let counts = |output: String| -> Vec<usize> {
        lines(&output).iter().map(|line| line["negations"].as_array().unwrap().len()).collect()
    };
    assert_eq!(counts(negscope("tag --input lines", "no\r\n\nyes\nnot never").out), [1, 0, 0, 2]);
    assert_eq!(counts(negscope("tag", "").out), [0]);
    assert_eq!(negscope("tag --input lines", "").out, "");
}

#[test]
fn a_bad_record_gets_an_error_in_its_place_without_its_text() {
    let input = [
        &br#"{"id":"a","text":"no"}"#[..],
        b"secret",
        br#"{"id":3,"text":["secret"]}"#,
        b"",
        b"{\"text\":\"secret \xff\"}",
        br#"["secret","secret"]"#,
        br#"{"id":null,"text":"no"}"#,
    ];
    let outcome = negscope("tag --input jsonl", input.join(&b'\n'));
    let answers = lines(&outcome.out);
    assert_eq!(
        answers.iter().map(|line| line.get("error").is_some()).collect::<Vec<_>>(),
        [false, true, true, true, true, false]
    );
    assert_eq!(
        (outcome.status, &answers[2]["id"], answers[5].get("id")),
        (1, &json!(3), Some(&Value::Null))
    );
    assert!(outcome.err.contains("stdin: line 5: this is not UTF-8"), "{}", outcome.err);
    assert!(!(outcome.out + &outcome.err).contains("secret"));
}

#[test]
fn a_missing_file_spares_the_others() {
    let outcome = negscope("tag absent.txt tests/story.txt", "");
    let answers = lines(&outcome.out);
    assert!(answers[0]["error"].as_str().unwrap().starts_with("absent.txt: "));
    assert_eq!((outcome.status, &answers[1]), (1, &lines(&negscope("tag", STORY).out)[0]));
}

#[test]
fn wrong_calls_exit_with_2_and_bad_models_with_1() {
    for call in [
        "tag --gold-cues",
        "tag --model xx",
        "tag --threads 0",
        "tag --offsets words",
        "bench --bilstm 5",
        "eval --format html",
    ] {
        assert_eq!(negscope(call, "").status, 2, "{call}");
    }
    let outcome = negscope("tag --model tests/story.txt", "");
    assert_eq!((outcome.status, outcome.err.contains("not a negscope model")), (1, true));
}

#[test]
fn encodings_give_the_same_offsets() {
    let text = "Café is not open";
    let expected = negscope("tag", text).out;
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(negscope("tag", format!("\u{feff}{text}")).out, expected);
    assert_eq!(negscope("tag", [&[0xFF, 0xFE], &utf16[..]].concat()).out, expected);
    assert_eq!(negscope("tag --encoding windows-1252", b"Caf\xe9 is not open").out, expected);
    assert_eq!(
        negscope("tag", b"n\0o\0").status,
        1,
        "UTF-16 with no mark must not pass for text with no cue"
    );
    assert_eq!(
        lines(&negscope("tag --offsets utf16", "😀 no").out)[0]["negations"][0]["cue"],
        json!([[3, 5]])
    );
}

#[test]
fn people_see_marks_and_no_control_characters() {
    let outcome = negscope("tag --format text", "Fine.\n\nHe was not\ndriving\x1b the car.");
    assert!(
        outcome.out.starts_with("stdin:3: [He was] <not> [driving the car]. ("),
        "{}",
        outcome.out
    );
}

#[test]
fn html_keeps_text_as_text() {
    let page = negscope("tag --format html", "It is not <script>alert(1)</script> &amp; so").out;
    assert!(page.contains("<mark class=\"cue\">not</mark>") && page.ends_with("</html>\n"));
    assert!(!page.contains("<script") && page.contains("&lt;") && page.contains("&amp;"));
}

#[test]
fn sem_columns_go_in_and_come_out() {
    let marks = |arguments: &str, input: &str| -> Vec<String> {
        negscope(arguments, input)
            .out
            .lines()
            .map(|row| row.split('\t').skip(7).take(2).collect::<Vec<_>>().join(" "))
            .collect()
    };
    assert_eq!(
        marks("tag --input sem --format sem", SEM),
        ["_ It", "_ is", "un safe", "", "Not _", "_ me", ""]
    );
    assert_eq!(
        marks("tag --input sem --gold-cues", SEM),
        ["_ It", "_ is", "un safe", "", "***", "***", ""]
    );
    assert_eq!(
        marks("tag --format sem", "Go. It is unsafe"),
        ["***", "***", "", "_ It", "_ is", "un safe", ""]
    );
}

#[test]
fn threads_change_nothing() {
    let input = STORY.repeat(40);
    assert_eq!(
        negscope("tag --input lines --threads 1", &input).out,
        negscope("tag --input lines --threads 4", &input).out
    );
}

#[test]
fn a_program_can_wait_for_each_answer() {
    let mut command = Command::new(BUILT.join("negscope"));
    let mut child = command
        .args(["tag", "--input", "jsonl"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for id in 0..3 {
        writeln!(child.stdin.as_ref().unwrap(), "{}\n", json!({ "id": id, "text": "no" })).unwrap();
        assert_eq!(lines(&answers.next().unwrap().unwrap())[0]["id"], id);
    }
    drop(child.stdin.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn eval_scores_and_analyses() {
    let scores = &lines(&negscope("eval --format json", SEM).out)[0];
    assert_eq!(
        [&scores["cues"]["tp"], &scores["cues"]["fp"], &scores["scope_tokens"]["fp"]],
        [1, 1, 4]
    );
    let analysis = &lines(&negscope("eval --errors --format json", SEM).out)[0];
    assert_eq!(
        analysis["groups"][0],
        json!({ "name": "prefix cue", "count": 1, "word_accuracy": 0.0, "exact": 0.0 })
    );
    assert!(negscope("eval --errors --format html", SEM).out.contains("<td>gold</td>"));
}

#[test]
fn bench_reports_its_fields() {
    for (call, calls) in [
        ("bench --seconds 0 --format json --kernel plain", 2),
        ("bench --bilstm 9x7 --tokens 3 --seconds 0 --format json --kernel plain", 64),
    ] {
        let report = &lines(&negscope(call, "Not one. Two.").out)[0];
        assert_eq!((&report["calls"], &report["kernel"]), (&json!(calls), &json!("plain")));
        assert!(report["p50_us"].is_number() && report["p99_us"].is_number());
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let endless = negscope("tag --input lines /dev/zero -", "No.");
    assert!(endless.status == 1 && endless.err.contains("larger than 256 MiB"), "{}", endless.err);
    assert_eq!(endless.out.lines().count(), 2);
    let targets = format!(r#"{{"text":"a","targets":[{}[0,1]]}}"#, "[0,1],".repeat(1_000_000));
    assert!(negscope("check --input jsonl", targets).err.contains("more than 1000000 targets"));
    let deep =
        format!(r#"{{"text":"No.","other":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    assert_eq!(negscope("tag --input jsonl", deep).status, 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let shell = |rest: &str| {
        let call = format!(
            "set -o pipefail; '{}' tag --input lines {rest}",
            BUILT.join("negscope").display()
        );
        crate::support::run(
            Command::new("bash").args(["-c", &call]),
            "No.\n".repeat(20_000).as_bytes(),
        )
    };
    let (closed, full) = (shell("| head -1"), shell("> /dev/full"));
    assert_eq!((closed.status, closed.err.as_str()), (0, ""));
    assert!(full.status == 1 && full.err.contains("cannot write the output"), "{}", full.err);
}

#[test]
fn bare_carriage_returns_are_read_or_named() {
    let folder = tempfile::TempDir::new().unwrap();
    let rules = folder.path().join("rules.txt");
    std::fs::write(&rules, "# Ours\rnegated forward: nada\r").unwrap();
    let checked = negscope(
        &format!("check --input jsonl --rules {}", rules.display()),
        r#"{"text":"nada gout","targets":[[5,9]]}"#,
    );
    assert!(checked.out.contains(r#""status":"negated""#), "{}", checked.out);
    let lines = negscope("tag --input lines", "No.\rNever.\r");
    assert!(lines.status == 1 && lines.err.contains("bare CR"), "{}", lines.err);
}
