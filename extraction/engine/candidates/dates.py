"""Finds the dates on a sheet, and settles whether they put the day or the month first."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.precedents import trust, weigh
from extraction.engine.evidence.vocabulary import DAY_FIRST_WORDS, RANGE_ENDS
from extraction.engine.layout import Cell, Part, Sheet
from extraction.engine.memory import Neighbour
from extraction.engine.text import fold, terms
from scoring.parsing.dates import date_order, month_names, parse_date

ORDERS = ("DMY", "MDY", "YMD")

_MONTH = r"(?P<month>[^\W\d_]{3,12})"
# A time of day may be glued to the year.
_YEAR = r"(?:(?:19|20)\d\d(?=\d\d?:\d\d|\D|$)|\d\d(?=\d\d:\d\d|[^\d:]|$)(?![.,]\d))"
_DAY = r"\d\d?(?:st|nd|rd|th|er|º|°)?"
_NUMERIC = re.compile(
    r"(?<!\d)(?=((?:19|20)\d\d ?[-./] ?\d\d? ?[-./] ?\d\d?(?=\d\d:\d\d|\D|$)"
    rf"|\d\d? ?[-./] ?\d\d? ?[-./] ?{_YEAR}|\d\d? \d\d? 20\d\d(?!\d)"
    r"|\d{2,4} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]?))"
)
_REGULAR = re.compile(r"\d+( ?\D ?)\d+\1\d+")
_COMPACT = re.compile(r"(?<![\w./-])(?:20[0-3]\d[01]\d[0-3]\d|[0-3]\d[0-3]\d20[0-3]\d)(?![\w./-])")
_WORDED = (
    re.compile(
        rf"(?<!\d){_DAY}[ ./-]{{0,3}}(?:de |of )?{_MONTH}[ .,/'-]{{0,3}}(?:del? )?{_YEAR}", re.I
    ),
    re.compile(rf"{_MONTH}[ ./-]{{0,2}}{_DAY}[ .,/'-]{{1,3}}{_YEAR}", re.I),
    re.compile(rf"(?<!\d)20\d\d[ ./-]{_MONTH}[ ./-]\d\d?(?!\d)"),
)
_TWO_NUMBERS = re.compile(r"\d\d.*\d|\d.*\d\d")
_ENDS_IN_AMOUNT = re.compile(r"(?<![\d.])\d+[.,]\d\d$")
_TIME = re.compile(r"\d:[0-5]\d")
_DAY_FIRST_SIGNS = re.compile(
    r"[€£₹]|\b(?:EUR|GBP|CHF|INR|AUD|MYR|RM|Rp|Rs)(?![a-zA-Z])|\+[2-79]\d"
)
_MONTH_FIRST_SIGNS = re.compile(r"\b[A-Z]{2},? \d{5}(?:-\d{4})?$|\(\d{3}\) ?\d{3}-\d{4}", re.M)
# The log-odds of the chosen order against the other, by what settled it.
_BY_PRINT, _BY_SENDER, _BY_COUNTRY, _BY_LOCALE = 6.0, 6.0, 3.5, 2.5


def find_dates(sheet: Sheet, locale: str) -> list[Part]:
    months = month_names(locale)
    return [
        part
        for cell in sheet.cells
        if len(cell.figures) > 5
        and cell.line not in sheet.inner_rows
        and _TWO_NUMBERS.search(cell.figures)
        for part in sorted(_in_cell(cell, months), key=lambda part: part.start)
        if parse_date(part.figures, locale)
    ]


def _in_cell(cell: Cell, months: dict[str, int]) -> Iterator[Part]:
    figures = [match.span(1) for match in _NUMERIC.finditer(cell.figures)]
    # Of two that overlap, as in "#19- 24/07/2016", the one that repeats its mark is the date.
    regular = [span for span in figures if _REGULAR.fullmatch(cell.figures, *span)]
    for start, end in figures:
        rivals = [span for span in regular if span[0] < end and start < span[1]]
        if not rivals or (start, end) == max(rivals, key=lambda span: span[1] - span[0]):
            yield Part(cell, start, end)
    yield from (Part(cell, *match.span()) for match in _COMPACT.finditer(cell.figures))
    if not months.keys().isdisjoint(terms(cell.figures)):
        for pattern in _WORDED:
            for match in pattern.finditer(cell.figures):
                if fold(match["month"]) in months:
                    yield Part(cell, *match.span())


def orders_giving(text: str, day: str, locale: str) -> list[str]:
    """The orders under which a date in figures reads as that day."""
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if len(numbers) != 3 or numbers[0] > 99:
        return []
    named = {"Y": int(day[2:4]), "M": int(day[5:7]), "D": int(day[8:])}
    printed = [number % 100 for number in numbers]
    return [
        o for o in ORDERS if [named[x] for x in o] == printed and parse_date(text, locale, o) == day
    ]


def settle_order(
    sheet: Sheet, parts: Sequence[Part], locale: str, neighbours: Sequence[Neighbour]
) -> tuple[str, float]:
    """The order of the sheet's dates, and how sure that is."""
    knowing = [n for n in neighbours if n.digest.date_order and trust(n.similarity) > 0.5]
    habits: dict[str, float] = defaultdict(float)
    for neighbour, weight in zip(knowing, weigh(knowing), strict=True):
        habits[neighbour.digest.date_order] += weight
    habit = max(habits, key=habits.__getitem__, default="")
    if habit == "YMD" or (not habit and date_order(locale) == "YMD"):
        return "YMD", _BY_SENDER if habit else _BY_LOCALE
    shown: Counter[str] = Counter()
    for text in {part.figures for part in parts}:
        day = parse_date(text, locale, "DMY")
        if day and day == parse_date(text, locale, "MDY") and day[5:7] != day[8:]:
            shown.update(order for order in orders_giving(text, day, locale) if order != "YMD")
    if shown["DMY"] != shown["MDY"]:
        return max(("DMY", "MDY"), key=shown.__getitem__), _BY_PRINT
    if habit:
        return habit, _BY_SENDER
    if date_order(locale) == "MDY" and not _MONTH_FIRST_SIGNS.search(sheet.text):
        foreign = any(not DAY_FIRST_WORDS.isdisjoint(cell.terms) for cell in sheet.cells)
        dotted = any(part.text.count(".") == 2 for part in parts)
        if foreign or dotted or _DAY_FIRST_SIGNS.search(sheet.text):
            return "DMY", _BY_COUNTRY
    return date_order(locale), _BY_LOCALE


