"""Scoring a fitted model on confirmed documents that it has not learned from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from documents.models import DocumentType
from extraction.memories import empty_memory
from extraction.models import Lesson
from extraction.proposals import read_values
from extraction.versioning.samples import Case
from scoring.comparison import Comparison, compare_records, scored_paths
from scoring.measures.blocks import (
    Block,
    accuracy_block,
    averages_block,
    efficiency_block,
    expected_points,
    share_block,
    tally_block,
)
from scoring.measures.classification import classification_block
from scoring.measures.confidence import confidence_bin, confidence_block, roc_block
from scoring.measures.intervals import Moments
from scoring.measures.outcomes import CORRECT, OUTCOMES, Convention, Tally, add_tallies, ratio
from scoring.records import Record
from scoring.schema import Schema

if TYPE_CHECKING:
    from extraction.engine.memory import Memory

TRUTH = "confirmed values"


@dataclass(frozen=True)
class Answer:
    """What a model made of a case. The classifier gives `probabilities`, and no `comparison`."""

    case: Case
    record: Record
    comparison: Comparison | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)

    @property
    def touches(self) -> int:
        if self.comparison is None:
            return int(self.record.type != self.case.label)
        return self.comparison.tally.edits


def memory_with(lessons: Iterable[Lesson]) -> "Memory":
    memory = empty_memory()
    for lesson in lessons:
        memory.add(lesson.pk, bytes(lesson.fingerprint))
    return memory


def try_model(
    fitted: Any,
    schema: Schema | None,
    cases: Iterable[Case],
    memory: "Memory",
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
    return _extraction_figures(answers, schema) if schema else _classification_figures(answers)


def _extractor(fitted: Any, schema: Schema, memory: "Memory") -> Callable[[Case], Answer]:
    def answer(case: Case) -> Answer:
        record = read_values(schema, case.example.pages, memory, fitted)
        comparison = compare_records(case.example.record, record, schema, scope=case.scope)
        return Answer(case, record, comparison)

    return answer


def _classifier(fitted: Any) -> Callable[[Case], Answer]:
    from extraction.engine.classification import classify

    schemas = [kind.schema for kind in DocumentType.objects.select_related("current")]

    def answer(case: Case) -> Answer:
        guess = classify(case.example.pages, schemas, fitted)
        record = Record(type=guess.type, type_confidence=float(guess.confidence))
        return Answer(case, record, probabilities=guess.probabilities)

    return answer


def _extraction_figures(answers: Sequence[Answer], schema: Schema) -> Block | None:
    comparisons = [answer.comparison for answer in answers if answer.comparison]
    outcomes = Moments.from_counts(OUTCOMES, Counter(each.tally for each in comparisons))
    overall = accuracy_block(outcomes, Convention.STANDARD, TRUTH)
    if overall is None:
        return None
    tallies: dict[str, list[Tally]] = defaultdict(list)
    sureness: Counter[tuple[float, bool]] = Counter()
    for comparison in comparisons:
        for path, tally in comparison.by_field.items():
            tallies[path].append(tally)
        for cell in comparison.cells:
            if cell.published and cell.published.confidence is not None:
                sureness[confidence_bin(cell.published.confidence), cell.outcome == CORRECT] += 1
    # A list, because PostgreSQL does not keep the order of an object's keys.
    fields = [
        {"path": path, **tally_block(add_tallies(tallies[path]), Convention.STANDARD)}
        for path in scored_paths(schema)
        if path in tallies
    ]
    return overall | {
        "score": overall["f1"],
        "expected_efficiency": efficiency_block(expected_points(outcomes), TRUTH),
        "wholly_correct": share_block(sum(each.correct for each in comparisons), len(comparisons)),
        "fields": fields,
        "averages": averages_block(fields),
        "confidence": confidence_block(sureness, true_values=overall["support"]),
    }


def _classification_figures(answers: Sequence[Answer]) -> Block | None:
    counts = Counter(
        (answer.case.label, answer.record.type, answer.record.type_confidence) for answer in answers
    )
    block = classification_block(counts, sorted({label for label, _, _ in counts}), TRUTH)
    if block is None:
        return None
    # The block knows only the chosen type's confidence, and here every type's chance is at hand.
    for label, figures in block["classes"].items():
        chances = ((each.probabilities.get(label, 0), each.case.label == label) for each in answers)
        figures |= roc_block(Counter(chances))
    areas = [each["auc"] for each in block["classes"].values() if each["auc"] is not None]
    return block | {"score": block["accuracy"], "macro_auc": ratio(sum(areas), len(areas))}
