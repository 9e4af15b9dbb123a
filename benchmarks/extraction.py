"""Measures extraction on a folder of corpora: accuracy, confidence and speed.

    python -m benchmarks.extraction FOLDER [--only NAME...] [--part PART] [--second-look] [--errors]

The engine is tuned on the first two thirds of each corpus, and the last third is held out. No
document is scored by a model or a memory that has seen its gold.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.corpora import CACHE, Corpus, Document, load_corpus
from benchmarks.judging import PARTLY_LABELLED, JudgedValue, judge
from extraction.engine.digests import remember
from extraction.engine.examples import Example
from extraction.engine.extract import extract
from extraction.engine.fingerprints import fingerprint, similarity
from extraction.engine.memory import Memory
from extraction.engine.training import train
from reading.media import identify
from reading.pages import Page
from reading.read import look_again
from scoring.builtin_types import BUILTIN_TYPES
from scoring.comparison import mentioned_paths
from scoring.records import Record, filled_values
from scoring.schema import Schema

# How much each corpus is taught. A built-in type's name stands for that type, with nothing taught.
TRIALS = {
    "invoices": ("none",),
    "varied": ("none",),
    "first-invoices": ("invoice",),
    "french-invoices": ("5 layouts", "invoice"),
    "receipts": ("all", "50", "receipt"),
    "ad-invoices": ("all", "10"),
    "cafe-receipts": ("all",),
}
BUILT_IN_NAMES = {
    "receipt": {"company": "merchant"},
    "invoice": {"date": "issue_date"},
}
# The figures for `invoices` are given apart for these. Every other field is of the header.
INVOICE_GROUPS = {"items": "line items"} | dict.fromkeys(
    ("kind", "buyer", "amount_due", "taxes"), "booking"
)
HEADINGS = (
    "Corpus",
    "Taught",
    "Scored",
    "Efficiency",
    "95% interval",
    "At 0.9 or more",
    "Right of those",
    "AUC",
    "Extract",
)
SEARCHED = 100_000
TRAINED = 600

Split = tuple[Sequence[Document], Sequence[Document]]


@dataclass(frozen=True)
class Plan:
    folds: int
    part: str
    errors: bool
    second_look: bool = False

    def splits(self, documents: list[Document], taught: str) -> Iterator[Split]:
        """What is taught and what is then scored, for each fold."""
        # A corpus of a few documents has no part to spare.
        part = "all" if len(documents) <= 10 else self.part
        cut = len(documents) * 2 // 3
        scored = {"tuning": documents[:cut], "held-out": documents[cut:], "all": documents}[part]
        if taught == "none" or taught in BUILTIN_TYPES:
            yield [], scored
            return
        for fold in range(self.folds):
            held = scored[fold :: max(self.folds, 3)]
            paths = {document.path for document in held}
            rest = [document for document in documents if document.path not in paths]
            if taught != "all":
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


def measure(corpus: Corpus, taught: str, plan: Plan) -> None:
    """Prints a row of the table for each group of fields, and then each field's efficiency."""
    if taught in BUILTIN_TYPES:
        corpus = _as_built_in(corpus, BUILTIN_TYPES[taught])
    shared = mentioned_paths(document.gold for document in corpus.documents)
    groups: dict[str, list[list[JudgedValue]]] = defaultdict(list)
    seconds = []
    for teachers, scored in plan.splits(corpus.documents, taught):
        memory, examples = Memory(), []
        for example in _examples(teachers):
            examples.append(replace(example, digest=remember(corpus.schema, example)))
            memory.add(example.key, fingerprint(example.pages), examples[-1].digest)
        model = train(corpus.schema, examples) if examples else None
        for document in scored:
            schema, start = corpus.schema_of(document), time.process_time()
            record = extract(schema, document.pages, memory, model)
            seconds.append(time.process_time() - start)
            if plan.second_look and (pages := _looked_again(document, record)) != document.pages:
                record = extract(schema, pages, memory, model)
            scope = None if corpus.name in PARTLY_LABELLED else shared
            grouped = defaultdict(list)
            for value in judge(corpus.name, schema, replace(document, scope=scope), record):
                grouped[_group(corpus, value.path)].append(value)
                if plan.errors and not value.correct:
                    print(document.path.name, _error(value))
            for group, values in grouped.items():
                groups[group].append(values)
    for group, documents in groups.items():
        figures = _figures(documents, by_document=corpus.name == "varied")
        row = (f"`{corpus.name}`{group}", taught, *figures, f"{median(seconds) * 1000:.0f} ms")
        print("| " + " | ".join(row) + " |", flush=True)
    values = [value for documents in groups.values() for own in documents for value in own]
    by_field: dict[str, Counter[bool]] = defaultdict(Counter)
    for value in values:
        kind = "cells" if "." in value.path else "fields"
        by_field[kind if len(corpus.schemas) > 1 else value.path][value.correct] += 1
    print("   ", ", ".join(f"{path} {n[True]}/{n.total()}" for path, n in by_field.items()))


