"""Finds identifiers: document and order numbers, tax IDs and bank accounts."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from stdnum import iban, vatin
from stdnum.eu import at_02

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.countries import order_in
from extraction.engine.evidence.label_classes import PHRASES
from extraction.engine.evidence.names import is_address
from extraction.engine.evidence.vocabulary import NUMBER_WORDS, shape_pattern
from extraction.engine.layout import Layout, TextRun, TextSlice
from extraction.engine.text import fold

_CODE = re.compile(
    r"[^\W_\u3000-\u9fff](?:[^\s\u3000-\u9fff:;,()\[\]#|*+=\"'’<>@•·]*[^\W_\u3000-\u9fff])?"
)
_GLUED_LABEL = re.compile(r"(?:[^\W\d]*(?:no|nr|n|id|num)\.|n[º°])(?=\w)", re.I)
_PREFIX = re.compile(r"[^\W\d]+[-_.]?(?=\d{3})")
_GROUPS = re.compile(
    r"(?<![\w./-])\+?[A-Z\d][A-Z\d./-]{0,11}(?: (?:[-/] )?[A-Z\d][A-Z\d./-]*(?![\w:]|,\d)){1,8}"
)
_IBAN = re.compile(r"(?:(?<![A-Z\d])|(?<=IBAN))[A-Z]{2} ?[\dOI]{2}(?:[ -]?[A-Z\d]){11,30}")
_WORD_AMONG_FIGURES = re.compile(r"\d{5} (?:- )?[A-Z]{3,} (?:[A-Z]+ )?\d")
_PREFIXED = re.compile(r"(?<![A-Z\d])(?=([A-Z]{2,3}[ -]{0,2}[A-Z]?\d[A-Z\d .-]{6,20}))")
_VAT_ID = shape_pattern("vat_id")
_MONEY = re.compile(r"\d[.,]\d\d(?![.,]?\d)")
# A lone letter after an amount is its tax class.
_LETTERED = re.compile(r"(?<! )[^\W\d]|[^\W\d](?!$)")
_PRICE = re.compile(r"[(-]?(?:[$€£] ?\d[\d.,]*|\d[\d.,]* ?€|\d{1,3}(?:,\d{3})+\.\d\d)\)?")
_DATE = re.compile(r"(?<!\S)\d\d?([./-])\d\d?\1(?:20)?\d\d(?!\S)")
_DIGIT = re.compile(r"\d")
_LONG_CODE = re.compile(r"\d{4}|[A-Z][A-Z-]+\d\d|\d \d{3}")
_TELEPHONE = re.compile(r"\+\d|\(\d{2,5}\)|\b\d{3}-\d{3}-\d{4}\b")
_WEB_ADDRESS = re.compile(r"^www\.|\.com\b")
_CUT_OFF = re.compile(r"[A-Z]\S*\d-$")
_YEAR = re.compile(r"(?<!\d)20[0-3]\d")
_LEAD_WITH_ZERO = re.compile(r"[A-Z]+0[A-Z]*(?=[-/ #])")
_AS_DIGITS = str.maketrans("OQDIlZSGB", "000112568")


def code_candidates(layout: Layout, dates: Sequence[TextSlice]) -> list[Candidate]:
    days = {date.text for date in dates if not date.text.isdigit()}
    worded = {
        (date.cell, at)
        for date in dates
        if any(map(str.isalpha, date.text))
        for at in range(date.start, date.end)
    }
    candidates = []
    for cell in layout.cells:
        wanted = _LONG_CODE if layout.is_dense and cell.line.is_row else _DIGIT
        if cell.line in layout.inner_rows or not wanted.search(cell.text):
            continue
        if _PRICE.fullmatch(cell.text):
            continue
        for (start, end), traits in dict(_in_cell(cell)).items():
            part = TextSlice(cell, start, end)
            text = part.text
            is_of_a_date = text in days or {(cell, start), (cell, end - 1)} <= worded
            if wanted.search(text) and not is_of_a_date and len(text) <= 64:
                value = _mended(text, layout) if cell.line.page.source == "ocr" else text
                candidate = Candidate(value, (part,), text, traits | code_traits(part, value))
                candidates += [candidate, *_wrapped(candidate)]
    return candidates


def code_traits(part: TextSlice, value: str) -> dict[str, float]:
    cell, start, end = part
    around = cell.text[max(start - 2, 0) : end + 2]
    digits, lead = sum(map(str.isdigit, value)), fold(value.split()[0]) if " " in value else ""
    return _identity_traits(value) | {
        "like_money": _MONEY.search(around) is not None and not _LETTERED.search(value),
        "short": len(value) < 4,
        "brief": len(value) < 8,
        "no_digit": not digits,
        "all_digits": value.isdigit(),
        "digit_count": min(digits, 20) / 10,
        "lower_case": sum(map(str.islower, value)) > 2,
        "holds_year": _YEAR.search(value) is not None,
        "holds_date": _DATE.search(value) is not None,
        "like_telephone": _TELEPHONE.search(cell.text, max(start - 8, 0), end) is not None,
        "percent": cell.text[end : end + 2].strip()[:1] == "%",
        "after_hash": "#" in cell.text[max(start - 2, 0) : start],
        "leads_with_label": lead in NUMBER_WORDS and not _identity_traits(value)["like_vat"],
        # A short one, such as "INV", may be a part of the code.
        "leads_with_title": len(lead) > 4 and lead in PHRASES,
        "whole_cell": end - start == len(cell.text),
        "ends_cell": end == len(cell.text),
        "in_address": len(cell.words) > 1 and is_address(cell.text),
        "like_address": _WEB_ADDRESS.search(value) is not None,
        "continues": len(cell.words) == 1 and _is_cut_off(cell.above),
        "words_inside": _WORD_AMONG_FIGURES.search(value) is not None,
        "in_sentence": len(cell.words) > 8,
    }


def _is_cut_off(cell: TextRun | None) -> bool:
    """Whether it ends in the first half of a code."""
    return cell is not None and _CUT_OFF.search(cell.text) is not None


@lru_cache(maxsize=1 << 12)
def _identity_traits(value: str) -> dict[str, float]:
    compact = fold(value).upper()
    like_vat = _VAT_ID.fullmatch(compact) is not None
    like_iban = _IBAN.fullmatch(value) is not None and sum(map(str.isdigit, value)) > 9
    checks = like_iban and iban.is_valid(compact, check_country=False)
    # A direct debit's creditor ID has the same shape, and check digits of its own.
    is_lettered = like_iban and not checks and not compact[4:7].isdigit()
    is_creditor = compact[4:7] == "ZZZ" or (is_lettered and at_02.is_valid(compact))
    like_iban = (
        like_iban
        and not is_creditor
        and not _WORD_AMONG_FIGURES.search(value)
        and bool(order_in(compact[:2]))
    )
    return {
        "like_vat": like_vat,
        "vat_checks": like_vat and vatin.is_valid(compact),
        "like_iban": like_iban and not like_vat,
        "iban": like_iban and checks,
    }


def _in_cell(cell: TextRun) -> Iterator[tuple[tuple[int, int], dict[str, float]]]:
    text = cell.text
    groups = [m for m in _GROUPS.finditer(text) if _DIGIT.search(m[0])] if " " in text else []
    for group in groups:
        start, words = group.start(), group[0].rstrip("./-").split(" ")
        # Words in capitals around the figures may be a label, or the prefix of the code.
        figured = [at for at, word in enumerate(words) if _DIGIT.search(word)]
        for first in {0, max(figured[0] - 1, 0), figured[0]}:
            for last in {len(words), figured[-1] + 1}:
                lead = len(" ".join([*words[:first], ""]))
                traits = {
                    "grouped": 1.0,
                    "words_before": figured[0] - first,
                    "words_after": last - figured[-1] - 1,
                    "drops_prefix": first == figured[0] > 0 and len(words[first - 1]) < 4,
                }
                yield (start + lead, start + len(" ".join(words[:last]))), traits
    for match in _CODE.finditer(text):
        start, end = match.span()
        if label := _GLUED_LABEL.match(match[0]):
            start += label.end()
        around = [g for g in groups if g.start() <= start < g.end()]
        follows = any(_DIGIT.search(text, end, g.end()) for g in around)
        trails = any(_DIGIT.search(text, g.start(), start) for g in around)
        yield (start, end), {"fragment": follows, "tail": trails}
        if prefix := _PREFIX.match(text, start, end):
            yield (prefix.end(), end), {"piece": 1}
        if text.count("/", start, end) == 1:
            slash = text.index("/", start)
            yield (start, slash), {"piece": 1}
            yield (slash + 1, end), {"piece": 1}
    if len(text) >= 10:
        yield from ((span, {}) for span in _checked_spans(text))


def _checked_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where check digits, or a tax ID's fixed length, show a code's end among other print."""
    found = [(m.start(), m[0], "iban") for m in _IBAN.finditer(text)]
    found += [(m.start(), m[1], "like_vat") for m in _PREFIXED.finditer(text)]
    for start, printed, trait in found:
        ends = [word.end() for word in re.finditer(r"\w+", printed) if word.end() >= 8]
        if end := next((e for e in ends[::-1] if _identity_traits(printed[:e])[trait]), 0):
            yield start, start + end


