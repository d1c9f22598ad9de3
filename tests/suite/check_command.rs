//! `negscope check` and `negscope rules`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::negscope;

/// Runs the command with `{}` standing for a folder that holds `terms.txt` and `rules.txt`.
fn in_folder(calls: &[&str], input: &str) -> crate::support::Outcome {
    let folder = TempDir::new().unwrap();
    fs::write(
        folder.path().join("terms.txt"),
        "\u{feff}Fever\r\n\r\nchest pain\npain\ntype 2 diabetes\nfebrile\nC. diff\nCA\n",
    )
    .unwrap();
    fs::write(folder.path().join("rules.txt"), "negated forward: sine").unwrap();
    calls
        .iter()
        .map(|call| negscope(&call.replace("{}", folder.path().to_str().unwrap()), input))
        .collect::<Vec<_>>()
        .pop()
        .unwrap()
}

#[test]
fn a_record_is_answered_in_its_targets_order() {
    let outcome = negscope(
        "check --input jsonl --offsets chars",
        r#"{"id":7,"text":"É: no h/o gout","targets":[[10,14],[0,1]],"section":null}"#,
    );
    let flags = |historical, present| json!({ "historical": historical, "hypothetical": false, "other_person": false, "present": present });
    let mut expected = [flags(true, false), flags(false, true)];
    let rest = [
        json!({ "span": [10, 14], "status": "negated", "cue": [[3, 5]], "historical_cue": [[6, 9]] }),
        json!({ "span": [0, 1], "status": "affirmed", "cue": [] }),
    ];
    expected.iter_mut().zip(rest).for_each(|(target, rest)| {
        target.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone())
    });
    assert_eq!(
        serde_json::from_str::<Value>(&outcome.out).unwrap(),
        json!({ "id": 7, "targets": expected })
    );
}

#[test]
fn bad_targets_are_named_and_the_note_is_not_quoted() {
    let records = [
        r#""targets":[[0,2],[9,3]]"#,
        r#""targets":[[0,2],[-1,"secret"]]"#,
        r#""x":1"#,
        r#""targets":[],"section":3"#,
        r#""targets":[]"#,
    ];
    let outcome = negscope(
        "check --input jsonl",
        records.map(|rest| format!("{{\"text\":\"secret\",{rest}}}\n")).concat(),
    );
    let lines: Vec<&str> = outcome.out.lines().collect();
    for (line, expected) in lines.iter().zip([
        "line 1: target 1,",
        "line 2: target 1,",
        "needs \\\"targets",
        "section",
        "{\"targets\":[]}",
    ]) {
        assert!(line.contains(expected), "{line}");
    }
    assert_eq!(
        (outcome.status, lines.len(), (outcome.err + &outcome.out).contains("secret")),
        (1, 5, false)
    );
    assert_eq!(negscope("check", "no gout").status, 2);
}

