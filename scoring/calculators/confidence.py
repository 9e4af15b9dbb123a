"""`confidence`: for all filled values, for each field, and for fields left empty."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.measures.blocks import Block
from scoring.measures.confidence import confidence_bin, confidence_block
from scoring.measures.outcomes import CORRECT, EMPTY, Tally, add_tallies
from scoring.plugins import Calculator, Document, Report

MAX_EXACT = 200_000
"""Up to this many different confidences are kept as given. Beyond it, all are put in bins."""

_LEFT_EMPTY = ""  # In place of a path, for the confidence that a field is empty.


@dataclass
class _Counts:
    histogram: Counter[tuple[str, float, bool]]
    tallies: Counter[tuple[str, Tally]]
    documents: int
    binned: bool = False

    def keep_small(self) -> None:
        if not self.binned and len(self.histogram) > MAX_EXACT:
            self.put_in_bins()

    def put_in_bins(self) -> None:
        exact, self.histogram, self.binned = self.histogram, Counter(), True
        for (path, confidence, right), times in exact.items():
            self.histogram[path, confidence_bin(confidence), right] += times


class Confidence(Calculator[_Counts]):
    def measure(self, document: Document) -> _Counts:
        return self.measure_all([document])

    def measure_all(self, documents: Sequence[Document]) -> _Counts:
        counts = _Counts(Counter(), Counter(), len(documents))
        for document in documents:
            counts.histogram.update(_confidences(document))
            counts.tallies.update(document.compare().by_field.items())
        counts.keep_small()
        return counts

    def merge(self, total: _Counts, part: _Counts) -> _Counts:
        if total.binned != part.binned:
            (part if total.binned else total).put_in_bins()
        total.histogram.update(part.histogram)
        total.tallies.update(part.tallies)
        total.documents += part.documents
        total.keep_small()
        return total

    def finish(self, total: _Counts) -> Report:
        by_path: dict[str, Counter[tuple[float, bool]]] = defaultdict(Counter)
        pooled: Counter[tuple[float, bool]] = Counter()
        for (path, confidence, right), times in total.histogram.items():
            by_path[path][confidence, right] += times
            if path != _LEFT_EMPTY:
                pooled[confidence, right] += times
        tallies: dict[str, Tally] = defaultdict(Tally)
        for (path, tally), times in total.tallies.items():
            tallies[path] = add_tallies([tallies[path], Tally(*(n * times for n in tally))])
        block = _block(pooled, add_tallies(tallies.values()))
        if block is not None:
            paths = [path for path in self.settings.fields if path in by_path]
            block |= {
                "fields": {path: _block(by_path[path], tallies[path]) for path in paths},
                "left_empty": confidence_block(by_path[_LEFT_EMPTY]),
                "binned": total.binned,
                "documents": total.documents,
                "truth": self.settings.truth,
            }
        return {"confidence": block}


def _confidences(document: Document) -> list[tuple[str, float, bool]]:
    cells = document.compare().cells
    found = [
        (cell.path, cell.published.confidence, cell.outcome == CORRECT)
        for cell in cells
        if cell.published is not None and cell.published.confidence is not None
    ]
    if document.prediction and (chances := document.prediction.empty_confidence):
        found += [
            (_LEFT_EMPTY, chances[cell.path], cell.outcome == EMPTY)
            for cell in cells
            if cell.published is None and cell.path in chances
        ]
    return found


def _block(histogram: Counter[tuple[float, bool]], tally: Tally) -> Block | None:
    published = tally.correct + tally.wrong + tally.spurious
    return confidence_block(histogram, true_values=tally.true_values, published=published)
