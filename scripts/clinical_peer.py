"""Runs medspaCy or negspacy on `negscope check` records, in that peer's own environment.

Reads a JSON list of records from standard input. Writes each target's answers, and the seconds
that a warm pass over all the records takes, JSON included.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import spacy

CONTEXT_FLAGS = {
    "is_historical": "historical",
    "is_hypothetical": "hypothetical",
    "is_family": "other_person",
}
Judge = Callable[[Any], list[str]]


def negspacy_pipeline() -> tuple[Any, list[Any], Judge]:
    from negspacy.negation import Negex  # noqa: F401 - importing it registers the component
    from negspacy.termsets import termset

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    negex = nlp.create_pipe("negex", config={"neg_termset": termset("en_clinical").get_patterns()})
    return nlp, [negex], lambda entity: ["negated" if entity._.negex else "affirmed"]


def medspacy_pipeline() -> tuple[Any, list[Any], Judge]:
    import loguru
    import medspacy

    loguru.logger.disable("PyRuSH")
    nlp = medspacy.load(medspacy_enable=["medspacy_pyrush"])
    stages = [nlp.create_pipe(name) for name in ("medspacy_context", "medspacy_sectionizer")]

    def judge(entity: Any) -> list[str]:  # noqa: ANN401 - spaCy has no types here
        found = entity._
        status = "uncertain" if found.is_uncertain else "affirmed"
        flags = [flag for name, flag in CONTEXT_FLAGS.items() if getattr(found, name)]
        return ["negated" if found.is_negated else status, *flags]

    return nlp, stages, judge


def main() -> None:
    pipelines = {"negspacy": negspacy_pipeline, "medspacy": medspacy_pipeline}
    nlp, stages, judge = pipelines[sys.argv[1]]()
    nlp.max_length = 10**7
    lines = [json.dumps(record) for record in json.load(sys.stdin)]

    def answer(line: str) -> str:
        record = json.loads(line)
        doc = nlp(record["text"])
        spans = [
            doc.char_span(*t, label="TARGET", alignment_mode="expand") for t in record["targets"]
        ]
        # Entities cannot overlap, so a target inside another takes that one's answer.
        doc.ents = spacy.util.filter_spans(spans)
        for stage in stages:
            doc = stage(doc)
        by_token = {token.i: judge(entity) for entity in doc.ents for token in entity}
        return json.dumps([by_token.get(span.start, ["affirmed"]) for span in spans])

    answers = [json.loads(answer(line)) for line in lines]
    started = time.perf_counter()
    for line in lines:
        answer(line)
    json.dump({"answers": answers, "seconds": time.perf_counter() - started}, sys.stdout)


if __name__ == "__main__":
    main()
