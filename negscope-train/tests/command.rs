//! `negscope-train` as its users call it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use candle_core::{Device, Tensor};
use negscope_core::{Model, Workspace};
use negscope_corpus::{Passage, Task};
use serde_json::json;

/// Runs the trainer in a folder, and returns whether it succeeded and all that it printed.
fn train(folder: &Path, arguments: &str) -> (bool, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_negscope-train"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .env_remove("NEGSCOPE_DATA")
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// A made-up language in *SEM columns: `nix` negates the words up to `und`.
fn corpus() -> String {
    let mut columns = String::new();
    for number in 0..60 {
        let scope = ["ka", "lo", "mi"].iter().cycle().skip(number).take(1 + number / 3 % 3);
        let rows = [("mi", "_\t_"), ("nix", "nix\t_")]
            .map(|(word, marks)| (word, marks.to_owned()))
            .into_iter();
        let rows = rows
            .chain(scope.map(|word| (*word, format!("_\t{word}"))))
            .chain(["und", "ka"].map(|word| (word, "_\t_".to_owned())));
        columns.extend(rows.enumerate().map(|(at, (word, marks))| {
            format!("d\t{number}\t{at}\t{word}\t_\t_\t_\t{marks}\t_\n")
        }));
        columns.push('\n');
    }
    columns
}

fn scopes(model: &Path, text: &str) -> Vec<String> {
    let bytes = fs::read(model).unwrap();
    let model = Model::load(&bytes).unwrap();
    let passage = Passage { text: text.to_owned(), ..Passage::default() };
    let found = Task::default()
        .predict(
            &mut Workspace::new(&model, &mut vec![0; model.workspace_size()]).unwrap(),
            &passage,
        )
        .unwrap();
    found
        .iter()
        .map(|negation| negation.scope.iter().map(|span| &text[span.range()]).collect())
        .collect()
}

#[test]
fn learns_a_language_from_a_corpus_and_goes_on_from_the_model() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("first.txt"), corpus()).unwrap();
    fs::write(folder.path().join("second.txt"), corpus().replace("nix", "nada")).unwrap();
    let recipe = "language.learn_cues = true\n[scopes.network]\ninputs = [{ feature = 'word', width = 8 }, { feature = 'cue', width = 4 }]\n\
        layers = [{ bilstm = { units = 8 } }]\nschedule = { epochs = 12, batch = 6, rate = 0.05 }";
    fs::write(folder.path().join("recipe.toml"), recipe).unwrap();
    for call in [
        "train recipe.toml --train first.txt -o first.nsm",
        "train recipe.toml --train first.txt -o again.nsm --runs other",
        "train --train second.txt --from first.nsm -o second.nsm",
    ] {
        let (succeeded, printed) = train(folder.path(), call);
        assert!(succeeded, "{printed}");
    }
    assert_eq!(scopes(&folder.path().join("first.nsm"), "mi nix lo mi und ka"), ["lo mi"]);
    assert_eq!(scopes(&folder.path().join("second.nsm"), "mi nada lo mi und ka"), ["lo mi"]);
    assert_eq!(
        fs::read(folder.path().join("first.nsm")).unwrap(),
        fs::read(folder.path().join("again.nsm")).unwrap()
    );
}

#[test]
fn mistakes_are_named_and_leave_no_model() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.txt"), corpus() + "d\t0\n").unwrap();
    fs::write(folder.path().join("data.toml"), "train = ['$DATA/x']").unwrap();
    let line = corpus().lines().count() + 1;
    let mut cases = vec![
        ("train --train bad.txt -o m.nsm", format!("bad.txt: line {line}: ")),
        ("train data.toml -o m.nsm", "set NEGSCOPE_DATA".to_owned()),
    ];
    if !cfg!(feature = "cuda") {
        cases.push(("train --train bad.txt -o m.nsm --device cuda", "--features cuda".to_owned()));
    }
    for (call, expected) in cases {
        let (succeeded, printed) = train(folder.path(), call);
        assert!(
            !succeeded && printed.contains(&expected) && !folder.path().join("m.nsm").exists(),
            "{printed}"
        );
    }
}

