"""Times negscope beside its peers, prints the tables of docs/performance.md and draws its plot.

Run it on a quiet machine, with NEGSCOPE_DATA set and GNU time installed:

    cargo build --release && pip install -r scripts/requirements.txt
    python -m venv target/negspacy && target/negspacy/bin/pip install negspacy
    python scripts/performance.py target/negspacy/bin/python
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import clinical_sets as sets
import matplotlib.pyplot as plt
import onnx_peer
from clinical_sets import ROOT
from compare_clinical import NEGSCOPE, as_lines, print_row, run_peer

ROUNDS = 5
SECONDS = 0.3
DATA = sets.data_folder()
# Tuning used other novels.
NOVEL = DATA / "text" / "gutenberg" / "108-0.txt"
WORK = tempfile.TemporaryDirectory()

Timer = Callable[[], float]


def save(name: str, text: str) -> Path:
    path = Path(WORK.name) / name
    path.write_text(text, encoding="utf-8")
    return path


def output(call: str, *files: Path, text: str = "") -> str:
    return subprocess.check_output([NEGSCOPE, *call.split(), *files], input=text, text=True)


def bench(call: str, *files: Path, field: str = "p50_us") -> float:
    report = json.loads(output(f"bench --seconds {SECONDS} --format json {call}", *files))
    return float(report[field])


def process(*call: str | Path) -> float:
    """The microseconds from a process's start to its end."""
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    started = time.perf_counter()
    subprocess.run(call, stdout=subprocess.DEVNULL, check=True, env=environment)
    return (time.perf_counter() - started) * 1e6


def command(call: str, *files: Path, threads: int = 1) -> float:
    return process(NEGSCOPE, *call.split(), f"--threads={threads}", *files)


