"""Finds the dates on a layout, and settles whether they put the day or the month first."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.currencies import currency_marks
from extraction.engine.evidence.countries import countries_of, countries_paying_in, order_in
from extraction.engine.evidence.history import trust, weigh
from extraction.engine.evidence.label_classes import announcements, concepts
from extraction.engine.evidence.vocabulary import RANGE_ENDS, shape_pattern
from extraction.engine.layout import Layout, TextRun, TextSlice
from extraction.engine.memory import Neighbour
from extraction.engine.text import fold, terms
from scoring.languages import pattern, phrases
from scoring.parsing.characters import fold_accents
from scoring.parsing.dates import date_order, month_names, parse_date

ORDERS = ("DMY", "MDY", "YMD")

_MONTH = r"(?P<month>[^\W\d_]{3,14})"
# A time of day may be glued to the year.
_YEAR = r"(?:(?:19|20)\d\d(?=\d\d?:\d\d|\D|$)|\d\d(?=\d\d:\d\d|[^\d:]|$)(?![.,]\d))"
_DAY = r"\d\d?(?:st|nd|rd|th|er|º|°)?"
_NUMERIC = re.compile(
    r"(?<!\d)(?=((?:19|20)\d\d ?[-./] ?\d\d? ?[-./] ?\d\d?(?=\d\d:\d\d|\D|$)"
    rf"|\d\d? ?[-./] ?\d\d? ?[-./] ?{_YEAR}|\d\d? \d\d? 20\d\d(?!\d)"
    r"|(?:[令平昭][和成] ?(?:\d\d?|元)|(?<![和成])(?<![和成] )\d{2,4})"
    r" ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]?))"
)
_REGULAR = re.compile(r"\d+( ?\D ?)\d+\1\d+")
_COMPACT = re.compile(r"(?<![\w./-])(?:20[0-3]\d[01]\d[0-3]\d|[0-3]\d[0-3]\d20[0-3]\d)(?![\w./-])")
_WORDED = (
    re.compile(
        rf"(?<!\d){_DAY}[ ./-]{{0,3}}(?:de |of )?{_MONTH}[ .,/'-]{{0,3}}(?:del? )?{_YEAR}", re.I
    ),
    re.compile(rf"{_MONTH}[ ./-]{{0,2}}{_DAY}[ .,/'-]{{1,3}}{_YEAR}", re.I),
    re.compile(rf"(?<!\d)20\d\d[ ./-]{{1,2}}(?:[mg]\. )?{_MONTH}[ ./-]{{1,2}}\d\d?(?!\d)"),
)
_TWO_NUMBERS = re.compile(r"\d\d.*\d|\d.*\d\d")
_ENDS_IN_AMOUNT = re.compile(r"(?<![\d.])\d+[.,]\d\d$")
_TIME = re.compile(r"\d:[0-5]\d")
_DAY_FIRST = shape_pattern("day_first")
_EARLY_PAYMENT = frozenset(terms(own)[-1] for own in phrases("other_labels.early_payment"))
_DAYS = re.compile(r"\d ?[^\W\d]|[^\W\d] ?\d")
# The log-odds of the chosen order against the other, by what settled it. A locale alone leaves
# the date unsure.
_BY_PRINT, _BY_SENDER, _BY_COUNTRY, _BY_LOCALE = 7.0, 7.0, 5.5, 1.0
_LONGEST_TERM, _FEW_DATES = 180, 6


class PaymentTerm(NamedTuple):
    """So many days to pay in, as in "30 days net"."""

    days: int
    to_end_of_month: bool
    cell: TextRun

    def due_after(self, issued: str) -> str:
        due = date.fromisoformat(issued) + timedelta(self.days)
        if self.to_end_of_month:
            due = (due.replace(day=28) + timedelta(4)).replace(day=1) - timedelta(1)
        return due.isoformat()


@lru_cache(maxsize=4)
def dates_in(layout: Layout, locale: str) -> list[TextSlice]:
    months = month_names(locale)
    return [
        part
        for cell in layout.cells
        if len(cell.figures) > 5 and _TWO_NUMBERS.search(cell.figures)
        for part in sorted(_in_cell(cell, months), key=lambda part: part.start)
        if parse_date(part.figures, locale)
    ]


def payment_terms(layout: Layout) -> list[PaymentTerm]:
    """The terms in print, the longest first: a shorter one is the time to earn a discount."""
    found = []
    for cell in layout.cells:
        if cell.line in layout.inner_rows or not cell.terms:
            continue
        near = [other for other in (cell.before, cell.above, cell) if other]
        label = " ".join(term for other in near for term in other.terms)
        is_labelled = any(
            one.name == "payment_terms" for one in announcements(" ".join(near[0].terms[:4]))
        )
        if not is_labelled and concepts(label).isdisjoint(("payment", "due", "excluding")):
            continue
        text = fold_accents(cell.text)
        days = (
            [int(m["days"]) for m in _term_pattern("payment_terms", text)]
            if _DAYS.search(text)
            else []
        )
        days += [0] if not days and _term_pattern("due_at_once", text) else []
        at_end = bool(days and _term_pattern("end_of_month", text))
        found += [PaymentTerm(count, at_end, cell) for count in days if count <= _LONGEST_TERM]
    return sorted(found, key=lambda term: -term.days)


def _term_pattern(key: str, text: str) -> list[re.Match[str]]:
    return [match for each in pattern(f"patterns.{key}") for match in each.finditer(text)]


def _in_cell(cell: TextRun, months: dict[str, int]) -> Iterator[TextSlice]:
    figures = [match.span(1) for match in _NUMERIC.finditer(cell.figures)]
    # Of two that overlap, as in "#19- 24/07/2016", the one that repeats its mark is the date.
    regular = [span for span in figures if _REGULAR.fullmatch(cell.figures, *span)]
    for start, end in figures:
        rivals = [span for span in regular if span[0] < end and start < span[1]]
        if not rivals or (start, end) == max(rivals, key=lambda span: span[1] - span[0]):
            yield TextSlice(cell, start, end)
    yield from (TextSlice(cell, *match.span()) for match in _COMPACT.finditer(cell.figures))
    if not months.keys().isdisjoint(terms(cell.figures)):
        for worded in _WORDED:
            for match in worded.finditer(cell.figures):
                if fold(match["month"]) in months:
                    yield TextSlice(cell, *match.span())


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
    layout: Layout,
    parts: Sequence[TextSlice],
    terms: Sequence[PaymentTerm],
    locale: str,
    neighbours: Sequence[Neighbour],
) -> tuple[str, float]:
    """The order of the document's dates, and the log-odds of that against the other."""
    knowing = [n for n in neighbours if n.summary.date_order and trust(n.similarity) > 0.5]
    habits: dict[str, float] = defaultdict(float)
    for neighbour, weight in zip(knowing, weigh(knowing), strict=True):
        habits[neighbour.summary.date_order] += weight
    habit = max(habits, key=habits.__getitem__, default="")
    if habit == "YMD" or (not habit and date_order(locale) == "YMD"):
        return "YMD", _BY_SENDER if habit else _BY_COUNTRY
    texts = {part.figures for part in parts}
    # Among many dates, two are a payment term apart by chance.
    telling = () if habit or len(texts) > _FEW_DATES else terms
    if shown := _shown_by_dates(texts, telling, locale):
        return shown, _BY_PRINT
    if habit:
        return habit, _BY_SENDER
    # Positive for the day first. Hardly anybody who puts the month first parts it with dots.
    lead = 3.0 * any(part.text.count(".") == 2 for part in parts)
    lead += 1.5 * (_DAY_FIRST.search(layout.text) is not None)
    lead += sum(weight * _side(country) for country, weight in countries_of(layout).items())
    for codes in {tuple(codes) for _, codes in currency_marks(layout)}:
        sides = [_side(country) for country in countries_paying_in(codes[0])]
        lead += 2 * (len(codes) < 5 and sum(sides) > len(sides) / 2 and -1 not in sides)
    lead += _BY_LOCALE * (1 if date_order(locale) == "DMY" else -1)
    return "DMY" if lead >= 0 else "MDY", min(max(1.6 * abs(lead) - 0.9, 0.3), _BY_COUNTRY)


