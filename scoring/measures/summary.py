"""The report's blocks, from totals. `evaluate`, the service and model trials all call these."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Any, TypedDict

from scoring.measures import document
from scoring.measures.blocks import (
    Accuracy,
    Block,
    Efficiency,
    Share,
    accuracy_block,
    averages_block,
    efficiency_block,
    expected_points,
    share_block,
    tally_of,
)
from scoring.measures.classification import classification_block
from scoring.measures.confidence import THRESHOLDS, confidence_block
from scoring.measures.document import FIELDS, FINAL, LEVELS, MACHINE, tallies
from scoring.measures.outcomes import Convention, Evaluation
from scoring.measures.totals import OutcomeTotals
from scoring.schema import Field
from scoring.values import NUMERIC

REVIEWERS = "reviewers"


class Paired(TypedDict):
    machine: Accuracy | None
    machine_plus_human: Accuracy
    documents: int
    truth: str


class Sides(TypedDict):
    machine: Accuracy | None
    machine_plus_human: Accuracy | None
    paired: Paired | None


class AmountErrors(TypedDict):
    """Over the values that are numbers on both sides, the right ones included."""

    values: int
    unparsed: int
    mean_absolute_error: float
    root_mean_squared_error: float
    largest_error: float


@dataclass(frozen=True)
class Figures:
    """The figures of some documents, under one way of counting.

    `fields` and `types` give the order of the report, and `types` names each key of a type.
    """

    totals: OutcomeTotals
    truth: str
    convention: str = Convention.STANDARD
    evaluation: str = Evaluation.VALUE
    fields: Mapping[str, Field] = field(default_factory=dict)
    types: Mapping[Any, str] = field(default_factory=dict)

    def accuracy(self, stage: str = MACHINE) -> Accuracy | None:
        moments = self.totals.moments(tallies(stage, self.evaluation))
        block = accuracy_block(moments, self.convention, self.truth)
        if block and self.evaluation == Evaluation.POSITION and not block["support"]:
            return None  # With no true box, nothing could have been right.
        return block

    def by_field(self, stage: str = MACHINE, level: str = FIELDS) -> dict[str, Accuracy]:
        found = self.totals.by_key(tallies(stage, self.evaluation, level))
        blocks = (
            (path, accuracy_block(found[path], self.convention, self.truth))
            for path in self._in_order(found)
        )
        return {path: block for path, block in blocks if block}

    def detailed(self, stage: str = MACHINE) -> Accuracy | None:
        """Accuracy with its parts. Fields of one name are pooled across types."""
        if (block := self.accuracy(stage)) is None:
            return None
        block["fields"], block["rows"], block["tables"] = (
            self.by_field(stage, level) for level in LEVELS[1:]
        )
        by_type = self.totals.by_key(tallies(stage, self.evaluation))
        block["types"] = {
            name: each
            for key, name in self.types.items()
            if len(self.types) > 1
            and key in by_type
            and (each := accuracy_block(by_type[key], self.convention, self.truth))
        }
        block["whole_documents"] = self.wholly_correct(stage)
        block["averages"] = averages_block(block["fields"].values())
        return block

    def paired(self) -> Paired | None:
        """For documents that all have final values and an independent truth."""
        if (final := self.accuracy(FINAL)) is None:
            return None
        return {
            "machine": self.accuracy(),
            "machine_plus_human": final,
            "documents": final["documents"],
            "truth": self.truth,
        }

    def wholly_correct(self, stage: str = MACHINE) -> Share | None:
        right = self.totals.moments(document.wholly_correct(stage, self.evaluation))
        compared = self.totals.moments(tallies(stage, self.evaluation))
        return share_block(right.documents, compared.documents)

    def without_box(self) -> int:
        return int(self.totals.moments(document.WITHOUT_BOX).total({"values": 1}))

    def efficiency(self) -> Efficiency | None:
        weighted = self.totals.moments(document.OBSERVED_WEIGHTED)
        points = self.totals.moments(document.OBSERVED)
        return efficiency_block(points, REVIEWERS, weighted=weighted)

    def expected_efficiency(self) -> Efficiency | None:
        return efficiency_block(
            expected_points(self.totals.moments(tallies(MACHINE, Evaluation.VALUE))),
            self.truth,
            weighted=self.totals.moments(document.EXPECTED_WEIGHTED),
            strict=self.totals.moments(document.STRICT),
        )

    def confidence(
        self, path: str | None = None, thresholds: Sequence[float] = THRESHOLDS
    ) -> Block | None:
        """Of all filled values, or of one field's."""
        level, filled = ("document", document.FILLED)
        if path:
            level, filled = FIELDS, document.filled_in_field(path)
        tally = tally_of(self.totals.moments(tallies(MACHINE, Evaluation.VALUE, level), path))
        block = confidence_block(
            self.totals.histogram(filled),
            true_values=tally.true_values,
            published=tally.correct + tally.wrong + tally.spurious,
            thresholds=thresholds,
        )
        return block and block | {
            "left_empty": None
            if path
            else confidence_block(self.totals.histogram(document.LEFT_EMPTY)),
            "binned": self.totals.binned,
            "documents": self.totals.moments(document.WITHOUT_BOX).documents,
            "truth": self.truth,
        }

    def classification(self) -> Block | None:
        answers: dict[tuple[str, str | None, float | None], int] = {}
        for (confidence, true, chosen), times in self.totals.histogram(document.TYPES).items():
            key = (self._type_name(true), chosen and self._type_name(chosen), confidence)
            answers[key] = answers.get(key, 0) + times
        return classification_block(answers, list(self.types.values()), self.truth)

    def amounts(self, largest: Callable[[str], float]) -> dict[str, AmountErrors]:
        """`largest` gives a field's largest error, which no sum can."""
        compared = self.totals.by_key(tallies(MACHINE, Evaluation.VALUE, FIELDS))
        blocks: dict[str, AmountErrors] = {}
        for path, own in self.fields.items():
            if own.type not in NUMERIC or path not in compared:
                continue
            gaps, gap = self.totals.moments(document.GAPS, path), {"gap": 1}
            if values := tally_of(compared[path]).correct + gaps.documents:
                blocks[path] = {
                    "values": values,
                    "unparsed": self.totals.moments(document.UNPARSED, path).documents,
                    "mean_absolute_error": gaps.total(gap) / values,
                    "root_mean_squared_error": sqrt(gaps.product(gap, gap) / values),
                    "largest_error": largest(path) if gaps.documents else 0.0,
                }
        return blocks

    def _in_order(self, paths: Iterable[str]) -> list[str]:
        places = {path: at for at, path in enumerate(self.fields)}
        return sorted(paths, key=lambda path: (places.get(path, len(places)), path))

    def _type_name(self, key: Any) -> str:
        return self.types.get(key, key if isinstance(key, str) else "(another type)")


def sides(scored: Figures, checked: Figures) -> Sides:
    """`checked` is of the documents whose final values have an independent truth."""
    return {
        "machine": scored.detailed(),
        "machine_plus_human": checked.detailed(FINAL),
        "paired": checked.paired(),
    }


def details(scored: Figures, largest: Callable[[str], float]) -> Block:
    """The blocks that always compare by value."""
    amounts = scored.amounts(largest)
    return {
        "expected_efficiency": scored.expected_efficiency(),
        "amounts": {"fields": amounts, "truth": scored.truth} if amounts else None,
        "classification": scored.classification(),
        "confidence": scored.confidence(),
    }
