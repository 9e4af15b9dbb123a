"""Fills columns that are not in print, such as an account, as the sender's rows were before."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from rapidfuzz import fuzz

from extraction.engine.table_layout import Codes, Meaning
from extraction.engine.tables.vocabulary import column_meanings
from extraction.engine.text import fold, terms
from scoring.parsing.dates import month_names
from scoring.records import Row, Value
from scoring.schema import Field, FieldType

_CODED_TYPES = (FieldType.TEXT, FieldType.CODE, FieldType.CHOICE, FieldType.FLAG)
_MOST_DESCRIPTIONS = 200
_LONGEST_DESCRIPTION = 120
# Likeness is out of 100.
_SAME_LINE = 75
# Each older document counts this much of the next, so that a change is followed at once.
_FADING = 0.4


def learn_codes(table: Field, rows: Sequence[Row], printed: Collection[str]) -> Codes:
    """`printed` names the columns whose values were found on the page."""
    described = column_meanings(table).get(Meaning.DESCRIPTION)
    rows = [row for row in rows if described and described.name in row.cells][:_MOST_DESCRIPTIONS]
    return {
        column.name: {
            _key(row.cells[described.name].value): cell.value if cell else ""
            for row in rows
            for cell in [row.cells.get(column.name)]
        }
        for column in table.columns
        if described and column is not described and column.name not in printed
        if column.type in _CODED_TYPES and any(column.name in row.cells for row in rows)
    }


def code_rows(table: Field, rows: Sequence[Row], history: Sequence[Codes]) -> None:
    """`history` holds the codes of the sender's documents, the newest first."""
    described = column_meanings(table).get(Meaning.DESCRIPTION)
    for column in table.columns:
        known = [codes[column.name] for codes in history if column.name in codes]
        if not described or not known or column.type not in _CODED_TYPES:
            continue
        for row in rows:
            if (name := row.cells.get(described.name)) is None:
                continue
            code, confidence = _recall(_key(name.value), known)
            row.cells.pop(column.name, None)
            if code and (not column.options or code in column.options):
                row.cells[column.name] = Value(code, confidence=confidence, source="memory")


def _key(description: str) -> str:
    return " ".join(filter(None, map(fold, description[:_LONGEST_DESCRIPTION].split())))


@lru_cache(maxsize=1 << 12)
def _lasting_words(key: str) -> str:
    months = month_names("en")  # Those of every language are understood under any locale.
    return " ".join(word for word in terms(key) if word not in months)


def _likeness(one: str, other: str) -> float:
    """Dates and serial numbers change from one invoice to the next, so the words count most."""
    if one == other:
        return 100
    first, second = (_lasting_words(text) or text for text in (one, other))
    by_words = (fuzz.token_set_ratio(first, second) + fuzz.token_sort_ratio(first, second)) / 2
    return 0.87 * by_words + 0.1 * fuzz.ratio(one, other)


def _recall(key: str, known: Sequence[dict[str, str]]) -> tuple[str, float]:
    """The code of the likest lines, or else the only code that the sender ever had."""
    lines = [(_likeness(key, k), age, c) for age, each in enumerate(known) for k, c in each.items()]
    best = max(likeness for likeness, _, _ in lines)
    if best < _SAME_LINE:
        codes = {code for _, _, code in lines}
        is_constant = len(codes) == 1 and len(lines) > 1
        return (
            (codes.pop(), round(min(len(lines) / (len(lines) + 2), 0.85), 4))
            if is_constant
            else ("", 0)
        )
    alike = [(age, code) for likeness, age, code in lines if likeness >= best - 2]
    votes: dict[str, float] = {}
    for age, code in alike:
        votes[code] = votes.get(code, 0) + _FADING**age
    code = max(votes, key=votes.__getitem__)
    agreeing = Counter(code for _, code in alike)[code]
    return code, round(best / 100 * (agreeing + 0.7) / (len(alike) + 1), 4)
