//! What the tests share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use negscope_core::{Model, Span, Workspace};
use negscope_corpus::{Negation, Passage, Task};

pub const STORY: &str = include_str!("../story.txt");

pub static EN: LazyLock<Model> = LazyLock::new(|| Model::load(negscope_models::EN).unwrap());

/// The folder that holds the command and the libraries, freshly built.
pub static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let profile = folder.file_name().unwrap().to_str().unwrap().replace("debug", "dev");
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(root())
        .args(["build", "--quiet", "--profile", &profile, "--target-dir"])
        .arg(folder.parent().unwrap());
    assert!(cargo.status().unwrap().success());
    folder
});

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A path in the corpus folder. A relative `NEGSCOPE_DATA` starts from the repository's root.
pub fn data(path: &str) -> PathBuf {
    root().join(std::env::var_os("NEGSCOPE_DATA").expect("NEGSCOPE_DATA is set")).join(path)
}

pub fn with_workspace<T>(model: &Model, work: impl FnOnce(&mut Workspace) -> T) -> T {
    work(&mut Workspace::new(model, &mut vec![0xA5; model.workspace_size()]).unwrap())
}

pub fn tag(text: &str) -> Vec<Negation> {
    let passage = Passage { text: text.to_owned(), ..Passage::default() };
    with_workspace(&EN, |workspace| Task::default().predict(workspace, &passage).unwrap())
}

/// The text of some spans, with a bar between each two.
pub fn words(text: &str, spans: &[Span]) -> String {
    spans.iter().map(|span| &text[span.range()]).collect::<Vec<_>>().join("|")
}

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn run(command: &mut Command, input: &[u8]) -> Outcome {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A program that refuses its arguments never reads its input.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// Runs the command from the repository's root, with arguments that spaces divide.
pub fn negscope(arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
    run(
        Command::new(BUILT.join("negscope")).current_dir(root()).args(arguments.split(' ')),
        input.as_ref(),
    )
}