def _looked_again(document: Document, record: Record) -> list[Page]:
    """The pages as the service has them after its first extraction."""
    content, values = document.path.read_bytes(), [value for _, value in filled_values(record)]
    media_type = identify(content)
    return [
        look_again(
            content, media_type, page, (v.box for v in values if v.box and v.page == page.number)
        )
        for page in document.pages
    ]


def _group(corpus: Corpus, path: str) -> str:
    group = INVOICE_GROUPS.get(path.partition(".")[0], "header")
    return f", {group}" if corpus.name == "invoices" else ""


def _error(value: JudgedValue) -> str:
    truth, published = (side and side.value for side in (value.truth, value.published))
    confidence = value.published and value.published.confidence
    return f"{value.path}: {truth!r}, not {published!r} ({confidence})"


def _figures(documents: list[list[JudgedValue]], *, by_document: bool) -> list[str]:
    """The interval is a bootstrap over documents."""
    counts = np.array([(sum(value.correct for value in own), len(own)) for own in documents], float)
    counts /= counts[:, 1:] if by_document else 1
    drawn = counts[np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))].sum(1)
    low, high = np.quantile(drawn[:, 0] / drawn[:, 1], (0.025, 0.975))
    filled = [(v.published.confidence or 0, v.correct) for d in documents for v in d if v.published]
    sure = [correct for confidence, correct in filled if confidence >= 0.9]
    right = [correct for _, correct in filled]
    return [
        str(len(documents)),
        f"{counts[:, 0].sum() / counts[:, 1].sum():.1%}",
        f"{low:.1%} to {high:.1%}",
        f"{len(sure) / len(filled):.1%}" if filled else "no data",
        f"{mean(sure):.1%}" if sure else "no data",
        f"{roc_auc_score(right, [c for c, _ in filled]):.3f}" if len(set(right)) > 1 else "no data",
    ]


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
    parser.add_argument("--part", choices=("tuning", "held-out", "all"), default="tuning")
    parser.add_argument("--taught", nargs="+", help="only these of a corpus's trials")
    parser.add_argument(
        "--second-look", action="store_true", help="read a scan's values again, as the service does"
    )
    parser.add_argument("--errors", action="store_true", help="list each wrong value")
    arguments = parser.parse_args()
    plan = Plan(arguments.folds, arguments.part, arguments.errors, arguments.second_look)
    names = arguments.only or [*TRIALS, "speed"]
    print("| " + " | ".join(HEADINGS) + " |\n" + "|---" * len(HEADINGS) + "|")
    for name in names:
        folder = arguments.folder / ("receipts" if name == "speed" else name)
        if not (folder / "gold.jsonl").exists():
            parser.error(f"{folder} holds no gold.jsonl.")
        corpus = load_corpus(folder, arguments.cache)
        if name == "speed":
            time_speed(corpus)
            continue
        for taught in TRIALS.get(name, ("all",)):
            if not arguments.taught or taught in arguments.taught:
                measure(corpus, taught, plan)


if __name__ == "__main__":
    main()
