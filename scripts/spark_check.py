"""Pipes JSON Lines through `negscope check` on Apache Spark. See docs/spark.md."""

import argparse
import re
import shlex
import uuid
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from pyspark.sql import SparkSession

# The id of a record that follows each partition. Its answer proves that the command got that far.
END = uuid.uuid4().hex
PLACE = re.compile(r'(?<="error":"stdin: line )\d+')


def records(rows: Iterable[Any]) -> Iterator[str]:
    """One partition's input. It must not raise: `pipe` would leave the command waiting for more."""
    # A blank line first, so that a byte-order mark inside a file is not taken for a file's start.
    yield ""
    for (line,) in rows:
        try:
            yield line.decode()
        except UnicodeDecodeError:
            # `pipe` carries only UTF-8, so send a line that the command refuses too.
            yield "\0"
    yield f'{{"id":"{END}","text":"","targets":[]}}'


def answers(lines: Iterable[str], lines_before: int) -> Iterator[str]:
    """One partition's output, with errors numbered by their line in the whole input."""
    finished = False
    for line in lines:
        finished = line.startswith(f'{{"id":"{END}"')
        if not finished:
            yield PLACE.sub(lambda number: str(lines_before + int(number[0]) - 1), line)
    if not finished:
        raise RuntimeError("negscope stopped before the partition's end; see the executor's stderr")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--negscope", default="./negscope", help="its path on the executors")
    parser.add_argument("input", help="a file, folder or glob of JSON Lines in UTF-8")
    parser.add_argument("output", help="a folder that does not exist yet")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed to `negscope check`")
    args = parser.parse_args()
    fixed = ["check", "--input", "jsonl", "--format", "jsonl", "--threads", "1"]
    command = shlex.join([args.negscope, *fixed, *args.options])

    with SparkSession.builder.appName("negscope check").getOrCreate() as spark:
        # Bytes, split at LF alone: `textFile` also splits at CR, and replaces invalid UTF-8.
        rows = spark.read.text(args.input, lineSep="\n").selectExpr("binary(value)").rdd
        sizes = rows.mapPartitions(lambda part: [sum(1 for _ in part)]).collect()
        starts = list(accumulate(sizes, initial=0))
        (
            rows.mapPartitions(records)
            # Status 1 means a bad record or an early stop, so `answers` decides which it was.
            .pipe(command, checkCode=False)
            .mapPartitionsWithIndex(lambda index, lines: answers(lines, starts[index]))
            .saveAsTextFile(args.output)
        )


if __name__ == "__main__":
    main()
