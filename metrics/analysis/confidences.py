"""What the machine's confidences were worth, in values and in types."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from metrics.analysis import figures, groups
from metrics.analysis.names import Names
from metrics.analysis.selection import Array, FieldKey, Selection
from metrics.outcomes.packing import CONFIDENCE_STEPS, KINDS, NO_CONFIDENCE
from scoring.measures.blocks import Block
from scoring.measures.classification import classification_block
from scoring.measures.confidence import THRESHOLDS, Histogram, confidence_bin, confidence_block
from scoring.measures.outcomes import CORRECT, EMPTY, MISSED, OUTCOMES, SPURIOUS, WRONG, Tally

# Up to this many confidences are taken as they are. More are put in bins.
MAX_EXACT = 4_000
_FINEST_BINS = 100_000
_FILLED, _LEFT_EMPTY = (CORRECT, WRONG, SPURIOUS), (EMPTY, MISSED)


def value_confidence(
    documents: Selection, field: FieldKey | None = None, thresholds: Sequence[float] = THRESHOLDS
) -> Block | None:
    """For scored documents. Needs `machine_value` and `confidences`."""
    fields = documents.loaded.fields
    codes = documents.codes("machine_value")
    steps = documents.items("machine_value", documents.loaded.columns["confidences"])
    if field:
        own = np.repeat([key == field for key in fields], KINDS).astype(bool)[codes]
        codes, steps = codes[own], steps[own]
    counts = np.bincount(codes, minlength=len(fields) * KINDS).reshape(-1, KINDS)
    of_values = np.array([not each.is_table for each in fields.values()], bool)
    tally = Tally(*counts[of_values, : len(OUTCOMES)].sum(axis=0).tolist())
    binned = len(steps) > MAX_EXACT
    levels, found = _count_levels(steps, codes % KINDS, binned)
    block = confidence_block(
        _histogram(levels, found, _FILLED),
        true_values=tally.true_values,
        published=tally.correct + tally.wrong + tally.spurious,
        thresholds=thresholds,
    )
    return block and block | {
        "left_empty": confidence_block(_histogram(levels, found, _LEFT_EMPTY)),
        "binned": binned,
        "documents": len(documents),
        "truth": figures.truth_name(documents),
    }


def classification(documents: Selection, names: Names) -> Block | None:
    classified = groups.classified(documents)
    confidence = classified["type_confidence"]
    if len(classified) > MAX_EXACT:
        # The one-against-the-rest curves take each distinct confidence once for every type.
        confidence = np.round(confidence, 3)
    answers: dict[tuple[str, str | None, float | None], int] = {}
    pairs = classified["type"] << 32 | classified["predicted_type"]
    for pair in np.unique(pairs).tolist():
        gold, predicted = pair >> 32, pair & 0xFFFFFFFF
        labels = (names.type_name(gold), names.type_name(predicted) if predicted else None)
        levels, counts = np.unique(confidence[pairs == pair], return_counts=True)
        for level, count in zip(levels.tolist(), counts.tolist(), strict=True):
            key = (*labels, None if np.isnan(level) else level)
            answers[key] = answers.get(key, 0) + count
    if not answers:
        return None
    choices = [each.name for each in names.types.values()]
    return classification_block(answers, choices, figures.truth_name(classified))


def _count_levels(steps: Array, kinds: Array, binned: bool) -> tuple[list[float], Array]:
    """The distinct confidences, and at each a count for every kind of code."""
    if binned:
        levels, places = _bins()
        at = places.take(steps // (CONFIDENCE_STEPS // _FINEST_BINS), mode="clip")
    else:
        distinct, at = np.unique(steps, return_inverse=True)
        levels = distinct[distinct != NO_CONFIDENCE] / CONFIDENCE_STEPS
    # The place after the last level is for values without a confidence.
    counts = np.bincount(at * KINDS + kinds, minlength=(len(levels) + 1) * KINDS)
    return levels.tolist(), counts.reshape(-1, KINDS)[:-1]


@cache
def _bins() -> tuple[Array, Array]:
    """The bins' middles, and the place among them of each of the finest steps."""
    middles = [confidence_bin((step + 0.5) / _FINEST_BINS) for step in range(_FINEST_BINS)]
    levels, places = np.unique([*middles, 1.0], return_inverse=True)
    return levels, np.append(places, len(levels)).astype(np.int32)


def _histogram(levels: list[float], counts: Array, outcomes: Sequence[str]) -> Histogram:
    """The first of `outcomes` is the right one."""
    right, *others = (counts[:, OUTCOMES.index(outcome)] for outcome in outcomes)
    return {
        (level, was_right): count
        for was_right, column in ((True, right), (False, np.sum(others, axis=0)))
        for level, count in zip(levels, column.tolist(), strict=True)
        if count
    }