/// A one-layer BERT with random weights, laid out as the hub has it.
fn write_encoder(folder: &Path) {
    const WIDTH: usize = 16;
    let words = ["[UNK]", "mi", "nix", "ka", "lo", "und"];
    let config = json!({ "model_type": "bert", "pad_token_id": 0, "num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-5 });
    let vocabulary: HashMap<&str, usize> = words.into_iter().zip(0..).collect();
    let tokenizer = json!({ "pre_tokenizer": { "type": "Whitespace" }, "model": { "type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]" } });
    let mut rng = fastrand::Rng::with_seed(1);
    let mut tensors = HashMap::new();
    let mut add = |name: String, shape: &[usize], centre: f32| {
        let values =
            (0..shape.iter().product()).map(|_| centre + 0.4 * (rng.f32() - 0.5)).collect();
        tensors
            .insert(format!("bert.{name}"), Tensor::from_vec(values, shape, &Device::Cpu).unwrap());
    };
    for (table, rows) in [("word", words.len()), ("position", 20), ("token_type", 2)] {
        add(format!("embeddings.{table}_embeddings.weight"), &[rows, WIDTH], 0.0);
    }
    for part in [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ] {
        add(format!("encoder.layer.0.{part}.weight"), &[WIDTH, WIDTH], 0.0);
        add(format!("encoder.layer.0.{part}.bias"), &[WIDTH], 0.0);
    }
    for part in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
        add(format!("{part}.LayerNorm.gamma"), &[WIDTH], 1.0);
        add(format!("{part}.LayerNorm.beta"), &[WIDTH], 0.0);
    }
    fs::create_dir(folder).unwrap();
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
    candle_core::safetensors::save(&tensors, folder.join("model.safetensors")).unwrap();
}

/// The optimizer refuses a parameter with no gradient, so this also shows that every one gets its own.
#[test]
fn a_teacher_learns_labels_text_and_teaches_a_student() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &str| fs::write(folder.path().join(name), content).unwrap();
    write_encoder(&folder.path().join("encoder"));
    fs::create_dir_all(folder.path().join("text/gutenberg")).unwrap();
    write("text/gutenberg/book.txt", "É.\n\nlo nix ka ka und ka\n\nmi nix ka und ka");
    write("corpus.txt", &corpus());
    write("cues.toml", "group = [{ class = 'negation', cues = 'nix' }]");
    write(
        "teacher.toml",
        "name = 't'\nencoder = 'encoder'\nseed = 1\ntrain = ['corpus.txt']\ndev = ['corpus.txt']\nschedule = { epochs = 25, patience = 25, batch = 10, rate = 0.01 }\n\
         language.lexicon = ['cues.toml']\nlabel = [{ output = 'labels.gz', source = 'gutenberg', limit = 9 }]",
    );
    write(
        "student.toml",
        "train = ['corpus.txt']\n[scopes]\nlabels = ['labels.gz']\nnetwork = { inputs = [{ feature = 'word', width = 4, vectors.encoder = 'encoder' }], schedule.epochs = 1 }",
    );
    for (call, expected) in [
        ("teacher train teacher.toml", "dev 100.00"),
        // The book's last sentence is in the dev corpus.
        ("teacher label teacher.toml --data .", "labelling 1 of 1 cues"),
        ("train student.toml -o student.nsm --data .", "55 examples in an epoch"),
    ] {
        let (succeeded, printed) = train(folder.path(), call);
        assert!(succeeded && printed.contains(expected), "{printed}");
    }
}

