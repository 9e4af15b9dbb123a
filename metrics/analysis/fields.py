"""Figures for each field: accuracy, the size of errors, and what the errors cost."""

from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from metrics.analysis import figures, groups
from metrics.analysis.selection import FieldKey, Selection, moments_of
from metrics.filters import Filters
from metrics.outcomes.packing import KINDS
from scoring.measures.amount_errors import AmountErrors, amount_errors_block
from scoring.measures.blocks import Block, accuracy_block, averages_block
from scoring.measures.causes import CAUSES
from scoring.measures.intervals import Moments
from scoring.measures.outcomes import OUTCOMES, Points, Tally
from scoring.values import NUMERIC

_N = len(OUTCOMES)
_ONE_OF_EACH = [tuple(row) for row in np.eye(_N, dtype=int).tolist()]


class FieldMoments(NamedTuple):
    """The moments of OUTCOMES: of fields and cells, of tables' whole rows, and of whole tables."""

    fields: dict[FieldKey, Moments]
    rows: dict[FieldKey, Moments]
    tables: dict[FieldKey, Moments]


def field_moments(documents: Selection, column: str) -> FieldMoments:
    counts = documents.count_by_field(column)
    fields = documents.loaded.fields
    repeating = [key for key in counts if "." in key.path or fields[key].is_table]
    summed = _repeating_moments(documents, column, repeating)
    found = FieldMoments({}, {}, {})
    for key, row in counts.items():
        if fields[key].is_table:
            found.tables[key] = _once_each(row[_N : 2 * _N])
            found.rows[key] = summed[key]
        else:
            found.fields[key] = summed.get(key) or _once_each(row[:_N])
    return found


def detailed(documents: Selection, side: str, filters: Filters) -> Block | None:
    """A side's accuracy with its parts. Fields of one name are pooled across types."""
    block = figures.accuracy(documents, side, filters)
    if block is None:
        return None
    for level, found in field_moments(documents, f"{side}_{filters.evaluation}")._asdict().items():
        pooled: dict[str, Moments] = defaultdict(Moments)
        for key, moments in found.items():
            pooled[key.path] += moments
        blocks = {
            p: accuracy_block(m, filters.convention, block["truth"]) for p, m in pooled.items()
        }
        block[level] = {path: each for path, each in blocks.items() if each}
    by_type = [
        (documents.loaded.schemas[own["truth_definition"][0]].name, own)
        for _, own in documents.split(documents["type"])
    ]
    block["types"] = {
        name: each
        for name, own in by_type
        if len(by_type) > 1 and (each := figures.accuracy(own, side, filters))
    }
    block["whole_documents"] = figures.wholly_correct(documents, side, filters)
    block["averages"] = averages_block(block["fields"].values())
    return block


def amount_errors(documents: Selection) -> dict[FieldKey, AmountErrors]:
    """Of the machine, for scored documents. Needs `machine_value`, `causes` and `amount_gaps`."""
    loaded = documents.loaded
    places = documents.codes("causes") // KINDS
    gaps = documents.items("causes", loaded.columns["amount_gaps"])
    counts = documents.count_by_field("machine_value")
    errors = {}
    for at, (key, field) in enumerate(loaded.fields.items()):
        if field.type in NUMERIC and key in counts:
            own = gaps[places == at]
            sizes = own[own >= 0]
            sums = (sizes.sum(), (sizes**2).sum(), sizes.max(initial=0))
            absolute, squared, largest = (Decimal(str(each)) for each in sums)
            values, unparsed = counts[key][0] + len(sizes), int((own < 0).sum())
            errors[key] = AmountErrors(values, absolute, squared, largest, unparsed)
    return errors


def amounts(documents: Selection) -> Block | None:
    pooled: dict[str, AmountErrors] = defaultdict(AmountErrors)
    for key, errors in amount_errors(documents).items():
        pooled[key.path] = pooled[key.path].merge(errors)
    blocks = {path: block for path, each in pooled.items() if (block := amount_errors_block(each))}
    return {"fields": blocks, "truth": figures.truth_name(documents)} if blocks else None


def points_by_field(documents: Selection) -> dict[FieldKey, Points]:
    """Needs `touches`."""
    counts = groups.reviewed(documents).count_by_field("touches")
    return {key: Tally(*row[:_N]).points for key, row in counts.items()}


def causes_by_field(documents: Selection) -> dict[FieldKey, dict[str, int]]:
    """Needs `causes`."""
    counts = groups.scored(documents).count_by_field("causes")
    return {key: dict(zip(CAUSES, row, strict=False)) for key, row in counts.items()}


class EditTime(NamedTuple):
    """A field's rows in the log: how many, how many of them were timed, and their seconds."""

    edits: int = 0
    timed: int = 0
    seconds: float = 0


def edit_time_by_field(documents: Selection) -> dict[FieldKey, EditTime]:
    """Needs `edits` and `edit_seconds`."""
    reviewed, fields = groups.reviewed(documents), documents.loaded.fields
    places = reviewed.codes("edits") // KINDS
    seconds = reviewed.items("edits", documents.loaded.columns["edit_seconds"])
    timed = ~np.isnan(seconds)
    columns = (
        np.bincount(places, minlength=len(fields)).tolist(),
        np.bincount(places[timed], minlength=len(fields)).tolist(),
        np.bincount(places[timed], seconds[timed], minlength=len(fields)).tolist(),
    )
    return dict(zip(fields, map(EditTime, *columns), strict=True))


def _once_each(counts: list[int]) -> Moments:
    """For what a document has exactly one of."""
    return Moments.from_counts(OUTCOMES, dict(zip(_ONE_OF_EACH, counts, strict=True)))


def _repeating_moments(
    documents: Selection, column: str, keys: list[FieldKey]
) -> dict[FieldKey, Moments]:
    """Counts each outcome of each such field in each document of its type, in one pass."""
    if not keys:
        return {}
    loaded = documents.loaded
    ranks, sizes = np.zeros(len(loaded.facts), np.int64), {}
    for _, own in documents.split(documents["type"]):
        ranks[own.rows] = np.arange(len(own))
        sizes[loaded.schemas[own["truth_definition"][0]].name] = len(own)
    # All other codes are counted at the start, which is then ignored.
    starts, end = np.zeros((len(loaded.fields), KINDS), np.int64), len(documents)
    places = {key: at for at, key in enumerate(loaded.fields)}
    for key in keys:
        starts[places[key], :_N] = end + sizes[key.type] * np.arange(_N)
        end += sizes[key.type] * _N
    slots = starts.ravel().take(documents.codes(column))
    slots += documents.spread(column, ranks[documents.rows])
    counts = np.bincount(slots, minlength=end)
    found = {}
    for key in keys:
        start = starts[places[key], 0]
        own_counts = counts[start : start + sizes[key.type] * _N].reshape(_N, -1)
        sums = moments_of(dict(zip(OUTCOMES, own_counts, strict=True))).sums
        found[key] = Moments(int(own_counts.any(axis=0).sum()), sums)
    return found
