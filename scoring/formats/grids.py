"""Rows of cells, and how a CSV file becomes them. What the cells mean is for `sheets`."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from scoring.formats import common
from scoring.records import RecordError

HEADER_WITHIN = 50
SEPARATORS = ",;\t|"


@dataclass
class SheetGrid:
    """One sheet. `rows[0]` is its row 1. `place` is how errors name it, as "sheet 'Items', "."""

    title: str
    place: str
    rows: list[list[Any]]
    separator: str | None = None

    @property
    def area(self) -> int:
        return len(self.rows) * max(map(len, self.rows), default=0)


def csv_grid(text: str, name: str, header_score: Callable[[list[Any]], int]) -> SheetGrid:
    """The separator is the one under which the most headers are recognised."""

    def score(separator: str) -> int:
        try:
            head = islice(_csv_rows(text[: 1 << 20], separator, strict=False), HEADER_WITHIN)
            return max(map(header_score, head), default=0)
        except csv.Error:
            return 0

    separator = max(SEPARATORS, key=score)
    common.check_cells(text.count(separator) + text.count("\n") + text.count("\r"), name)
    rows: list[list[Any]] = []
    try:
        rows.extend(_csv_rows(text, separator, strict=True))
    except csv.Error as error:
        raise RecordError(
            f"{name}, row {len(rows) + 1}: This is not valid CSV ({error}). "
            "Look for a quotation mark that is not closed."
        ) from error
    return SheetGrid("", "", rows, separator)


def _csv_rows(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    if strict:
        # Space after a closing quotation mark is padding, but the strict reader refuses it.
        text = _without_padding(text, separator)
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _without_padding(text: str, separator: str) -> str:
    if '" ' not in text:
        return text
    edge = re.escape(separator) + "\r\n"
    quoted = rf'(?<![^{edge}]) *+("(?:[^"]++|"")*+"?+) *+'
    return re.sub(quoted, r"\1", text)