def date_candidates(parts: Sequence[Part], locale: str, order: str, sure: float) -> list[Candidate]:
    candidates = []
    for at, part in enumerate(parts):
        text, cell = part.figures, part.cell
        glued = cell.text[max(part.start - 1, 0) : part.start] + cell.text[part.end : part.end + 1]
        traits: dict[str, float] = {
            "range_start": at + 1 < len(parts) and _is_range(part, parts[at + 1]),
            "range_end": at > 0 and _is_range(parts[at - 1], part),
            "timed": any(_TIME.search(other.text) for other in cell.line.cells),
            "beside_amount": _ENDS_IN_AMOUNT.search(cell.line.cells[-1].text) is not None,
            "compact": text.isdigit(),
            "glued": any(sign.isalnum() or sign in "/-" for sign in glued),
        }
        day = parse_date(text, locale, order)
        traits["odd_year"] = not "1995" <= (day or "") < "2045"
        candidates.append(Candidate(day, (part,), part.text, traits))
        other = parse_date(text, locale, "MDY" if order == "DMY" else "DMY")
        if other != day:
            candidates.append(Candidate(other, (part,), part.text, traits | {"other_order": sure}))
    days = sorted({c.value or "" for c in candidates if "other_order" not in c.traits})
    ranks = {day: rank for rank, day in enumerate(days)}
    for at, candidate in enumerate(candidates):
        rank = ranks.get(candidate.value or "", -1)
        candidate.traits = candidate.traits | {
            "earliest": rank == 0,
            "latest": rank == len(days) - 1,
            "first": at == 0,
            "only": len(days) == 1,
            "lateness": rank / len(days),
        }
    return candidates


def _is_range(first: Part, second: Part) -> bool:
    if first.cell is second.cell:
        between = first.cell.text[first.end : second.start]
    elif first.cell.after is second.cell:
        between = first.cell.text[first.end :] + second.cell.text[: second.start]
    else:
        return False
    words = between.split()
    return bool(words) and len(words) < 3 and (words[0] in "-–—~" or fold(words[0]) in RANGE_ENDS)