def best(*timers: Timer, rounds: int = ROUNDS) -> list[float]:
    """Taking turns spreads the machine's moods over all, and each gets its best round."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def shown(microseconds: float) -> str:
    if microseconds < 1000:
        return f"{microseconds:.3g} µs"
    return f"{microseconds / 1e3:.3g} ms" if microseconds < 1e6 else f"{microseconds / 1e6:.3g} s"


def race(work: str, peer: str, ours: Timer, theirs: Timer, rounds: int = ROUNDS) -> None:
    our_time, their_time = best(ours, theirs, rounds=rounds)
    print_row(work, shown(our_time), peer, shown(their_time), f"{their_time / our_time:.2f}")


def onnx(sessions: list[Any], shapes: list[tuple[int, int]], share: int = 1) -> Timer:
    return lambda: onnx_peer.microseconds(sessions, shapes, SECONDS) / share


def print_networks() -> None:
    lstm, paper = onnx_peer.bilstm(150, 200), "--bilstm 150x200"
    for tokens in (5, 20, 100):
        ours = partial(bench, f"{paper} --tokens {tokens}")
        race(f"BiLSTM 150x200, {tokens} tokens", "ONNX Runtime", ours, onnx(lstm, [(tokens, 1)]))
    race(
        "The same, 20 tokens, many sentences",
        "ONNX Runtime, batches of 64",
        lambda: bench(f"{paper} --batch 32") / 32,
        onnx(lstm, [(20, 64)], 64),
    )
    avx2, plain = (partial(bench, f"{paper} --kernel {name}") for name in ("avx2", "plain"))
    race("The same, with AVX2 only", "Our plain kernel", avx2, plain)
    window = onnx(onnx_peer.feed_forward(150, 200), [(20, onnx_peer.WINDOW)])
    ours = partial(bench, "--feed-forward 150x200")
    race("Feed-forward 150x200, 20 tokens", "ONNX Runtime", ours, window)


def sentences(path: Path) -> list[tuple[int, int]]:
    """The tokens and the negations of each sentence."""
    blocks = output("tag --format sem", path).strip().split("\n\n")
    rows = [block.split("\n") for block in blocks]
    return [(len(tokens), (tokens[0].count("\t") - 6) // 3) for tokens in rows]


def print_tagging() -> None:
    lengths = Counter(size for size, count in sentences(NOVEL) for _ in range(count))
    network, tag = onnx_peer.bilstm(144, 64, layers=2), partial(command, "tag", NOVEL)
    singly = onnx(network, [(size, 1) for size in lengths.elements()])
    race("`tag` on a novel, to JSON", "ONNX Runtime, the network alone", tag, singly)
    race("The same", "The same, batched by length", tag, onnx(network, list(lengths.items())))

    paragraphs = NOVEL.read_text(encoding="utf-8").split("\n\n")
    lines = "".join(json.dumps({"text": text}) + "\n" for text in paragraphs)
    answers = output("tag --input jsonl --classes negation,idiom", text=lines).splitlines()
    pairs = zip(paragraphs, map(json.loads, answers), strict=True)
    plain = "".join(text + "\n\n" for text, answer in pairs if not answer["negations"])
    no_cue = save("no-cue.txt", plain * (8_000_000 // len(plain)))
    count = partial(process, "wc", "-w", no_cue)
    race("`tag` on 8 MB with no cue", "`wc -w`", partial(command, "tag", no_cue), count)

    novels = save("novels.txt", NOVEL.read_text(encoding="utf-8") * 10)
    two, one = (partial(command, "tag", novels, threads=threads) for threads in (2, 1))
    race("`tag` on ten novels, two threads", "One thread", two, one)


def one_note(records: Iterable[sets.Record], size: int) -> sets.Record:
    note = sets.Record(id="note", text="", targets=[], gold=[])
    for record in records:
        if len(note["text"]) < size:
            start = len(note["text"])
            note["targets"] += [[start + a, start + b] for a, b in record["targets"]]
            note["text"] += record["text"] + "\n"
    return note


def print_checking(negspacy: str) -> None:
    def peer(records: list[sets.Record]) -> float:
        return run_peer(negspacy, "negspacy", records)[1] * 1e6

    records, check = sets.negex(range(61)), "check --input jsonl --offsets chars"
    # Copies keep the process's start from counting, as it does not for the peer.
    copies = save("records.jsonl", as_lines(records) * 100)
    each = (
        lambda: command(check, copies) / 100 / len(records),
        lambda: peer(records) / len(records),
    )
    race("`check`, a NegEx record", "negspacy", *each, rounds=3)
    note = [one_note(records * 20, 1_000_000)]
    ours = partial(command, check, save("note.jsonl", as_lines(note)))
    race("`check`, a 1 MB note", "negspacy", ours, partial(peer, note), rounds=1)
    ours = partial(command, check, save("first.jsonl", as_lines(records[:1])))
    whole = partial(timed, partial(peer, records[:1]))
    race("Process start to first answer", "negspacy", ours, whole, rounds=3)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1e6


def print_comparing() -> None:
    lines = (DATA / "mt-negation" / "tr-de.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    pairs = save("pairs.txt", "".join(f"{r['reference']}\t{r['hypothesis']}\n" for r in rows) * 20)
    texts = save("texts.txt", pairs.read_text(encoding="utf-8").replace("\t", "\n"))
    ours = partial(command, "compare --input lines", pairs)
    race(
        "`compare`, 14,840 pairs",
        "`tag` on them",
        ours,
        partial(command, "tag --input lines", texts),
    )


def print_features() -> None:
    timer = Path(WORK.name) / "time"
    source, library = ROOT / "tests" / "c" / "time.c", NEGSCOPE.parent / "libnegscope.a"
    subprocess.run(
        ["cc", "-O2", f"-I{ROOT}/include", source, library, "-lm", "-o", timer], check=True
    )
    sentence = save("sentence.txt", "The patient did not report any headaches after the operation.")
    novel = NOVEL.read_text(encoding="utf-8")
    large, page = save("large.txt", novel * 10), save("page.txt", " ".join(novel[-12_000:].split()))

    def through_c(task: str, model: str, path: Path) -> float:
        return float(subprocess.check_output([timer, task, model, path, str(SECONDS)]))

    print_row("Feature", "Input", "Rust", "C", "C / Rust", "The command, from start to end")
    print_row("---", "---", *["--:"] * 4)
    for task, model in [
        ("tag", "en"),
        ("interpret", "en"),
        ("check", "en-clinical"),
        ("compare", "en"),
    ]:
        for name, path in [
            ("A sentence", sentence),
            ("12 kB", page) if task == "compare" else ("6 MB", large),
        ]:
            rust, c, whole = best(
                partial(bench, f"--task {task} --model {model} --whole", path),
                partial(through_c, task, model, path),
                partial(command, f"{task} --input jsonl --offsets bytes", as_record(path, task)),
            )
            print_row(f"`{task}`", name, shown(rust), shown(c), f"{c / rust:.3f}", shown(whole))


def as_record(path: Path, task: str) -> Path:
    text = path.read_text(encoding="utf-8")
    fields: dict[str, object] = (
        {"reference": text, "hypothesis": text} if task == "compare" else {"text": text}
    )
    if task == "check":
        fields["targets"] = [word.span() for word in re.finditer(b"[A-Za-z]{8,}", text.encode())]
    return save("record.jsonl", json.dumps(fields, ensure_ascii=False))


def print_models() -> None:
    tests = [DATA / "cd-sco" / f"test-{name}.txt" for name in ("cardboard", "circle")]
    with_negation = [
        block
        for path in tests
        for block in path.read_text("utf-8").strip().split("\n\n")
        if "***" not in block
    ]
    words = (" ".join(row.split("\t")[3] for row in block.split("\n")) for block in with_negation)
    text = save("negated.txt", "\n\n".join(words))
    figure, axes = plt.subplots(figsize=(5.5, 3.2), layout="constrained")
    print_row("Model", "File", "Workspace", "Load", "A negated sentence")
    print_row("---", *["--:"] * 4)
    for model in ("en", "en-tiny", "en-clinical"):
        sizes = (
            bench(f"-m {model}", text, field=f"{part}_bytes") for part in ("model", "workspace")
        )
        load, mean = best(
            *(partial(bench, f"-m {model}", text, field=field) for field in ("load_us", "mean_us"))
        )
        print_row(
            f"`{model}`", *(f"{size / 1024:,.0f} KiB" for size in sizes), shown(load), shown(mean)
        )
        f1 = json.loads(output(f"eval -m {model} --gold-cues --format json", *tests))[
            "scope_tokens"
        ]["f1"]
        axes.plot(mean, f1, "o", color="tab:blue")
        axes.annotate(model, (mean, f1), (6, 4), textcoords="offset points")
    for name, f1 in [("NegBERT", 92.36), ("Fancellu et al.", 88.72)]:
        axes.axhline(f1, color="grey", linestyle=":")
        axes.annotate(name, (0, f1), (4, 3), textcoords="offset points", color="grey")
    axes.margins(0.25)
    axes.set(
        xlim=(0, None), xlabel="µs to tag a negated sentence", ylabel="Scope-token F1, CD-SCO test"
    )
    figure.savefig(ROOT / "docs" / "accuracy-latency.png", dpi=110)


def cost(call: str, path: Path) -> tuple[float, float]:
    """The microseconds and the peak MiB of a command, from GNU time."""
    started = time.perf_counter()
    timed_call = ["time", "-f", "%M", str(NEGSCOPE), *call.split(), "--threads=1", str(path)]
    done = subprocess.run(timed_call, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return (time.perf_counter() - started) * 1e6, int(done.stderr) / 1024


def print_growth() -> None:
    records = as_lines(sets.negex(range(61)))
    print_row("Input", "Size", "Time", "Peak memory", "Time at ten times the size", "Its memory")
    print_row("---", *["--:"] * 5)
    for name, call, text in [
        ("`tag`, one endless sentence", "tag", "the cat did not sit on a mat and " * 3000),
        ("`tag`, nothing but cues", "tag", "no " * 5000),
        ("`tag`, one huge token", "tag", "x" * 10_000_000),
        ("`check`, NegEx records", "check --input jsonl --offsets chars", records * 50),
    ]:
        costs = (cost(call, save("growth.txt", text * copies)) for copies in (1, 10))
        cells = [cell for took, peak in costs for cell in (shown(took), f"{peak:.0f} MiB")]
        print_row(name, f"{len(text) / 1000:,.0f} kB", *cells)


def main() -> None:
    kernel = json.loads(output("bench --seconds 0 --format json"))["kernel"]
    print(f"Kernel {kernel}, ONNX Runtime {onnx_peer.VERSION}\n")
    print_row("Work", "negscope", "Peer", "Its time", "Ratio")
    print_row("---", "--:", "---", "--:", "--:")
    print_networks()
    print_tagging()
    print_checking(sys.argv[1])
    print_comparing()
    for print_table in (print_features, print_models, print_growth):
        print()
        print_table()


if __name__ == "__main__":
    main()
