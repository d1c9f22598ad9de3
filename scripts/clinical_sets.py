"""The labelled clinical sets, as `negscope check` records with offsets in characters."""

import csv
import json
import os
from pathlib import Path
from typing import NotRequired, TypedDict

ROOT = Path(__file__).parent.parent
FLAGS = ("historical", "hypothetical", "other_person")


class Record(TypedDict):
    id: str
    text: str
    targets: list[list[int]]
    section: NotRequired[str]
    # For each target, its status and whichever flags hold.
    gold: list[list[str]]


def data_folder() -> Path:
    if not os.environ.get("NEGSCOPE_DATA"):
        raise SystemExit("set NEGSCOPE_DATA to the corpus folder")
    return Path(os.environ["NEGSCOPE_DATA"])


def public(path: Path) -> list[Record]:
    """A file whose records have their answers in `expected` and in a list for each flag."""
    records: list[Record] = []
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        gold = [
            [status, *(flag for flag in FLAGS if flag in row and row[flag][index])]
            for index, status in enumerate(row["expected"])
        ]
        records.append(Record(id=row["id"], text=row["text"], targets=row["targets"], gold=gold))
    return records


def note(source: str, document: str) -> str:
    folder = data_folder() / "text" / source
    if source == "primock57":
        return str(json.loads((folder / f"{document}.json").read_bytes())["note"])
    stem, row, column = document.split("/")
    with (folder / f"{stem}.csv").open(newline="", encoding="utf-8-sig") as table:
        return list(csv.DictReader(table))[int(row)][column]


def model_labelled(name: str) -> list[Record]:
    """One of our own stand-off files, joined to its notes."""
    records: list[Record] = []
    path = ROOT / "models" / "en-clinical" / "labels" / f"{name}.jsonl"
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        targets = row["targets"]
        record = Record(
            id=row["document"],
            text=note(row["source"], row["document"]),
            targets=[target["span"] for target in targets],
            gold=[[target["status"], *filter(target.get, FLAGS)] for target in targets],
        )
        if "section" in row:
            record["section"] = row["section"]
        records.append(record)
    return records


def negex(reports: range) -> list[Record]:
    records = public(data_folder() / "negex" / "reports-1-60.jsonl")
    return [r for r in records if int(r["id"].removeprefix("report").split("-")[0]) in reports]


def e3c() -> list[Record]:
    return public(data_folder() / "e3c" / "train-documents.jsonl")
