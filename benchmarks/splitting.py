"""Measures splitting: on invoices joined into longer files, and on files that must stay whole.

python -m benchmarks.splitting CORPORA [--part tuning|held-out|all]
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from benchmarks.corpora import Document, load_corpus
from extraction.engine.splitting import find_cuts
from reading.pages import Page

JOINED = 5
SHUFFLES = 20


def join(documents: Sequence[Document], *, alike: bool) -> tuple[list[Page], set[int]]:
    """One file, and the pages on which its later documents begin.

    `alike` hides each page's size and source, as a scanner would.
    """
    pages: list[Page] = []
    starts = set()
    for document in documents:
        starts.add(len(pages) + 1)
        for page in document.pages:
            height = page.width * 2**0.5
            shown = replace(page, height=height, source="ocr") if alike else page
            pages.append(replace(shown, number=len(pages) + 1))
    return pages, starts - {1}


def measure_joined(documents: list[Document], *, alike: bool) -> str:
    counts: Counter[str] = Counter()
    for seed in range(SHUFFLES):
        order = random.Random(seed).sample(documents, len(documents))
        for at in range(0, len(order), JOINED):
            pages, starts = join(order[at : at + JOINED], alike=alike)
            cuts = find_cuts(pages).cuts
            sure = {cut.page for cut in cuts if cut.sure}
            proposed = {cut.page for cut in cuts} - sure
            counts.update(
                true=len(starts), made=len(sure), right=len(sure & starts), asked=len(proposed)
            )
            counts["unseen"] += len(starts - sure - proposed)
    right, made, true = counts["right"], counts["made"], counts["true"]
    return (
        f"precision {right / max(made, 1):.3f}, recall {right / true:.3f}, "
        f"F1 {2 * right / (made + true):.3f}; of {true} true cuts {counts['unseen']} were neither "
        f"made nor proposed; {counts['asked']} proposals"
    )


def measure_whole(documents: list[Document]) -> str:
    start = time.process_time()
    plans = [find_cuts(document.pages) for document in documents]
    each = (time.process_time() - start) / sum(len(document.pages) for document in documents)
    made = sum(any(cut.sure for cut in plan.cuts) for plan in plans)
    asked = sum(bool(plan.cuts) for plan in plans) - made
    return f"{made} of {len(plans)} cut, {asked} more with a proposal; {each * 1000:.1f} ms a page"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure splitting.")
    parser.add_argument("folder", type=Path, help="holds invoices/ and ad-invoices/")
    parser.add_argument("--part", choices=("tuning", "held-out", "all"), default="held-out")
    arguments = parser.parse_args()

    def part(name: str) -> list[Document]:
        documents = load_corpus(arguments.folder / name).documents
        cut = len(documents) * 2 // 3
        return {"tuning": documents[:cut], "held-out": documents[cut:]}.get(
            arguments.part, documents
        )

    invoices = part("invoices")
    print("Invoices, joined:", measure_joined(invoices, alike=False))
    print("Invoices, joined on like paper:", measure_joined(invoices, alike=True))
    advertising = part("ad-invoices")
    print("Ad invoices, joined:", measure_joined(advertising[:50], alike=True))
    print("Ad invoices, whole:", measure_whole(advertising))


if __name__ == "__main__":
    main()