def _side(country: str) -> int:
    return {"DMY": 1, "MDY": -1}.get(order_in(country), 0)


def _shown_by_dates(texts: set[str], terms: Sequence[PaymentTerm], locale: str) -> str:
    """The order in which a date can only be read, or in which two are a payment term apart."""
    shown: Counter[str] = Counter()
    days = {
        order: {parse_date(text, locale, order) or "" for text in texts} for order in ORDERS[:2]
    }
    for text in texts:
        day = parse_date(text, locale, "DMY")
        if day and day == parse_date(text, locale, "MDY") and day[5:7] != day[8:]:
            shown.update(order for order in orders_giving(text, day, locale) if order != "YMD")
    for order, own in days.items():
        shown[order] += any(t.days and t.due_after(day) in own for t in terms for day in own - {""})
    return "" if shown["DMY"] == shown["MDY"] else max(days, key=shown.__getitem__)


def date_candidates(
    parts: Sequence[TextSlice], terms: Sequence[PaymentTerm], locale: str, order: str, sure: float
) -> list[Candidate]:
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
            "in_row": len(cell.line.cells) > 2
            and sum(bool(_ENDS_IN_AMOUNT.search(c.text.strip(" €$£"))) for c in cell.line.cells)
            > 0,
            "whole_cell": len(text) == len(cell.text),
            "in_sentence": len(cell.words) > 7,
            "after_place": cell.text[: part.start].rstrip().endswith(",") and len(cell.words) < 7,
            "near_percent": "%" in cell.text[max(part.start - 40, 0) : part.end + 16],
            "glued": any(sign.isalnum() or sign in "/-" for sign in glued),
        }
        day = parse_date(text, locale, order)
        traits["odd_year"] = not "1995" <= (day or "") < "2045"
        other = parse_date(text, locale, "MDY" if order == "DMY" else "DMY")
        traits["ambiguous"] = other != day
        candidates.append(Candidate(day, (part,), part.text, traits))
        if other != day:
            candidates.append(Candidate(other, (part,), part.text, traits | {"other_order": sure}))
    days = sorted({c.value or "" for c in candidates if "other_order" not in c.traits})
    ranks = {day: rank for rank, day in enumerate(days)}
    ends = {term.due_after(day): day for term in terms[:1] if term.days for day in days}
    for at, candidate in enumerate(candidates):
        rank = ranks.get(candidate.value or "", -1)
        if "other_order" in candidate.traits:
            # It differs from the reading before it in nothing but its order.
            candidate.traits = candidates[at - 1].traits | {"other_order": sure}
            continue
        candidate.traits = candidate.traits | {
            "earliest": rank == 0,
            "latest": rank == len(days) - 1,
            "first": at == 0,
            "only": len(days) == 1,
            "lateness": rank / len(days),
            "for_a_discount": _is_for_a_discount(candidate, candidates),
            "ends_term": candidate.value in ends,
            "starts_term": any(ends.get(day) == candidate.value for day in days),
        }
    return candidates


def _is_for_a_discount(day: Candidate, others: Sequence[Candidate]) -> bool:
    """The earlier of two dates in terms that offer a discount for paying early."""
    cell = day.span[0].cell
    return not _EARLY_PAYMENT.isdisjoint(cell.terms) and any(
        other.span[0].cell in (cell, cell.above, cell.below)
        and "other_order" not in other.traits
        and (other.value or "") > (day.value or "")
        for other in others
    )


def _is_range(first: TextSlice, second: TextSlice) -> bool:
    if first.cell is second.cell:
        between = first.cell.text[first.end : second.start]
    elif first.cell.after is second.cell:
        between = first.cell.text[first.end :] + second.cell.text[: second.start]
    else:
        return False
    words = between.split()
    return bool(words) and len(words) < 3 and (words[0] in "-–—~" or fold(words[0]) in RANGE_ENDS)