#[test]
fn a_teacher_of_roles_does_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &str| fs::write(folder.path().join(name), content).unwrap();
    write_encoder(&folder.path().join("encoder"));
    fs::create_dir_all(folder.path().join("text/gutenberg")).unwrap();
    write("text/gutenberg/book.txt", "Zoë never eats meat");
    let sentence = "0 He PRP _ - - (ARG0*)\n1 never RB _ - - (ARGM-NEG*)\n2 pays VBZ _ - - (V*)\n3 tax NN _ - - (ARG1*)\n\n";
    write("corpus.srl.tsv", &sentence.repeat(30));
    write("cues.toml", "group = [{ class = 'negation', cues = 'never' }]");
    let corpus = "train = ['corpus.srl.tsv']\ndev = ['corpus.srl.tsv']";
    let inputs = "inputs = [{ feature = 'distance', width = 8 }]";
    write(
        "teacher.toml",
        &format!(
            "name = 't'\nencoder = 'encoder'\nseed = 1\ntagger = 'en'\n{corpus}\nschedule = {{ epochs = 10, batch = 5, rate = 0.05 }}\n\
         language.lexicon = ['cues.toml']\nlabel = [{{ output = 'labels.gz', source = 'gutenberg', limit = 9 }}]\n\
         roles = {{ encoder_layers = 1, network = {{ {inputs} }} }}"
        ),
    );
    write(
        "student.toml",
        &format!(
            "[roles]\n{corpus}\nlabels = ['labels.gz']\nnetwork = {{ {inputs}, schedule.epochs = 1 }}"
        ),
    );
    for (call, expected) in [
        ("teacher train teacher.toml", "F1 100.00"),
        ("teacher label teacher.toml --data .", "labelling 1 of 1 cues"),
        ("train student.toml --from en -o student.nsm --data .", "31 examples in an epoch"),
    ] {
        let (succeeded, printed) = train(folder.path(), call);
        assert!(succeeded && printed.contains(expected), "{printed}");
    }
}

#[test]
fn goes_on_from_the_built_in_model_and_keeps_its_other_stages() {
    let folder = tempfile::TempDir::new().unwrap();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../models/en/cue-examples.jsonl");
    fs::write(folder.path().join("mine.jsonl"), fs::read(examples).unwrap()).unwrap();
    fs::write(folder.path().join("recipe.toml"), "[cues.network]\nschedule = { epochs = 1 }")
        .unwrap();
    let (succeeded, log) =
        train(folder.path(), "train recipe.toml --train mine.jsonl --from en --output mine.nsm");
    assert!(succeeded, "{log}");
    let bytes = fs::read(folder.path().join("mine.nsm")).unwrap();
    let draft = negscope_core::build::ModelDraft::from(&Model::load(&bytes).unwrap());
    assert!(draft.roles.is_some() && draft.scores.is_some() && draft.dictionary.is_some());
}

#[test]
fn refits_the_regressor_to_a_users_scores() {
    let folder = tempfile::TempDir::new().unwrap();
    let corpus = include_str!("../../tests/paper-examples.tsv");
    let copies: Vec<String> =
        (0..12).map(|copy| corpus.replace("table-3.1", &format!("copy-{copy}"))).collect();
    fs::write(folder.path().join("corpus.tsv"), copies.join("\n")).unwrap();
    let rows = (0..12).map(|copy| {
        format!("copy-{copy}\t3\t0\tARG0\t5\ttrain\r\ncopy-{copy}\t3\t4\tARG1\t0\ttrain\r\n")
    });
    let scores =
        "Sentence\tVerb\tStart\tRole\tScore\tPart\r\n".to_owned() + &rows.collect::<String>();
    let recipe = "[scores]\ncorpus = ['corpus.tsv']\nscores = 'scores.tsv'\nc = [10]\ngamma = [0.1]\nepsilon = 0.1";
    fs::write(folder.path().join("recipe.toml"), recipe).unwrap();
    let refit = |scores: &str| {
        fs::write(folder.path().join("scores.tsv"), scores).unwrap();
        train(folder.path(), "train recipe.toml --from en --output mine.nsm")
    };
    assert!(
        refit(&scores.replacen("ARG1", "ARG2", 1))
            .1
            .contains("scores.tsv: line 3: the verb has no role")
    );
    assert!(refit(&scores).1.contains("verbarg-struct"));

    let bytes = fs::read(folder.path().join("mine.nsm")).unwrap();
    let model = Model::load(&bytes).unwrap();
    let passage =
        Passage { text: "He didn't forecast Phillips' results.".to_owned(), ..Passage::default() };
    let task = Task { interpret: true, ..Task::default() };
    let found = task
        .predict(
            &mut Workspace::new(&model, &mut vec![0; model.workspace_size()]).unwrap(),
            &passage,
        )
        .unwrap();
    let best = &found[0].reading.as_ref().unwrap().interpretations[0];
    assert!(best.role == "ARG0" && best.score > 3.5, "{best:?}");
}
