"""Pairs a table's columns with printed ones: by heading, by contents, and last by order."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from extraction.engine.evidence.labels import labels_of
from extraction.engine.table_layout import Meaning
from extraction.engine.tables.grids.own_columns import heading_fit
from extraction.engine.tables.own.pieces import YEAR
from extraction.engine.tables.own.sheets import Column
from extraction.engine.tables.vocabulary import hashed, heading_meanings
from extraction.engine.text import fold, shape
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import NUMERIC

LEAST_FIT, CLEAR_FIT = 1.0, 2.5
_UNFIT = -9.0
_NUMBER = re.compile(r"\d{2,}")
_OPTIONAL = re.compile(r"\b(?:if any|if printed|if present|null)\b")
_MEANINGS = {
    FieldRole.DESCRIPTION: Meaning.DESCRIPTION,
    FieldRole.ITEM_CODE: Meaning.CODE,
    FieldRole.QUANTITY: Meaning.QUANTITY,
    FieldRole.UNIT_PRICE: Meaning.PRICE,
    FieldRole.LINE_AMOUNT: Meaning.AMOUNT,
}


class Match(NamedTuple):
    column: Column
    fit: float


def is_about(field: Field, *topics: str) -> bool:
    return labels_of(field).is_about(*topics)


def match_by_fit(
    table: Field, columns: Sequence[Column], taught: Mapping[str, str]
) -> dict[Field, Match]:
    """The pairs that fit best together. Of two as good, those that keep the columns' order."""
    from scipy.optimize import linear_sum_assignment

    latest = max((year for c in columns for year in YEAR.findall(c.title)), default="")
    fits = np.array([[_fit(f, c, taught, latest) for c in columns] for f in table.columns])
    if fits.max(initial=0) < LEAST_FIT:
        return {}
    places = (np.linspace(0, 1, count) for count in fits.shape)
    merits = np.where(fits < LEAST_FIT, 0, fits - 0.3 * np.abs(np.subtract.outer(*places)))
    return {
        table.columns[at]: Match(columns[to], float(fits[at, to]))
        for at, to in zip(*linear_sum_assignment(merits, maximize=True), strict=True)
        if fits[at, to] >= LEAST_FIT
    }


def match_by_order(
    fields: Sequence[Field], columns: Sequence[Column], matches: Mapping[Field, Match]
) -> dict[Field, Match]:
    """Each field that is left takes the next full column of its kind."""
    taken = [match.column for match in matches.values()]
    # Lines with a figure are rows. Notes in the margin, and references to notes, fill few of them.
    rows = {at for c in columns if c.has_figures or c in taken for at in c.cells}
    rows = rows or {at for column in columns for at in column.cells}
    free = [
        column
        for column in columns
        if column not in taken and 2 * len(rows & column.cells.keys()) > len(rows)
        if not _is_prose(column)
    ]
    found = {}
    for field in fields:
        if field.type is FieldType.TEXT and _OPTIONAL.search(field.description):
            continue
        alike = (
            column
            for column in free
            if _holds(field, column) and (field.type in NUMERIC) == column.has_figures
            if column.has_dates == (field.type is FieldType.DATE)
        )
        if column := next(alike, None):
            found[field] = Match(column, 0.0)
            free.remove(column)
    return found


def _is_prose(column: Column) -> bool:
    """As a paragraph beside the table is, whose lines begin in mid-sentence."""
    running = sum(text[0].islower() and text.count(" ") > 2 for text in column.texts)
    return 2 * running >= max(len(column.texts), 2)


def _holds(field: Field, column: Column) -> bool:
    if not column.cells:
        return True
    if field.type in NUMERIC:
        return any(token.number is not None for cell in column.cells.values() for token in cell[:2])
    return column.has_dates or field.type is not FieldType.DATE


def _fit(field: Field, column: Column, taught: Mapping[str, str], latest: str) -> float:
    if not _holds(field, column):
        return _UNFIT
    heading = "".join(column.words)
    fit = heading_fit(column.words, field) + 3 * (taught.get(hashed(heading)) == field.name)
    is_named = is_about(field, "description") and field.type is FieldType.TEXT
    meaning = _MEANINGS.get(field.role or FieldRole.NONE, Meaning.DESCRIPTION if is_named else None)
    fit = (
        max(fit, 0.4 * fit + 2 * heading_meanings(column.words).get(meaning, 0)) if meaning else fit
    )
    if (printed := set(_NUMBER.findall(column.title))) and (own := _numbers_in(field)):
        fit += 2.5 if printed & own else -1.0
    elif (years := YEAR.findall(column.title)) and is_about(field, "current", "previous"):
        fit += 1.5 if (years[-1] == latest) == is_about(field, "current") else -1.5
    if field.type in NUMERIC:
        return fit - 1.5 * (bool(column.cells) and not column.has_figures)
    if field.type is FieldType.DATE:
        return fit + LEAST_FIT * column.has_dates
    is_code = (
        labels_of(field).ending in ("number", "no", "id", "code") or field.type is FieldType.CODE
    )
    is_odd = column.has_figures and not (is_code or is_about(field, "result", "dose", "quantity"))
    is_odd = is_odd or (column.has_dates and not is_about(field, "date", "period"))
    return fit + _like_examples(field, column) - 0.8 * is_odd - 2 * _is_prose(column)


@lru_cache(maxsize=1024)
def _numbers_in(field: Field) -> frozenset[str]:
    """As in `fy2023`, or "the rate up to 300 m2". Its name is trusted first."""
    gist = field.description.partition("e.g.")[0]
    return frozenset(_NUMBER.findall(field.name) or _NUMBER.findall(gist))


def _like_examples(field: Field, column: Column) -> float:
    examples = (*labels_of(field).examples, *field.options)
    texts = column.texts
    pairs = ((key, fold(text)) for key in map(fold, examples) for text in texts if len(key) > 2)
    if any(key in text and 2 * len(key) >= len(text) for key, text in pairs):
        return 2.5
    shapes = {shape(example) for example in examples if any(map(str.isdigit, example))}
    return 1.5 * any(shape(text) in shapes for text in texts)
