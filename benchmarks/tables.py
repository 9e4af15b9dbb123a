"""Measures what teaching does for tables, on generated invoices and on a real corpus.

    python -m benchmarks.tables [--corpus FOLDER] [--senders N]

`benchmarks.extraction` has the untaught figures of the real corpora.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from benchmarks.corpora import Document, load_corpus
from benchmarks.judging import JudgedValue, judge
from extraction.engine.digests import remember
from extraction.engine.examples import Example
from extraction.engine.extract import extract
from extraction.engine.fingerprints import fingerprint
from extraction.engine.memory import Memory
from extraction.engine.model import Model
from extraction.engine.training import train
from extraction.generator import generate
from scoring.builtin_types import BUILTIN_TYPES
from scoring.schema import Schema

SCHEMA = BUILTIN_TYPES["invoice"]
FOLDS = 3


def generated(seed: int, sender: int, *, scanned: bool) -> Document:
    made = generate(seed, sender, scanned=scanned)
    return Document(Path(str(seed)), made.record, made.pages)


def memory_of(schema: Schema, examples: Sequence[Example]) -> Memory:
    memory = Memory()
    for example in examples:
        memory.add(example.key, fingerprint(example.pages), remember(schema, example))
    return memory


def cells(document: Document, memory: Memory, model: Model | None = None) -> list[JudgedValue]:
    record = extract(SCHEMA, document.pages, memory, model)
    gold = replace(document.gold, fields={})
    values = judge("invoices", SCHEMA, Document(document.path, gold, document.pages), record)
    return [value for value in values if "." in value.path]


def efficiency(values: Iterable[JudgedValue]) -> str:
    right: Counter[str] = Counter()
    scored: Counter[str] = Counter()
    for value in values:
        table = value.path.partition(".")[0]
        scored[table] += 1
        right[table] += value.correct
    return ", ".join(f"{name} {right[name] / n:.1%} of {n}" for name, n in sorted(scored.items()))


def measure_one_correction(senders: int, *, scanned: bool) -> None:
    before, after = [], []
    for sender in range(senders):
        first, second = (generated(sender * 2 + n, sender, scanned=scanned) for n in (0, 1))
        before += cells(second, Memory())
        after += cells(second, memory_of(SCHEMA, [Example(0, first.pages, first.gold)]))
    kind = "scans" if scanned else "text"
    print(f"Generated {kind}, untaught: {efficiency(before)}")
    print(f"Generated {kind}, after one confirmed invoice: {efficiency(after)}")


def measure_other_senders(documents: list[Document]) -> None:
    before, after = [], []
    order = random.Random(0).sample(documents, len(documents))
    for fold in range(FOLDS):
        others = [each for at, each in enumerate(order) if at % FOLDS != fold]
        examples = [Example(key, each.pages, each.gold) for key, each in enumerate(others)]
        memory, model = memory_of(SCHEMA, examples), train(SCHEMA, examples)
        for document in order[fold::FOLDS]:
            before += cells(document, Memory())
            after += cells(document, memory, model)
    print(f"Corpus, untaught: {efficiency(before)}")
    print(f"Corpus, with the other documents taught: {efficiency(after)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure what teaching does for tables.")
    parser.add_argument("--corpus", type=Path, help="a corpus of invoices, about one a sender")
    parser.add_argument("--senders", type=int, default=100)
    arguments = parser.parse_args()
    if arguments.senders:
        measure_one_correction(arguments.senders, scanned=False)
        measure_one_correction(arguments.senders, scanned=True)
    if arguments.corpus:
        measure_other_senders(load_corpus(arguments.corpus).documents)


if __name__ == "__main__":
    main()
