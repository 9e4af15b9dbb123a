"""Measures what one confirmed invoice does to later ones, from its sender and from others.

python -m benchmarks.corrections [--senders N] [--corpus FOLDER]
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.corpora import Document, load_corpus
from benchmarks.judging import judge
from extraction.engine.digests import remember
from extraction.engine.examples import Example
from extraction.engine.extract import extract
from extraction.engine.fingerprints import fingerprint
from extraction.engine.memory import Memory
from extraction.generator import generate
from scoring.builtin_types import BUILTIN_TYPES

INVOICE = BUILTIN_TYPES["invoice"]


def generated(seed: int, sender: int) -> Document:
    made = generate(seed, sender, scanned=False)
    return Document(Path(str(seed)), made.record, made.pages)


def memory_of(documents: Sequence[Document]) -> Memory:
    memory = Memory()
    for key, document in enumerate(documents):
        example = Example(key, document.pages, document.gold)
        memory.add(key, fingerprint(document.pages), remember(INVOICE, example))
    return memory


def effect(memory: Memory, document: Document, corpus: str = "") -> Counter[str]:
    """How many values there are, how many are right before and after, and how many it broke."""
    judged = [
        judge(corpus, INVOICE, document, extract(INVOICE, document.pages, own))
        for own in (Memory(), memory)
    ]
    before, after = ({id(v.truth) for v in own if v.correct} for own in judged)
    return Counter(
        values=len(judged[1]), before=len(before), after=len(after), broken=len(before - after)
    )


def same_sender(senders: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for sender in range(senders):
        counts += effect(
            memory_of([generated(2 * sender, sender)]), generated(2 * sender + 1, sender)
        )
    return counts


def other_senders(documents: Sequence[Document], corpus: str = "") -> Counter[str]:
    """Each document, with a memory of all the others."""
    counts: Counter[str] = Counter()
    memory = memory_of(documents)
    for key, document in enumerate(documents):
        memory.remove(key)
        counts += effect(memory, document, corpus)
        example = Example(key, document.pages, document.gold)
        memory.add(key, fingerprint(document.pages), remember(INVOICE, example))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the good and the harm of corrections.")
    parser.add_argument("--senders", type=int, default=100)
    parser.add_argument("--corpus", type=Path, help="real invoices, each from a sender of its own")
    arguments = parser.parse_args()
    trials = {
        "Generated, same sender": same_sender(arguments.senders),
        "Generated, other senders": other_senders(
            [generated(n, n) for n in range(arguments.senders)]
        ),
    }
    if arguments.corpus:
        corpus = load_corpus(arguments.corpus)
        trials["Real, other senders"] = other_senders(corpus.documents, corpus.name)
    for name, n in trials.items():
        print(
            f"{name}: {n['after'] / n['values']:.1%} right afterwards; "
            f"{n['broken']} of {n['before']} right values broken"
        )


if __name__ == "__main__":
    main()
