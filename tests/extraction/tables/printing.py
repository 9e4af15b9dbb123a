"""Pages typed out as text, each character a fixed width, and rows as plain tuples."""

import re

from extraction.engine.tables import extract_table
from reading.pages import Page, Word
from scoring.builtin_types import BUILTIN_TYPES
from scoring.records import Row, Value

ITEMS = BUILTIN_TYPES["invoice"].field("items")
WIDE, HIGH = 120, 70


def typed(*texts, confidence=1.0):
    source = "text" if confidence == 1 else "ocr"
    return [
        Page(number, 600, 840, tuple(_words(text, confidence)), source)
        for number, text in enumerate(texts, 1)
    ]


def _words(text, confidence):
    lines = [(row, line) for row, line in enumerate(text.splitlines()) if line.strip()]
    for number, (row, line) in enumerate(lines):
        for word in re.finditer(r"\S+", line):
            box = (word.start() / WIDE, row / HIGH, word.end() / WIDE, (row + 0.8) / HIGH)
            yield Word(word[0], box, number, confidence)


def rows(*values, table=ITEMS):
    return [
        Row({c.name: Value(v) for c, v in zip(table.columns, row, strict=True) if v is not None})
        for row in values
    ]


def plain(found, table=ITEMS):
    return [
        tuple(row.cells[c.name].value if c.name in row.cells else None for c in table.columns)
        for row in found
    ]


def read(*texts, table=ITEMS, locale="en_US", confidence=1.0, **options):
    pages = typed(*texts, confidence=confidence)
    return plain(extract_table(table, pages, locale, **options).rows, table)
