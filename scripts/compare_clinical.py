"""Scores `negscope check` beside negspacy and medspaCy, and prints Markdown tables.

The peers need different versions of spaCy, so each has its own environment:

    python -m venv target/negspacy && target/negspacy/bin/pip install negspacy
    python -m venv target/medspacy && target/medspacy/bin/pip install medspacy
    python scripts/compare_clinical.py target/negspacy/bin/python target/medspacy/bin/python
"""

import argparse
import json
import subprocess
from collections.abc import Callable
from functools import partial

import clinical_sets as sets
from clinical_sets import FLAGS, ROOT, Record

NEGSCOPE = ROOT / "target" / "release" / "negscope"
CHECK = [str(NEGSCOPE), "check", "--input", "jsonl", "--offsets", "chars", "--threads", "1"]

# For each target of all the records in turn, its status and whichever flags hold.
Answers = list[list[str]]
System = Callable[[list[Record]], Answers]


def as_lines(records: list[Record]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def ours(method: str, records: list[Record]) -> Answers:
    output = subprocess.check_output(
        [*CHECK, "--method", method], input=as_lines(records), text=True
    )
    targets = [target for line in output.splitlines() for target in json.loads(line)["targets"]]
    return [[target["status"], *filter(target.get, FLAGS)] for target in targets]


def run_peer(python: str, name: str, records: list[Record]) -> tuple[Answers, float]:
    call = [python, str(ROOT / "scripts" / "clinical_peer.py"), name]
    result = json.loads(subprocess.check_output(call, input=json.dumps(records), text=True))
    return [answer for record in result["answers"] for answer in record], result["seconds"]


def peer(python: str, name: str, records: list[Record]) -> Answers:
    # A peer takes no section, so it gets the heading above the note.
    def with_heading(record: Record) -> Record:
        heading = record["section"] + ":\n" if "section" in record else ""
        targets = [[offset + len(heading) for offset in target] for target in record["targets"]]
        return {**record, "text": heading + record["text"], "targets": targets}

    return run_peer(python, name, [with_heading(record) for record in records])[0]


def rates(records: list[Record], answers: Answers, label: str) -> tuple[float, float, float]:
    """Precision, recall and F1 for one status or flag, in percent."""
    gold = [label in labels for record in records for labels in record["gold"]]
    found = [label in labels for labels in answers]
    right = sum(wanted and given for wanted, given in zip(gold, found, strict=True))
    return (
        100 * right / max(sum(found), 1),
        100 * right / sum(gold),
        200 * right / (sum(gold) + sum(found)),
    )


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def print_public(systems: dict[str, System]) -> None:
    print_row("F1", *systems)
    print_row("---", *["--:"] * len(systems))
    for name, records, labels in [
        ("NegEx kit", sets.negex(range(61)), ["negated", "historical", "hypothetical"]),
        ("NegEx kit, reports 31-60", sets.negex(range(31, 61)), ["negated", "historical"]),
        ("E3C", sets.e3c(), ["negated"]),
        ("E3C, last 18 reports", sets.e3c()[18:], ["negated"]),
    ]:
        answers = [system(records) for system in systems.values()]
        for label in labels:
            scores = (rates(records, found, label)[2] for found in answers)
            print_row(f"{name}: {label}", *(f"{score:.1f}" if score else "-" for score in scores))
    cases = sets.public(sets.data_folder().parent / "cases" / "clinical.jsonl")
    gold = [labels[0] for case in cases for labels in case["gold"]]
    right = (
        sum(a[0] == b for a, b in zip(run(cases), gold, strict=True)) for run in systems.values()
    )
    print_row(f"Reported faults, right of {len(gold)}", *right)


def print_held_out(systems: dict[str, System]) -> None:
    records = sets.model_labelled("held-out")
    answers = [system(records) for system in systems.values()]
    print_row("Precision / recall / F1", "Targets", *systems)
    print_row("---", *["--:"] * (1 + len(systems)))
    for label in ("affirmed", "negated", "uncertain", *FLAGS):
        count = sum(label in labels for record in records for labels in record["gold"])
        cells = (" / ".join(f"{rate:.1f}" for rate in rates(records, a, label)) for a in answers)
        print_row(label, count, *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares negscope check with its peers.")
    parser.add_argument("negspacy", help="a Python that has negspacy")
    parser.add_argument("medspacy", help="a Python that has medspaCy")
    arguments = parser.parse_args()
    systems: dict[str, System] = {
        "negspacy": partial(peer, arguments.negspacy, "negspacy"),
        "medspaCy": partial(peer, arguments.medspacy, "medspacy"),
        "Network alone": partial(ours, "network"),
        "Rules alone": partial(ours, "rules"),
        "Both (shipped)": partial(ours, "both"),
    }
    print_public(systems)
    print()
    print_held_out({name: systems[name] for name in ("medspaCy", "Both (shipped)")})


if __name__ == "__main__":
    main()
