"""Reads a numbered or bulleted list as a table of one column."""

import re
from collections.abc import Iterator, Sequence

from extraction.engine.table_layout import Meaning
from extraction.engine.tables.candidates import FoundCell, FoundRow, TableCandidate
from extraction.engine.tables.tokens import TokenLine
from extraction.engine.tables.vocabulary import column_meanings
from scoring.schema import Field

LIST_MARKER = re.compile(r"\(?(?:\d\d?|[a-zA-Z])[.)]|[-–•·*▪●○◦]")


def read_lists(table: Field, lines: Sequence[TokenLine]) -> Iterator[TableCandidate]:
    column = column_meanings(table).get(Meaning.DESCRIPTION)
    if column is None or len(table.columns) > 1:
        return
    rows: list[FoundRow] = []
    for index, line in enumerate(lines):
        marker, *words = line.tokens
        if words and LIST_MARKER.fullmatch(marker.text):
            first = line.phrases[0][1:] or line.phrases[1]
            rows.append(FoundRow(line, {column.name: FoundCell("", first)}))
            continue
        is_indented = rows and marker.left > rows[-1].line.tokens[0].left + line.em / 2
        if is_indented and line.below(lines[index - 1]) < 1:
            cell = rows[-1].cells[column.name]
            cell.tokens, rows[-1].wrapped = [*cell.tokens, *line.phrases[0]], True
        elif rows:
            yield _finished(rows)
            rows = []
    if rows:
        yield _finished(rows)


def _finished(rows: list[FoundRow]) -> TableCandidate:
    for cell in (cell for row in rows for cell in row.cells.values()):
        cell.value = cell.text
    return TableCandidate("list", rows)
