"""Measures extraction on a folder of corpora: accuracy, confidence and speed.

    python -m benchmarks.extraction FOLDER [--only NAME...] [--every-document]

The engine is tuned on the first two thirds of each corpus, so only the last third is scored unless
`--every-document` is given. No document is scored by a model or a memory that has seen its gold.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from benchmarks.corpora import CACHE, Corpus, Document, load_corpus, load_schemas
from extraction.engine.digests import remember
from extraction.engine.examples import Example
from extraction.engine.extract import extract
from extraction.engine.fingerprints import fingerprint, similarity
from extraction.engine.memory import Memory
from extraction.engine.training import train
from scoring.builtin_types import BUILTIN_TYPES
from scoring.comparison import compare_records, mentioned_paths
from scoring.measures.blocks import efficiency_block
from scoring.measures.confidence import confidence_block
from scoring.measures.intervals import Moments
from scoring.measures.outcomes import Points, ratio
from scoring.printers.display import percent, percent_range
from scoring.records import Record
from scoring.schema import Schema

# How much each corpus is taught, where that is other than "all". A built-in type's name stands for
# the first day: that type, with nothing taught.
TRIALS = {
    "receipts": ("all", "50", "receipt"),
    "ad-invoices": ("all", "10"),
    "french-invoices": ("5 layouts", "invoice"),
    "first-invoices": ("invoice",),
}
BUILT_IN_NAMES = {
    "receipt": {"company": "merchant"},
    "invoice": {"date": "issue_date"},
}
HEADINGS = (
    "Corpus",
    "Taught",
    "Scored",
    "Efficiency",
    "95% interval",
    "AUC",
    "Calibration error",
    "Extract",
)
SEARCHED = 100_000
TRAINED = 600

Split = tuple[Sequence[Document], Sequence[Document]]


@dataclass(frozen=True)
class Plan:
    folds: int
    every_document: bool

    def splits(self, documents: list[Document], taught: str) -> Iterator[Split]:
        """What is taught and what is then scored, for each fold."""
        # A corpus of a few documents has no part to spare.
        whole = self.every_document or len(documents) < 30
        scored = documents if whole else documents[len(documents) * 2 // 3 :]
        for fold in range(self.folds):
            held = scored[fold :: self.folds]
            paths = {document.path for document in held}
            rest = [document for document in documents if document.path not in paths]
            if taught in BUILTIN_TYPES:
                rest = []
            elif taught != "all":
                random.Random(fold).shuffle(rest)
                count = int(taught.split()[0])
                rest = _most_unlike(rest, count) if taught.endswith("layouts") else rest[:count]
            yield rest, held


def _most_unlike(documents: list[Document], count: int) -> list[Document]:
    """One document of each layout: each is the least like those chosen before it."""
    prints = [fingerprint(document.pages) for document in documents]
    chosen = [0]
    while len(chosen) < count:
        likeness = [max(similarity(one, prints[at]) for at in chosen) for one in prints]
        chosen.append(likeness.index(min(likeness)))
    return [documents[at] for at in chosen]


def _examples(documents: Sequence[Document]) -> list[Example]:
    return [Example(key, document.pages, document.gold) for key, document in enumerate(documents)]


def _as_built_in(corpus: Corpus, schema: Schema) -> Corpus:
    """The corpus with its gold cut down to the fields, tables apart, that the type has too."""
    names = BUILT_IN_NAMES[schema.name]

    def renamed(gold: Record) -> Record:
        fields = {names.get(name, name): value for name, value in gold.fields.items()}
        return Record(fields={name: value for name, value in fields.items() if schema.field(name)})

    documents = [replace(document, gold=renamed(document.gold)) for document in corpus.documents]
    return Corpus(corpus.name, [schema], documents)


def measure(corpus: Corpus, taught: str, plan: Plan) -> tuple[list[str], dict[str, Points]]:
    """A row of the table, and the points of each field."""
    if taught in BUILTIN_TYPES:
        corpus = _as_built_in(corpus, BUILTIN_TYPES[taught])
    schema = corpus.schema
    scope = mentioned_paths(document.gold for document in corpus.documents)
    points: Counter[Points] = Counter()
    confidences: Counter[tuple[float, bool]] = Counter()
    by_field: dict[str, Points] = {}
    seconds = []
    for teachers, scored in plan.splits(corpus.documents, taught):
        examples, memory = _examples(teachers), Memory()
        for example in examples:
            memory.add(example.key, fingerprint(example.pages), remember(schema, example))
        model = train(schema, examples) if examples else None
        for document in scored:
            start = time.process_time()
            record = extract(schema, document.pages, memory, model)
            seconds.append(time.process_time() - start)
            comparison = compare_records(document.gold, record, schema, scope=scope)
            points[comparison.tally.points] += 1
            for path, tally in comparison.by_field.items():
                spp, htp = by_field.get(path, (0, 0))
                by_field[path] = Points(spp + tally.points.spp, htp + tally.points.htp)
            for cell in comparison.cells:
                if cell.published and cell.published.confidence is not None:
                    confidences[cell.published.confidence, cell.outcome == "correct"] += 1
    efficiency = efficiency_block(Moments.from_counts(Points._fields, points), "gold") or {}
    confidence = confidence_block(confidences) or {}
    row = [
        f"`{corpus.name}`",
        f"none, as `{taught}`" if taught in BUILTIN_TYPES else taught,
        str(len(seconds)),
        percent(efficiency.get("value")),
        percent_range(efficiency.get("interval")),
        *(
            "no data" if confidence.get(key) is None else f"{confidence[key]:.3f}"
            for key in ("auc", "ece")
        ),
        f"{median(seconds) * 1000:.0f} ms",
    ]
    return row, by_field


def time_speed(corpus: Corpus) -> None:
    documents = corpus.documents[:TRAINED]
    wall, cpu = time.perf_counter(), time.process_time()
    train(corpus.schema, _examples(documents))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"Training on {len(documents)} of `{corpus.name}`: {wall:.1f} s ({cpu:.1f} s of CPU)")

    prints = [fingerprint(document.pages) for document in documents]
    digests = [remember(corpus.schema, example) for example in _examples(documents)]
    memory = Memory(lambda keys: {key: digests[key % len(digests)] for key in keys})
    wall = time.perf_counter()
    for key in range(SEARCHED):
        memory.add(key, prints[key % len(prints)])
    print(f"Loading {SEARCHED:,} fingerprints: {time.perf_counter() - wall:.2f} s")
    waits = []
    for query in prints[:100]:
        wall = time.perf_counter()
        memory.neighbours(query)
        waits.append((time.perf_counter() - wall) * 1000)
    print(
        f"Neighbours among {SEARCHED:,}: median {median(waits):.1f} ms, slowest {max(waits):.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure extraction on a folder of corpora.")
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--cache", type=Path, default=CACHE, help="where words are kept between runs"
    )
    parser.add_argument("--only", nargs="+", default=(), metavar="NAME", help='corpora, or "speed"')
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--every-document", action="store_true", help="score the tuning part too")
    arguments = parser.parse_args()
    plan, only = Plan(arguments.folds, arguments.every_document), arguments.only
    corpora = [
        load_corpus(gold.parent, arguments.cache)
        for gold in sorted(arguments.folder.glob("*/gold.jsonl"))
        if any(schema.fields for schema in load_schemas(gold.parent))
        and (not only or "speed" in only or gold.parent.name in only)
    ]
    if not corpora:
        parser.error(f"{arguments.folder} holds no such corpus with fields to extract.")
    print("| " + " | ".join(HEADINGS) + " |\n" + "|---" * len(HEADINGS) + "|")
    details = []
    for corpus in corpora:
        for taught in TRIALS.get(corpus.name, ("all",)) if not only or corpus.name in only else ():
            row, by_field = measure(corpus, taught, plan)
            print("| " + " | ".join(row) + " |", flush=True)
            shares = (
                f"{path} {percent(ratio(spp, spp + htp))}" for path, (spp, htp) in by_field.items()
            )
            details.append(f"{row[0]}, {row[1]}: {', '.join(shares)}")
    print("", *details, sep="\n")
    if not only or "speed" in only:
        time_speed(max(corpora, key=lambda corpus: len(corpus.documents)))


if __name__ == "__main__":
    main()