def _wrapped(candidate: Candidate) -> list[Candidate]:
    """A code that is broken over two lines: at a hyphen, or where only the whole is an IBAN."""
    cell, start, end = candidate.span[0]
    rest = cell.text[end:]
    if rest not in ("-", "/") and (rest or not _IBAN.match(f"{candidate.text} 0000 0000 000")):
        return []
    if candidate.traits["iban"] or not cell.below or not _DIGIT.search(cell.below.text):
        return []
    lower = cell.below
    tail = TextSlice(lower, 0, len(lower.words[0].text if rest else lower.text))
    value = f"{candidate.value}{rest or ' '}{tail.text}"
    if not rest and not _identity_traits(value)["iban"]:
        return []
    head = TextSlice(cell, start, len(cell.text))
    traits = candidate.traits | code_traits(head, value) | {"wrapped": 1}
    candidate.traits["cut_short"] = 1
    return [Candidate(value, (head, tail), value, traits)]


def _mended(text: str, layout: Layout) -> str:
    """The code with look-alikes of OCR put right, where check digits or the page bear that out."""
    if lead := _LEAD_WITH_ZERO.match(text):
        lettered = lead[0].replace("0", "O")
        if lettered.lower() in layout.terms:
            return lettered + text[lead.end() :]
    if len(text) > 9 and text[:2].isalpha() and not any(map(_identity_traits(text).get, _CHECKS)):
        # An account number may begin with the bank's letters.
        for kept in (2, 3, 8, 9):
            head = (
                text[:2] + text[2:4].translate(_AS_DIGITS) + text[4:kept]
                if kept > 4
                else text[:kept]
            )
            other = head + text[kept:].translate(_AS_DIGITS)
            if other != text and any(map(_identity_traits(other).get, _CHECKS)):
                return other
    return text


_CHECKS = ("iban", "vat_checks")
