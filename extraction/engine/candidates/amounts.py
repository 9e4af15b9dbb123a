"""Finds the amounts and numbers on a layout, and settles what `1,234` means there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.currencies import CURRENCY
from extraction.engine.evidence.history import trust, weigh
from extraction.engine.layout import Layout, TextRun, TextSlice
from extraction.engine.memory import Neighbour
from extraction.engine.text import is_unspaced
from scoring.parsing.amounts import parse_amount

AMBIGUOUS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![.,]?\d)")

_TIGHT = re.compile(r"\d+(?:[.,'’]\d+)*|(?<![\w.,])[.,]\d\d(?![.,]?\d)")
_SPACED = re.compile(
    r"(?<![\w.,])\d{1,3}(?:\s\d{3})+(?:[.,]\d{1,2})?(?![.,]?\d)"
    r"|(?<![\d.,])\d+(?:[.,]\d{3})*(?: ?[.,] | [.,])\d{2,3}(?![.,]?\d)"
)
# Reading sometimes loses the decimal mark, or takes it for a colon or a dash.
_LOST_MARK = re.compile(r"(?<![\d.,:/-])(\d{1,4})[ :-](\d\d)(?= ?[€$£]?$)")
_BEFORE = re.compile(rf"(?:(?<![\w-])[(−–-])?(?:(?<![A-Za-z]){CURRENCY}\.? ?[(−–-]?)?$")
_AFTER = re.compile(rf"(?:[.,/]-+)?(?: ?{CURRENCY}(?!\w))?(?:\)|-(?![\w-])| ?CR\b)?")
_CURRENCY = re.compile(CURRENCY)
_CENTS = re.compile(r"\d([.,]) ?\d\d(?![.,]?\d| ?%)")
_DECIMALS = re.compile(r"(?<![\d.,])(?:0|\d{4,})[.,]\d{3}(?![.,]?\d)")
_FIGURE = re.compile(r"\d[.,]\d\d|\d{3}|[$€£]")
_SPACE_AND_POINT = re.compile(r"\d\s\d{3}\.\d")
_CURRENCY_LETTER = re.compile(r"[A-Z][\d ,.]+")
_TIMES = re.compile("[xX×]")
_PERCENT = re.compile(" ?%")
_DIGIT = re.compile(r"\d")
_LOCALE_BY_DECIMAL_MARK = {".": "en_GB", ",": "de_DE"}
_MAX_DIGITS = 13


def locale_reading(mark: str, *, decimal: bool) -> str:
    """A locale that reads the mark as a decimal mark, or as one between thousands."""
    return _LOCALE_BY_DECIMAL_MARK[mark if decimal else {".": ",", ",": "."}[mark]]


def decimal_marks(layout: Layout, neighbours: Sequence[Neighbour] = ()) -> dict[str, bool]:
    """Whether the point, and the comma, marks decimals. Left out where the locale decides."""
    cents = Counter(_CENTS.findall(layout.text))
    priced = Counter(
        match[1]
        for match in AMBIGUOUS.finditer(layout.text)
        if _CURRENCY.search(layout.text, max(match.start() - 4, 0), match.end() + 4)
    )
    marks = {}
    for mark, other in (".,", ",."):
        knowing = [
            n for n in neighbours if mark in n.summary.decimal_marks and trust(n.similarity) > 0.5
        ]
        if knowing:
            votes = zip(knowing, weigh(knowing), strict=True)
            marks[mark] = sum(weight for n, weight in votes if n.summary.decimal_marks[mark]) > 0.5
        elif cents[other] > cents[mark] or (
            not cents[mark] and (priced[mark] or _groups_thousands(layout, mark))
        ):
            marks[mark] = False
    return marks


def _groups_thousands(layout: Layout, mark: str) -> bool:
    """Whether several numbers have three digits after the mark, and none is like 0.125."""
    grouped = sum(match[1] == mark for match in AMBIGUOUS.finditer(layout.text))
    return grouped > 3 and not any(mark in found for found in _DECIMALS.findall(layout.text))


def amount_candidates(
    layout: Layout, dates: Sequence[TextSlice], locale: str, marks: dict[str, bool]
) -> list[Candidate]:
    taken: dict[TextRun, list[TextSlice]] = defaultdict(list)
    for date in dates:
        if not date.text.isdigit():
            taken[date.cell].append(date)
    candidates: list[Candidate] = []
    for cell in layout.cells:
        if _DIGIT.search(cell.text) and not _is_row_detail(layout, cell):
            for start, end, digits, traits in _numbers(cell):
                if not any(start < date.end and date.start < end for date in taken.get(cell, ())):
                    candidates += _readings(
                        TextSlice(cell, start, end), digits, traits, locale, marks
                    )
    return candidates


@lru_cache(maxsize=4)
def amounts_in(layout: Layout, locale: str) -> dict[Decimal, list[TextSlice]]:
    """Every figure in print, under each number that it can be read as, without its sign."""
    found = defaultdict(list)
    for cell in layout.cells:
        for start, end, digits, _ in _numbers(cell) if _DIGIT.search(cell.text) else ():
            core = TextSlice(cell, start, end)
            readings = list(_readings(core, digits, {}, locale, {}))
            for reading in readings:
                found[abs(Decimal(reading.value or 0))].append(reading.span[0])
            if (
                not readings
                and digits.isdigit()
                and _TIMES.search(cell.text, max(start - 1, 0), end + 1)
            ):
                found[Decimal(digits)].append(core)
    return dict(found)


def _is_row_detail(layout: Layout, cell: TextRun) -> bool:
    """Small figures inside the rows of a large table. There are hundreds, and none is a field."""
    if cell.line in layout.inner_rows:
        # Only its amount is needed, for the sum of the rows.
        later = cell.line.cells[cell.index + 1 :]
        return any(_CENTS.search(other.text) for other in later) or not _FIGURE.search(cell.text)
    inside = layout.is_dense and cell.line.is_row and cell.after is not None
    return (
        inside
        and not _FIGURE.search(cell.text)
        and not (cell.before and cell.before.text.endswith(":"))
    )


def _numbers(cell: TextRun) -> Iterator[tuple[int, int, str, dict[str, float]]]:
    text = cell.figures
    spaced = [match.span() for match in _SPACED.finditer(text)] if " " in text else []
    for start, end in spaced:
        yield (
            start,
            end,
            text[start:end],
            {"spaced": 1, "spaced_point": _is_english(text[start:end])},
        )
    if cell.line.page.source == "ocr" and (lost := _LOST_MARK.search(text)):
        yield *lost.span(), f"{lost[1]}.{lost[2]}", {"mended": 1}
        spaced.append(lost.span())
    for match in _TIGHT.finditer(text):
        start, end = match.span()
        around = next((text[first:last] for first, last in spaced if first <= start < last), "")
        yield (
            start,
            end,
            match[0],
            {"fragment": 0.3 if _is_english(around) else 1} if around else {},
        )


def _is_english(digits: str) -> bool:
    """With a decimal point, "2 100.00" is as often a quantity and a price as it is one amount."""
    return _SPACE_AND_POINT.search(digits) is not None


def _readings(
    core: TextSlice, digits: str, traits: dict[str, float], locale: str, marks: dict[str, bool]
) -> Iterator[Candidate]:
    cell, start, end = core
    text = cell.figures
    whole = digits.isdigit()
    if len(digits) > _MAX_DIGITS + 6 or (whole and len(digits) > _MAX_DIGITS):
        return
    if len(digits) < len(text):
        before = _BEFORE.search(text, max(start - 8, 0), start)
        after = _AFTER.match(text, end)
        start, end = before.start() if before else start, after.end() if after else end
        if ("(" in text[start:end]) != (")" in text[start:end]):
            start, end = start + (text[start] == "("), end - (text[end - 1] == ")")
    touching = text[max(start - 1, 0) : start] + text[end : end + 1]
    glued = any((sign.isalnum() and not is_unspaced(sign)) or sign in "/-" for sign in touching)
    # As in "R1,200.00": a currency's letter, which is too common to be listed as its sign.
    glued = glued and not (
        _CENTS.search(digits) and _CURRENCY_LETTER.fullmatch(text) and start == 1
    )
    if whole and (glued or text[end : end + 1] == ":") and end - start == len(digits):
        return
    part = TextSlice(cell, start, end)
    printed = text[start : core.start] + digits + text[core.end : end]
    priced = end - start > len(digits) and _CURRENCY.search(printed) is not None
    traits |= {
        "cents": _CENTS.search(digits) is not None,
        "bare": whole and not priced,
        "priced": priced,
        "glued": glued,
        "percent": _PERCENT.match(text, end) is not None,
        "leading_zero": whole and len(digits) > 1 and digits[0] == "0",
    }
    mark = ambiguous[1] if (ambiguous := AMBIGUOUS.fullmatch(digits)) else ""
    if mark in marks:
        locale = locale_reading(mark, decimal=marks[mark])
    if (value := parse_amount(printed, locale) or parse_amount(digits, locale)) is None:
        return
    traits["thousandths"] = len(value.partition(".")[2]) > 2
    yield Candidate(value, (part,), part.text, traits)
    if mark:
        other = parse_amount(printed, locale_reading(mark, decimal="." not in value))
        if other and other != value:
            changed = {"other_mark": 1, "thousandths": "." in other}
            yield Candidate(other, (part,), part.text, traits | changed)
