"""Scoring a fitted model on confirmed documents that it has not learned from."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from documents.models import DocumentType
from extraction.engine.classification import classify
from extraction.engine.memory import Memory
from extraction.memories import empty_memory
from extraction.models import ConfirmedDocument
from extraction.proposals import read_values
from extraction.versioning.samples import TrainingCase
from scoring.comparison import Comparison, compare_records, strict_points
from scoring.measures.blocks import Block
from scoring.measures.confidence import roc_block
from scoring.measures.document import DocumentOutcome
from scoring.measures.outcomes import ratio
from scoring.measures.summary import Figures
from scoring.measures.totals import OutcomeTotals
from scoring.records import Record
from scoring.schema import Schema

TRUTH = "confirmed values"


@dataclass(frozen=True)
class Answer:
    """What a model made of a case. The classifier gives `probabilities`, and no `comparison`."""

    case: TrainingCase
    record: Record
    comparison: Comparison | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)

    @property
    def touches(self) -> int:
        if self.comparison is None:
            return int(self.record.type != self.case.label)
        return self.comparison.tally.edits


def memory_with(confirmed: Iterable[ConfirmedDocument]) -> Memory:
    memory = empty_memory()
    for each in confirmed:
        memory.add(each.pk, bytes(each.fingerprint))
    return memory


def try_model(
    fitted: Any,
    schema: Schema | None,
    cases: Iterable[TrainingCase],
    memory: Memory,
    progress: Callable[[], None],
) -> list[Answer]:
    """Run an extractor or, with no schema, the classifier. It remembers only `memory`."""
    answer = _extractor(fitted, schema, memory) if schema else _classifier(fitted)
    answers = []
    for case in cases:
        answers.append(answer(case))
        progress()
    return answers


def figures_of(answers: Sequence[Answer], schema: Schema | None) -> Block | None:
    """Counts and ratios, with `score` as the headline: F1, or the classifier's accuracy."""
    outcomes = (_outcome(answer, schema) for answer in answers)
    totals = OutcomeTotals.of(entry for outcome in outcomes for entry in outcome.entries())
    if schema:
        return _extraction_figures(Figures(totals, TRUTH, fields=schema.paths))
    labels = sorted({answer.case.label for answer in answers})
    block = Figures(totals, TRUTH, types={label: label for label in labels}).classification()
    return block and _with_every_chance(block, answers)


def _extractor(fitted: Any, schema: Schema, memory: Memory) -> Callable[[TrainingCase], Answer]:
    def answer(case: TrainingCase) -> Answer:
        record = read_values(schema, case.example.pages, memory, fitted)
        comparison = compare_records(case.example.record, record, schema, scope=case.scope)
        return Answer(case, record, comparison)

    return answer


def _classifier(fitted: Any) -> Callable[[TrainingCase], Answer]:
    schemas = [kind.schema for kind in DocumentType.objects.select_related("current")]

    def answer(case: TrainingCase) -> Answer:
        guess = classify(case.example.pages, schemas, fitted)
        record = Record(type=guess.type, type_confidence=float(guess.confidence))
        return Answer(case, record, probabilities=guess.probabilities)

    return answer


def _outcome(answer: Answer, schema: Schema | None) -> DocumentOutcome:
    case, record = answer.case, answer.record
    outcome = DocumentOutcome(case.label)
    if schema and (compared := answer.comparison):
        strict = strict_points(compared, case.example.record, record, schema, case.scope)
        outcome.count(compared)
        outcome.explain(compared, record, schema, strict)
    else:
        outcome.classified = record.type, record.type_confidence
    return outcome


def _extraction_figures(figures: Figures) -> Block | None:
    if (overall := figures.detailed()) is None:
        return None
    return {
        **overall,
        "score": overall["f1"],
        "expected_efficiency": figures.expected_efficiency(),
        "wholly_correct": overall["whole_documents"],
        # A list, because PostgreSQL does not keep the order of an object's keys.
        "fields": [{"path": path, **block} for path, block in overall["fields"].items()],
        "confidence": figures.confidence(),
    }


def _with_every_chance(block: Block, answers: Sequence[Answer]) -> Block:
    # The block knows only the chosen type's confidence, and here every type's chance is at hand.
    for label, figures in block["classes"].items():
        chances = ((each.probabilities.get(label, 0), each.case.label == label) for each in answers)
        figures |= roc_block(Counter(chances))
    areas = [each["auc"] for each in block["classes"].values() if each["auc"] is not None]
    return block | {"score": block["accuracy"], "macro_auc": ratio(sum(areas), len(areas))}
