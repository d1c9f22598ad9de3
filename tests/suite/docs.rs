//! The examples of the README and the manual do what they say.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{BUILT, data, root, run};

fn pages() -> impl Iterator<Item = PathBuf> {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    pages
        .filter(|path| path.extension().is_some_and(|kind| kind == "md"))
        .chain([root().join("README.md")])
}

/// Each fenced block's language and lines.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// A folder that looks like a checkout after `cargo build --release`.
fn checkout() -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in ["examples-c", "include", "models", "tests"] {
        symlink(root().join(name), folder.path().join(name)).unwrap();
    }
    fs::create_dir(folder.path().join("target")).unwrap();
    symlink(&*BUILT, folder.path().join("target/release")).unwrap();
    folder
}

fn shell(command: &str, folder: &Path) -> String {
    let mut bash = Command::new("bash");
    bash.args(["-o", "pipefail", "-c", command]).current_dir(folder);
    bash.env("PATH", format!("{}:{}", BUILT.display(), std::env::var("PATH").unwrap()));
    if cfg!(corpora) {
        bash.env("NEGSCOPE_DATA", data(""));
    }
    let outcome = run(&mut bash, b"");
    assert_eq!(outcome.status, 0, "{command}: {}", outcome.err);
    outcome.out
}

/// A `console` block is run, and any output that it shows is compared. A `text` block whose first
/// line is `# NAME` is saved as that file. The trainer's tests and `.ci` run the other examples.
#[test]
fn console_examples_print_what_they_show() {
    let mut ran = 0;
    for path in pages() {
        let (page, folder) = (fs::read_to_string(path).unwrap(), checkout());
        for (language, code) in blocks(&page) {
            if let Some(name) = code
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("# "))
                .filter(|_| language == "text")
            {
                fs::write(folder.path().join(name), code).unwrap();
            }
            for example in
                format!("\n{code}").split("\n$ ").skip(1).filter(|_| language == "console")
            {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let command = command.replace("cargo run -q --release --", "negscope");
                let is_run_elsewhere =
                    command.starts_with("cargo ") || command.starts_with("negscope-train ");
                if !is_run_elsewhere && (cfg!(corpora) || !command.contains("NEGSCOPE_DATA")) {
                    let printed = shell(&command, folder.path());
                    assert!(
                        shown.is_empty() || printed.trim_end() == shown,
                        "{command} printed\n{printed}"
                    );
                    ran += 1;
                }
            }
        }
    }
    assert!(ran > 20, "{ran}");
}

#[test]
fn the_readmes_programs_run() {
    let (readme, folder) = (fs::read_to_string(root().join("README.md")).unwrap(), checkout());
    for (language, compiler) in [("c", "cc -std=c99"), ("cpp", "c++ -std=c++17")] {
        let (_, code) = blocks(&readme).find(|&(found, _)| found == language).unwrap();
        fs::write(folder.path().join(format!("first.{language}")), format!("{code}\n")).unwrap();
        // The README's test command needs no C++ compiler.
        if language == "c" || Command::new("c++").arg("--version").output().is_ok() {
            let build = format!(
                "{compiler} -Wall -Werror -Iinclude first.{language} target/release/libnegscope.a -lpthread -ldl -lm"
            );
            assert!(!shell(&format!("{build} -o first && ./first"), folder.path()).is_empty());
        }
    }
}

#[test]
fn links_lead_somewhere() {
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        for link in page
            .split("](")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(')')?.0))
            .filter(|link| !link.contains([':', ' ']))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || {
                let slug = |heading: &str| {
                    heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-")
                };
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(
                target.exists() && (anchor.is_empty() || has_anchor()),
                "{}: {link}",
                path.display()
            );
        }
    }
}
