"""Finds the currency that a document's amounts are in."""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache
from statistics import mode

from babel.numbers import list_currencies

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.countries import countries_of, currency_in
from extraction.engine.evidence.label_classes import announced
from extraction.engine.evidence.vocabulary import CURRENCY_CODES, CURRENCY_SIGNS
from extraction.engine.layout import Layout, TextSlice

_SIGNS = sorted([*CURRENCY_SIGNS, *CURRENCY_CODES], key=len, reverse=True)
CURRENCY = "(?:{})".format("|".join(map(re.escape, _SIGNS)))
_MARK = re.compile(rf"(?<![A-Za-zÀ-ž])(?:{CURRENCY}|[A-Z]{{3}})(?![A-Za-zÀ-ž])|[€£$¥]")
_MONEY = r"(?:\d[.,]\d\d|\d[., ]\d{3}|\d[.,]-)"
_MONEY_BEFORE = re.compile(rf"{_MONEY}\)? ?$")
_MONEY_AFTER = re.compile(rf"[.:)]? ?[(-]?\d*{_MONEY}")
_YEAR = re.compile(r"(?<=\d[./ -])20[1-9]\d\b(?![.,]\d)")
_TOTALS = ("total", "amount_due")


@lru_cache(maxsize=4)
def currency_marks(layout: Layout) -> list[tuple[TextSlice, list[str]]]:
    """Each sign or code in print, with the currencies that it may stand for."""
    marks = []
    for cell in layout.cells:
        for match in _MARK.finditer(cell.text):
            part, sign = TextSlice(cell, *match.span()), match[0]
            # "RM 204" is a room, and "ALL" a word, unless money stands beside them.
            is_plain = sign in CURRENCY_CODES or not sign.isascii() or not sign.isalpha()
            if is_plain or len(sign) > 3 or (_is_known(sign) and _prices(part)):
                marks.append((part, CURRENCY_SIGNS.get(sign, [sign])))
    return marks


def currency_candidates(layout: Layout, locale: str) -> list[Candidate]:
    """One for each currency that is named or shown by its sign, and one for the country's own."""
    marks = currency_marks(layout)
    year = mode(_YEAR.findall(layout.text) or [""])
    local = [currency_in(country, year) for country, _ in countries_of(layout).most_common()]
    named = [codes[0] for _, codes in marks if len(codes) == 1]
    likely = [*named, *local, currency_in(locale.rpartition("_")[2])]
    parts: dict[str, list[TextSlice]] = defaultdict(list)
    for part, codes in marks:
        parts[next((code for code in likely if code in codes), codes[0])].append(part)
    priced = Counter({code: sum(map(_prices, own)) for code, own in parts.items()})
    candidates = []
    for code, own in parts.items():
        classes = [announced(" ".join(_lead(part)[-5:])).name for part in own]
        traits: dict[str, float] = {
            "currency_share": len(own) / len(marks),
            "priced_share": priced[code] / (priced.total() + 0.5),
            "on_total": sum(name in _TOTALS for name in classes) ** 0.5,
            "on_tax": "tax" in classes,
            "named": code in named,
            "local": code in local[:1],
        }
        shown = own[classes.index("currency")] if "currency" in classes else own[0]
        candidates.append(Candidate(code, (shown,), shown.text, traits))
    if local and local[0] and not parts:
        traits = {"implied": 1, "one_country": len(set(local)) == 1}
        candidates.append(Candidate(local[0], traits=traits, source="computed"))
    return candidates


def _is_known(sign: str) -> bool:
    return sign in CURRENCY_SIGNS or sign in _iso_codes()


@cache
def _iso_codes() -> set[str]:
    return list_currencies()


def _prices(part: TextSlice) -> bool:
    """Whether an amount stands right before or after the sign."""
    cell, start, end = part
    before = cell.figures[:start] or (cell.before.figures if cell.before else "")
    after = cell.figures[end:].strip(":)") or (cell.after.figures if cell.after else "")
    if not part.text.isalpha() and (
        before[-2:].strip()[-1:].isdigit() or after.strip()[:1].isdigit()
    ):
        return True
    return bool(_MONEY_BEFORE.search(before[-8:]) or _MONEY_AFTER.match(after))


def _lead(part: TextSlice) -> list[str]:
    cell = part.cell
    return [term for other in cell.line.cells[: cell.index + 1] for term in other.terms]
