"""Finds identifiers and currencies on a sheet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from extraction.engine.candidates.amounts import CURRENCY
from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.names import is_address
from extraction.engine.evidence.vocabulary import CURRENCY_SIGNS
from extraction.engine.layout import Cell, Part, Sheet

_CODE = re.compile(r"[^\W_](?:[\w./-]*[^\W_])?")
_GLUED_LABEL = re.compile(r"(?:[^\W\d]*(?:no|nr|n|id|num)\.|n[º°])(?=\w)", re.I)
_PREFIX = re.compile(r"[^\W\d]+[-_.]?(?=\d{3})")
_GROUPS = re.compile(
    r"(?<![\w./-])\+?[A-Z\d][A-Z\d./-]{0,11}(?: (?:[-/] )?[A-Z\d][A-Z\d./-]*(?![\w,:])){1,8}"
)
_IBAN = re.compile(
    r"(?<![A-Z\d])[A-Z]{2} ?\d\d(?: ?[A-Z\d]){11,30}|(?<=IBAN)[A-Z]{2}\d\d[A-Z\d ]{11,37}"
)
_VAT = re.compile(
    r"(?:AT ?U|BE|BG|CHE|CY|CZ|DE|DK|EE|EL|ES|EU|FI|FR|GB|HR|HU|IE|IT|LT|LU|LV|MT|NL|NO|PL|PT|RO|SE"
    r"|SI|SK|XI)[ -]?[A-Z\d]{2}[\d .]{5,14}[A-Z\d]{0,3}"
)
_MONEY = re.compile(r"\d[.,]\d\d(?![.,]?\d)")
_PRICE = re.compile(r"[(-]?(?:[$€£] ?\d[\d.,]*|\d[\d.,]* ?€|\d{1,3}(?:,\d{3})+\.\d\d)\)?")
_DATE = re.compile(r"(?<!\S)\d\d?([./-])\d\d?\1(?:20)?\d\d(?!\S)")
_DIGIT = re.compile(r"\d")
_LONG_CODE = re.compile(r"\d{4}|[A-Z][A-Z-]+\d\d")
_CURRENCY = re.compile(rf"(?<![^\W\d]){CURRENCY}(?![^\W\d])")
_DOLLARS = ("AU", "CA", "NZ", "SG", "HK", "MX")


def code_candidates(sheet: Sheet, dates: Sequence[Part]) -> list[Candidate]:
    days = {date.text for date in dates if not date.text.isdigit()}
    candidates = []
    for cell in sheet.cells:
        wanted = _LONG_CODE if sheet.is_dense and cell.line.is_row else _DIGIT
        if cell.line in sheet.inner_rows or not wanted.search(cell.text):
            continue
        if not _PRICE.fullmatch(cell.text):
            for (start, end), traits in dict(_in_cell(cell)).items():
                part = Part(cell, start, end)
                text = part.text
                if wanted.search(text) and text not in days and 1 < len(text) <= 64:
                    candidates.append(Candidate(text, (part,), text, traits | code_traits(part)))
    return candidates


def code_traits(part: Part) -> dict[str, float]:
    cell, start, end = part
    text = part.text
    around = cell.text[max(start - 2, 0) : end + 2]
    return {
        "like_money": _MONEY.search(around) is not None and not any(map(str.isalpha, text)),
        "short": len(text) < 4,
        "brief": len(text) < 8,
        "no_digit": _DIGIT.search(text) is None,
        "like_vat": _VAT.fullmatch(text) is not None,
        "holds_date": _DATE.search(text) is not None,
        "in_address": len(cell.words) > 3 and is_address(cell.text),
        "in_sentence": len(cell.words) > 8,
    }


def _in_cell(cell: Cell) -> Iterator[tuple[tuple[int, int], dict[str, float]]]:
    text = cell.text
    groups = [m for m in _GROUPS.finditer(text) if _DIGIT.search(m[0])] if " " in text else []
    for group in groups:
        end = group.start() + len(group[0].rstrip("./-"))
        yield (group.start(), end), {"grouped": 1}
        if (lead := group[0].split()[0]).rstrip(".").isalpha():
            yield (group.start() + len(lead) + 1, end), {"grouped": 1}
    for match in _CODE.finditer(text):
        start, end = match.span()
        if label := _GLUED_LABEL.match(match[0]):
            start += label.end()
        follows = any(g.start() <= start and _DIGIT.search(text, end, g.end()) for g in groups)
        yield (start, end), {"fragment": follows}
        if prefix := _PREFIX.match(text, start, end):
            yield (prefix.end(), end), {"piece": 1}
        if text.count("/", start, end) == 1:
            slash = text.index("/", start)
            yield (start, slash), {"piece": 1}
            yield (slash + 1, end), {"piece": 1}
    if len(text) >= 15:
        for match in _IBAN.finditer(text):
            if length := _iban_length(match[0]):
                yield (match.start(), match.start() + length), {"iban": 1}


def _iban_length(text: str) -> int:
    """How much of the text is an IBAN with the right check digits."""
    from stdnum import iban

    ends = [word.end() for word in re.finditer(r"\S+", text) if word.end() >= 15]
    return next((end for end in ends if iban.is_valid(text[:end], check_country=False)), 0)


def currency_candidates(sheet: Sheet, locale: str) -> list[Candidate]:
    """One for each currency that is named or shown by its sign."""
    territory = locale.rpartition("_")[2]
    firsts: dict[str, Part] = {}
    counts: Counter[str] = Counter()
    for cell in sheet.cells:
        for match in _CURRENCY.finditer(cell.text):
            sign = match[0]
            code = CURRENCY_SIGNS.get(sign, sign)
            if sign == "$" and territory in _DOLLARS:
                code = "MXN" if territory == "MX" else f"{territory}D"
            if sign.isalpha() and not any(_DIGIT.search(near.text) for near in cell.line.cells):
                counts[code] += 0
            else:
                counts[code] += 1
            if code not in firsts or (sign == code and firsts[code].text != code):
                firsts[code] = Part(cell, *match.span())
    # A dollar sign belongs to whichever dollar the document names.
    named = [
        code for code, part in firsts.items() if code[:2] in (*_DOLLARS, "US") and part.text != "$"
    ]
    for code in [code for code, part in firsts.items() if part.text == "$" and named]:
        counts[named[0]] += counts.pop(code)
        del firsts[code]
    total = counts.total() + 0.2
    return [
        Candidate(code, (part,), part.text, {"currency_share": (counts[code] + 0.2) / total})
        for code, part in firsts.items()
    ]
