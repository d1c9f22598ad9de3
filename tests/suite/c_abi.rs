//! The C ABI, through C programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use negscope_core::clinical::CheckOptions;
use negscope_core::{Offsets, Unit};
use negscope_corpus::Negation;
use tempfile::TempDir;

use crate::clinical::{EN_CLINICAL, cases, check, parse};
use crate::support::{BUILT, STORY, negscope, root, run, tag};

enum Link {
    Static,
    Shared,
}

fn compile(source: &str, link: Link, folder: &TempDir) -> PathBuf {
    let program = folder.path().join("program");
    let mut cc = Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
    cc.current_dir(root())
        .args([
            "-std=c99",
            "-Wall",
            "-Wextra",
            "-pedantic",
            "-Werror",
            "-pthread",
            "-Iinclude",
            source,
            "-o",
        ])
        .arg(&program);
    match link {
        Link::Static => cc.arg(BUILT.join("libnegscope.a")).args(["-ldl", "-lm"]),
        Link::Shared => cc
            .arg("-L")
            .arg(&*BUILT)
            .arg("-lnegscope")
            .arg(format!("-Wl,-rpath,{}", BUILT.display())),
    };
    let outcome = run(&mut cc, b"");
    assert_eq!(outcome.status, 0, "{}", outcome.err);
    program
}

fn output(program: &Path, arguments: &[&str]) -> String {
    let outcome = run(Command::new(program).current_dir(root()).args(arguments), b"");
    assert_eq!((outcome.status, outcome.err.as_str()), (0, ""));
    outcome.out
}

#[test]
fn the_header_is_what_cbindgen_writes() {
    let (ffi, header) = (root().join("negscope-ffi"), root().join("include/negscope.h"));
    let config = cbindgen::Config::from_file(ffi.join("cbindgen.toml")).unwrap();
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(ffi.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    assert!(fs::read(header).unwrap() == generated, "run the tests once with UPDATE_HEADER=1");
}

#[test]
fn the_example_runs_with_either_library() {
    for link in [Link::Static, Link::Shared] {
        let folder = TempDir::new().unwrap();
        assert_eq!(
            output(&compile("examples-c/tag.c", link, &folder), &[]),
            "cue: not\nscope: He was driving the car\n"
        );
    }
}

#[test]
fn the_record_processor_gives_rusts_answers_on_eight_threads() {
    let (mut input, mut expected) = (String::new(), String::new());
    for (text, targets, _) in cases().map(parse).filter(|(text, ..)| !text.contains('\n')) {
        for finding in check(&EN_CLINICAL, &text, CheckOptions::default(), &targets).unwrap() {
            input += &format!("{} {}\t{text}\n", finding.span.start, finding.span.end);
            expected += &format!(
                "{}\t{}present\n",
                finding.status.name(),
                if finding.present { "" } else { "not " }
            );
        }
    }
    let folder = TempDir::new().unwrap();
    let outcome = run(
        &mut Command::new(compile("examples-c/records.c", Link::Shared, &folder)),
        input.repeat(30).as_bytes(),
    );
    assert_eq!((outcome.status, outcome.out), (0, expected.repeat(30)));
}

#[test]
fn the_interpreter_gives_rusts_answers() {
    let mut expected = String::new();
    for reading in
        crate::interpret::interpret(STORY).into_iter().filter_map(|negation| negation.reading)
    {
        expected += &format!("{}\n", reading.counterpart);
        for found in reading.interpretations {
            expected += &format!("  {:.1} {:8} {}\n", found.score, found.role, found.text);
        }
    }
    let folder = TempDir::new().unwrap();
    assert!(expected.lines().count() > 10);
    assert_eq!(
        output(&compile("examples-c/interpret.c", Link::Shared, &folder), &[STORY]),
        expected
    );
}

#[test]
fn a_program_built_against_the_first_header_still_runs() {
    let folder = TempDir::new().unwrap();
    // A quoted include looks beside its source first.
    assert_eq!(
        output(&compile("tests/version-1/program.c", Link::Shared, &folder), &[]),
        "2 18\nShe signed.\nV\n0 1\n4 -1\n"
    );
}

#[test]
fn bad_input_gets_its_own_status() {
    let folder = TempDir::new().unwrap();
    assert_eq!(
        output(&compile("tests/c/statuses.c", Link::Shared, &folder), &["models/en.nsm"]),
        ""
    );
}

#[test]
fn rust_c_and_the_command_agree_on_a_whole_file() {
    let folder = TempDir::new().unwrap();
    let program = compile("tests/c/dump.c", Link::Shared, &folder);
    // Long enough for the command to share it among threads, and with one sentence past the window.
    let text = [STORY, "\n"].concat().repeat(50) + &"és not so and ".repeat(150);
    let file = folder.path().join("text.txt");
    fs::write(&file, &text).unwrap();
    for (unit, name, number) in
        [(Unit::Bytes, "bytes", "0"), (Unit::Chars, "chars", "1"), (Unit::Utf16, "utf16", "2")]
    {
        let mut from_rust: Vec<Negation> = tag(&text)
            .into_iter()
            .map(|negation| Negation { sentence: None, ..negation })
            .collect();
        let mut offsets = Offsets::new(text.as_bytes(), unit);
        from_rust
            .iter_mut()
            .flat_map(Negation::spans_mut)
            .for_each(|span| *span = offsets.in_unit(*span));
        assert!(from_rust.len() > 900);

        let answer: serde_json::Value = serde_json::from_str(
            &negscope(&format!("tag --offsets {name} --threads 3"), &text).out,
        )
        .unwrap();
        assert_eq!(
            serde_json::from_value::<Vec<Negation>>(answer["negations"].clone()).unwrap(),
            from_rust
        );
        for buffer_size in ["1", "1000000"] {
            let lines = output(&program, &[file.to_str().unwrap(), buffer_size, number]);
            assert_eq!(
                lines
                    .lines()
                    .map(|line| serde_json::from_str(line).unwrap())
                    .collect::<Vec<Negation>>(),
                from_rust
            );
        }
    }
}