#[test]
fn terms_are_found_whole_and_longest() {
    let note = "No CHEST \u{a0}pain or feverfew, can't say. Afebrile. Type 1 diabetes, h/o type-2 diabetes, c. diff. Sore chest\n\nPain";
    let expected = [
        "CHEST pain: negated (No)",
        "febrile: negated (A)",
        "type-2 diabetes: affirmed, historical (h/o)",
        "c. diff: affirmed, historical (h/o)",
        "Pain: affirmed",
    ];
    let found = in_folder(&["check --terms {}/terms.txt --format text"], note).out;
    assert_eq!(
        found.lines().map(|line| line.trim_start_matches("stdin: ")).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn tables_give_a_row_for_each_target() {
    let expected = "id,start,end,target,term,status,present,historical,hypothetical,other_person,cue,historical_cue,hypothetical_cue,other_person_cue,error\n\
        '=1+1,0,5,fever,Fever,negated,false,false,false,false,'-ve,,,,\n\
        b,8,12,pain,pain,affirmed,true,false,false,false,,,,,\n";
    for (input, table) in [
        ("csv", "MRN,Note\n=1+1,fever -ve\nb,\"ok, so\n\npain\"\nc,well\n"),
        (
            "csv",
            "\u{feff}Export of May\r\n\r\nmrn;NOTE \r\n=1+1;fever -ve\r\n;\r\nb;\"ok, so\n\npain\"",
        ),
        ("tsv", "note\tmrn\nfever -ve\t=1+1\nok, so, pain\tb\n"),
    ] {
        let outcome = in_folder(
            &[&format!(
                "check --terms {{}}/terms.txt --input {input} --format csv --text-column note --id-column mrn"
            )],
            table,
        );
        assert_eq!((outcome.out.as_str(), outcome.status), (expected, 0), "{table}");
    }
}

#[test]
fn a_broken_table_loses_nothing_in_silence() {
    for (table, expected) in [
        ("id,text\n1,no fever, no pain\n2,fever\n", "line 2: this row's cells do not match"),
        ("id,text\n1,fever\n2,\"no fever\n3,pain\n", "line 3: a quote in this row is never closed"),
        ("id,note\n1,fever\n", "no header has a column named text"),
    ] {
        let outcome = in_folder(&["check --terms {}/terms.txt --input csv"], table);
        assert!(
            outcome.status == 1 && outcome.err.contains(expected) && outcome.out.contains(expected),
            "{}",
            outcome.err
        );
    }
}

#[test]
fn rules_work_from_a_file_and_from_a_compiled_model() {
    let expected = "stdin: fever: negated (Sine)\nstdin: pain: negated (no)\n";
    let check = "check --terms {}/terms.txt --format text";
    assert_eq!(
        in_folder(&[&format!("{check} --rules {{}}/rules.txt")], "Sine fever. no pain").out,
        expected
    );
    assert_eq!(
        in_folder(
            &["rules {}/rules.txt -o {}/site.nsm", &format!("{check} -m {{}}/site.nsm")],
            "Sine fever. no pain"
        )
        .out,
        expected
    );
    let replaced = in_folder(
        &["rules {}/rules.txt --replace -o {}/site.nsm", &format!("{check} -m {{}}/site.nsm")],
        "Sine fever. no pain",
    )
    .out;
    assert_eq!(replaced, expected.replace("negated (no)", "affirmed"));
}

#[test]
fn a_stray_quote_does_not_merge_two_patients() {
    let table = "id,text\n1,\"No fever\n2,Has pain\n3,\"Denies pain\"\n4,\"A 2\"\" cut\nno fever\"\nsecret,x,y\n";
    let outcome = in_folder(&["check --terms {}/terms.txt --input csv --format jsonl"], table);
    let lines: Vec<Value> = outcome.out.lines().map(|line| line.parse().unwrap()).collect();
    assert!(
        lines[0]["error"].as_str().unwrap().contains("line 2: a quote in this row is never closed")
    );
    assert_eq!(
        (&lines[1]["id"], &lines[1]["targets"][0]["status"]),
        (&json!("4"), &json!("negated"))
    );
    assert!(outcome.status == 1 && lines.len() == 3 && !outcome.out.contains("secret"));
}

#[test]
fn a_broken_row_is_named_by_its_line() {
    for (table, message) in [
        ("id,text\n1,\"No fever\n2,\"Has pain\n3,x\n", "line 2: a quote"),
        ("id,text\r1,\"No fever\r2,\"Has pain\"\r3,x\r", "line 2: a quote"),
        ("id,text,\"x\n1,No fever\n", "line 1: a quote"),
        ("Title\r\ntext,id\r\n\r\nNo fever or\r\npain,1\r\n", "line 4: this row's cells"),
    ] {
        let outcome = in_folder(&["check --terms {}/terms.txt --input csv"], table);
        assert!(outcome.status == 1 && outcome.err.contains(message), "{table:?}: {}", outcome.err);
    }
    let sound = "id,height,text\n1,5'10\",\"No fever\nHas pain\"\n";
    assert_eq!(in_folder(&["check --terms {}/terms.txt --input csv"], sound).status, 0);
}

#[test]
fn lists_that_would_match_nothing_are_refused() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("list.txt");
    for (option, list, message) in [
        ("terms", "fever,C001", "line 1: this looks like two columns"),
        (
            "terms",
            "pain, chest;\n1,25-diol\n\"N,N-x\"\nfever\tC001",
            "line 4: this looks like two columns",
        ),
        ("rules", "negated forward: disavows, rejects", "put | between phrases"),
        ("rules", "negated forward: \"disavows\"", "without quotes"),
        ("rules", "# nothing yet", "no rules"),
    ] {
        fs::write(&file, list).unwrap();
        let outcome = negscope(&format!("check --input jsonl --{option} {}", file.display()), "");
        assert!(outcome.status == 1 && outcome.err.contains(message), "{list}: {}", outcome.err);
    }
    for rules in ["negated forward: disavows  # ours", "disavows,[PREN]"] {
        fs::write(&file, rules).unwrap();
        let call = format!("check --input jsonl --rules {}", file.display());
        assert!(
            negscope(&call, r#"{"text":"Disavows pain","targets":[[9,13]]}"#)
                .out
                .contains("negated")
        );
    }
}

#[test]
fn calls_that_would_lose_something_are_wrong() {
    for call in [
        "rules {}/rules.txt -o {}/./rules.txt",
        "check --terms {}/terms.txt --text-column note",
        "interpret -m en-tiny",
    ] {
        assert_eq!(in_folder(&[call], "").status, 2, "{call}");
    }
}

#[cfg(unix)]
#[test]
fn a_model_is_written_through_a_link_and_never_over_a_special_file() {
    let folder = TempDir::new().unwrap();
    let [model, link, socket] = ["model", "link", "socket"].map(|name| folder.path().join(name));
    fs::write(&model, "old").unwrap();
    std::os::unix::fs::symlink(&model, &link).unwrap();
    let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    let statuses = [&link, &socket]
        .map(|path| negscope(&format!("rules --rules-only -o {}", path.display()), "").status);
    assert!(statuses == [0, 1] && link.is_symlink() && !socket.is_file());
    assert!(negscope_core::Model::load(&fs::read(model).unwrap()).is_ok());
}
