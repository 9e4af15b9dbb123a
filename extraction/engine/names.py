"""What marks print as the sender's name or address, where no label says so."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from math import log, log1p

from rapidfuzz import fuzz

from extraction.engine.candidates import Candidate
from extraction.engine.labels import announced
from extraction.engine.layout import Cell, Sheet, span_confidence
from extraction.engine.text import fold, terms
from extraction.engine.vocabulary import (
    HEADINGS,
    LEGAL_FORMS,
    PERSON_TITLES,
    STREET_ENDINGS,
    STREETS,
    TRADES,
)

_POSTCODE = re.compile(
    r"(?<![\w-])(?:[A-Z]{1,2}-)?(?:\d{4,6}|\d{4}-\d{3}|\d{4} ?[A-Z]{2}),? ?[^\W\d]{3}"
    r"|[^\W\d],? \d{5}(?:-\d{4})?$|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
)
_HOUSE_NUMBER = re.compile(r"(?:no|lot|unit)\b[ .:]*\w?\d|\d+[a-z]?[,&]", re.I)
_DOMAIN = re.compile(r"(?:@|www\.|//)(?:www\.)?([\w-]{3,})\.", re.I)
_CONTACT = re.compile(r"@|www\.|\d{3}[ -]?\d{4}|\b(?:tel|fax|phone|e-?mail)\b", re.I)
_PUBLIC_MAIL = frozenset({"gmail", "yahoo", "hotmail", "outlook", "facebook", "instagram"})


@lru_cache(maxsize=1 << 12)
def is_address(text: str) -> bool:
    words = terms(text)
    street = not STREETS.isdisjoint(words) or any(word.endswith(STREET_ENDINGS) for word in words)
    numbered = any(map(str.isdigit, text))
    return bool((street and numbered) or _POSTCODE.search(text) or _HOUSE_NUMBER.match(text))


def add_text_traits(sheet: Sheet, candidates: Sequence[Candidate]) -> None:
    domains = {fold(domain) for domain in _DOMAIN.findall(sheet.text)} - _PUBLIC_MAIL
    starts: dict[Cell, dict[str, float]] = {}
    for candidate in candidates:
        cell = candidate.span[0].cell
        if cell not in starts:
            starts[cell] = _start_traits(sheet, cell)
        traits = starts[cell] | _wording_traits(candidate.text) | _wrapping_traits(candidate)
        name = fold(candidate.text)
        traits["in_domain"] = len(name) > 2 and any(_names_domain(name, d) for d in domains)
        candidate.traits = candidate.traits | traits


def _names_domain(name: str, domain: str) -> bool:
    return fuzz.ratio(name[: len(domain)], domain[: len(name)]) > 80 or (len(domain) > 4 and domain in name)


def _start_traits(sheet: Sheet, cell: Cell) -> dict[str, float]:
    upper = list(islice(cell.stacked(-1, cell.left, cell.right), 3))
    lower = list(islice(cell.stacked(1, cell.left, cell.right), 4))
    over = [announced(" ".join(near.terms[:4]))[0] for near in upper if len(near.terms) < 6]
    first_page = cell.line.page.number == sheet.first_page
    earlier = sheet.cells[: min(sheet.cells.index(cell), 40)]
    return {
        "under_buyer": "buyer" in over or any(_is_person(near) for near in (cell, *upper[:1], *lower[:1])),
        "over_address": any(is_address(near.text) for near in lower[:2]),
        "over_contact": any(_CONTACT.search(near.text) for near in lower),
        "under_address": bool(upper) and is_address(upper[0].text),
        "after_address": any(is_address(near.text) for near in earlier if near.line is not cell.line),
        "after_firm": any(_has_legal_form(near.text) for near in earlier),
        "wording_before": log1p(sum(_is_wording(near) for near in earlier) if first_page else 40),
        "print_size": max(min(log(cell.size / sheet.size), 0.7), -0.7),
        "starts_address": is_address(cell.text),
    }


def _is_wording(cell: Cell) -> bool:
    return sum(map(len, cell.terms)) > 3 and HEADINGS.isdisjoint(cell.terms)


def _is_person(cell: Cell) -> bool:
    return len(cell.terms) > 0 and cell.terms[0] in PERSON_TITLES and not _has_legal_form(cell.text)


@lru_cache(maxsize=1 << 12)
def _has_legal_form(text: str) -> bool:
    words = [word for word in map(fold, text.replace(",", " ").split()) if word]
    return len(words) > 1 and _ends_in_legal_form(words)


def _ends_in_legal_form(words: list[str]) -> bool:
    return words[-1] in LEGAL_FORMS or words[-1].endswith(("bhd", "gmbh", "ltd")) or words[-2] in ("sdn", "gmbh")


@lru_cache(maxsize=1 << 12)
def _wording_traits(text: str) -> dict[str, float]:
    words = terms(text)
    letters = sum(map(len, words))
    digits = sum(map(str.isdigit, text))
    role, strength, _ = announced(" ".join(words[:4]))
    pieces = [word for word in map(fold, text.split()) if word]
    firm = _has_legal_form(text)
    return {
        "length": log1p(len(text)),
        "tiny": letters < 4,
        "lengthy": max(len(pieces) - 6, 0) / 4,
        "digit_share": digits / max(letters + digits, 1),
        "upper_share": sum(map(str.isupper, text)) / max(letters, 1),
        "lower_start": text[0].islower(),
        "legal_end": firm,
        "legal_inside": not firm and not LEGAL_FORMS.isdisjoint(pieces[1:-1]),
        "legal_only": all(piece in LEGAL_FORMS or piece == "sdn" for piece in pieces),
        "trade": not TRADES.isdisjoint(words),
        "heading": sum(word in HEADINGS for word in words) / max(len(words), 1) ** 0.5,
        "a_label": strength * (role != "") * (not firm),
        "has_colon": ":" in text,
        "has_address": is_address(text),
        "has_postcode": _POSTCODE.search(text) is not None,
        "has_contact": _CONTACT.search(text) is not None,
        "open_bracket": text.count("(") != text.count(")"),
        "ends_in_bracket": text[-1] == ")",
        "ends_open": text[-1] in ",&-/:" or pieces[-1:] in (["and"], ["of"], ["for"], ["de"]),
        "ends_in_stop": text[-1] == ".",
    }


def _wrapping_traits(candidate: Candidate) -> dict[str, float]:
    span = candidate.span
    first, last = span[0], span[-1]
    cell, size = last.cell, first.cell.size
    traits: dict[str, float] = {
        "starts_inside": first.start > 0,
        "ends_inside": last.end < len(cell.text),
        "drops_bracket": cell.text[last.end :].lstrip()[:1] == "(",
        "leaves_cell": cell.after is not None and cell.after.left - cell.right < 2 * size,
        "ocr_doubt": 1 - span_confidence(span),
    }
    if below := cell.below:
        traits["gap_below"] = min((below.top - cell.bottom) * cell.line.aspect / size, 3)
        traits["address_below"] = is_address(below.text) and not _CONTACT.search(below.text)
        traits["firm_below"] = _has_legal_form(below.text)
    else:
        traits["gap_below"] = 3
    for upper, lower in zip(span, span[1:], strict=False):
        if upper.cell.line is lower.cell.line:
            traits["crosses"] = max(traits.get("crosses", 0), (lower.cell.left - upper.cell.right) / size)
            continue
        gap = (lower.cell.top - upper.cell.bottom) * cell.line.aspect / size
        left = upper.cell.x_at(upper.start)
        shift = min(abs(lower.cell.left - left), abs(lower.cell.left + lower.cell.right - left - upper.cell.right) / 2)
        beside = lower.cell.before
        steps = {
            "gap_inside": max(gap, 0),
            "misaligned": min(shift / size, 3),
            "size_change": abs(log(lower.cell.size / size)),
            "own_label": beside is not None and bool(beside.terms) and (first.start > 0 or first.cell.before is not None),
            "runs_on": upper.text[-1] in ",&-/" or _wording_traits(lower.text)["legal_only"] or lower.text[0] in "&(",
        }
        traits |= {name: max(value, traits.get(name, 0)) for name, value in steps.items()}
        traits["wraps"] = traits.get("wraps", 0) + 1
    return traits
