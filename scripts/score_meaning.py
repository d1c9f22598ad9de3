"""Prints the tables of docs/accuracy.md for `compare`, and for `interpret` against AFIN.

Run it after `cargo build --release`, with NEGSCOPE_DATA set. It needs only Python.
"""

import csv
import json
import random
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

from clinical_sets import ROOT, data_folder
from compare_clinical import NEGSCOPE, print_row

Row = dict[str, Any]
# Whether people marked an error, the mismatch, and whether it was flagged.
Outcome = tuple[bool, float, bool]
RESAMPLES = 1000
AUXILIARIES = {
    *("do", "does", "did", "is", "are", "was", "were", "has", "have", "had"),
    *("can", "could", "will", "would", "should", "might", "may", "must"),
}
ROLES_ASKED_BY = {
    "when": {"ARGM-TMP"},
    "where": {"ARGM-LOC", "ARGM-DIR", "ARG4"},
    "how": {"ARGM-MNR", "ARGM-EXT"},
    "why": {"ARGM-CAU", "ARGM-PRP"},
}


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def answers(subcommand: str, records: list[Row]) -> list[Row]:
    lines = "".join(json.dumps(record) + "\n" for record in records)
    call = [str(NEGSCOPE), subcommand, "--input", "jsonl", "--offsets", "chars"]
    return [
        json.loads(line)
        for line in subprocess.check_output(call, input=lines, text=True).splitlines()
    ]


def auc(outcomes: list[Outcome]) -> float:
    wrong, right = (
        [score for error, score, _ in outcomes if error == kind] for kind in (True, False)
    )
    return statistics.fmean((a > b) + (a == b) / 2 for a in wrong for b in right)


def print_comparison(name: str, rows: list[Row], interval: bool = False) -> None:
    found = zip(rows, answers("compare", rows), strict=True)
    outcomes = [
        (row["negation_error"], answer["mismatch"], answer["error"]) for row, answer in found
    ]
    caught = sum(error and flagged for error, _, flagged in outcomes)
    f1 = 200 * caught / sum(error + flagged for error, _, flagged in outcomes)
    accuracy = 100 * statistics.fmean(error == flagged for error, _, flagged in outcomes)
    alarms = 100 * statistics.fmean(flagged for error, _, flagged in outcomes if not error)
    area = f"{auc(outcomes):.3f}"
    if interval:
        rng = random.Random(1)
        areas = [auc(rng.choices(outcomes, k=len(outcomes))) for _ in range(RESAMPLES)]
        low, *_, high = statistics.quantiles(areas, n=40)
        area += f" ({low:.2f} to {high:.2f})"
    print_row(name, len(rows), area, f"{f1:.1f}", f"{accuracy:.1f}", f"{alarms:.1f}")


def print_translations() -> None:
    rows = read(data_folder() / "mt-negation" / "tr-de.jsonl")
    german = [row for row in rows if row["id"].startswith("de")]
    print_row("Pairs", "Count", "AUC", "F1", "% right", "% of good ones flagged")
    print_row("---", *["--:"] * 5)
    print_comparison("Real translations, all", rows)
    print_comparison("The half not read in development", rows[1::2])
    print_comparison("From German, with the reference", german, interval=True)
    blind = [{**row, "reference": None, "language": "de"} for row in german]
    print_comparison("From German, with only the source", blind, interval=True)
    for name in ("development", "held-out"):
        print_comparison(f"Model-written, {name}", read(ROOT / "tests" / "pairs" / f"{name}.jsonl"))


def denied_roles(row: Row, roles: list[Row], verb: int) -> list[Row]:
    """The roles that could answer the one question whose answer is not in the sentence."""
    numbers = range(1, row["num_qa"] + 1)
    absent = [n for n in numbers if row[f"a{n}"].lower() not in row["sentence"].lower()]
    if len(absent) != 1:
        return []
    asks, *rest = row[f"q{absent[0]}"].lower().rstrip("?").split()
    if asks in ROLES_ASKED_BY:
        return [role for role in roles if role["role"] in ROLES_ASKED_BY[asks]]
    # `Who could something hold?` has its subject already, so it asks for what follows the verb.
    has_subject = bool({"someone", "something"} & set(rest[:2])) and rest[0] in AUXILIARIES
    numbered = (role for role in roles if role["role"][3].isdigit())
    return [role for role in numbered if (role["span"][0] > verb) == has_subject]


def mean_per_role() -> dict[str, float]:
    lines = (ROOT / "models" / "en" / "scores.tsv").read_text(encoding="utf-8").splitlines()
    scores = defaultdict(list)
    for row in csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"):
        if row["part"] == "train":
            scores[row["role"]].append(int(row["score"]))
    return {role: statistics.fmean(values) for role, values in scores.items()}


def print_afin() -> None:
    parts = (read(data_folder() / "afin" / f"{part}.jsonl") for part in ("train", "dev", "test"))
    rows = list({(row["sentence"], row["verb"]): row for part in parts for row in part}.values())
    means, hits = mean_per_role(), []
    for row, answer in zip(
        rows, answers("interpret", [{"text": row["sentence"]} for row in rows]), strict=True
    ):
        for negation in answer["negations"]:
            start, end = negation.get("verb", (0, 0))
            roles = [role for role in negation.get("interpretations", []) if role["role"] != "V"]
            denied = denied_roles(row, roles, start)
            if row["sentence"][start:end] == row["verb"] and denied and len(roles) > len(denied):
                in_order = sorted(roles, key=lambda role: role["span"])
                usual = max(in_order, key=lambda role: means.get(role["role"], 0))
                hits.append([choice in denied for choice in (roles[0], usual, in_order[-1])])
    print_row("AFIN verbs", "Our top role", "The role with the best mean", "The last role")
    print_row(*["--:"] * 4)
    print_row(
        len(hits), *(f"{100 * statistics.fmean(column):.1f}%" for column in zip(*hits, strict=True))
    )


if __name__ == "__main__":
    print_translations()
    print()
    print_afin()
