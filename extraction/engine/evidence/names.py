"""What marks print as the sender's name or address, where no label says so."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import islice
from math import log, log1p
from typing import NamedTuple

from rapidfuzz import fuzz

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.labels import announced
from extraction.engine.evidence.vocabulary import (
    HEADINGS,
    LEGAL_FORMS,
    PERSON_TITLES,
    REGISTRY_WORDS,
    STREET_ENDINGS,
    STREETS,
    TRADES,
)
from extraction.engine.layout import Cell, Part, Sheet, Span
from extraction.engine.text import fold, terms

_POSTCODE = re.compile(
    r"(?<![\w-])(?:[A-Z]{1,2}-)?(?:\d{4,6}|\d{4}-\d{3}|\d{4} ?[A-Z]{2}),? ?[^\W\d]{3}"
    r"|[^\W\d],? \d{5}(?:-\d{4})?$|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
)
_HOUSE_NUMBER = re.compile(r"(?:no|lot|unit)\b[ .:]*\w?\d|\d+[a-z]?[,&]", re.I)
_DOMAIN = re.compile(r"(?:@|www\.|//)(?:www\.)?([\w-]{3,})\.", re.I)
_CONTACT = re.compile(r"@|www\.|\d{3}[ .-]?\d{4}|\b(?:tel|fax|phone|e-?mail)\b", re.I)
_NUMBERED = re.compile(r"\d{3}|:")
_BRACKETS = re.compile(r"\([^)]*\)?|^[^(]*\)")
_MONEY = re.compile(r"\d[.,]\d\d$")
_PUBLIC_MAIL = frozenset({"gmail", "yahoo", "hotmail", "outlook", "facebook", "instagram"})


@lru_cache(maxsize=1 << 12)
def is_address(text: str) -> bool:
    words = terms(text)
    street = not STREETS.isdisjoint(words) or any(word.endswith(STREET_ENDINGS) for word in words)
    numbered = any(map(str.isdigit, text))
    return bool((street and numbered) or _POSTCODE.search(text) or _HOUSE_NUMBER.match(text))


class Wording:
    """Works out the traits of text candidates, each once for all the fields of a sheet."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._spans: dict[Span, dict[str, float]] = {}
        self._starts: dict[Cell, dict[str, float]] = {}
        self._ends: dict[tuple[Cell, int], dict[str, float]] = {}
        self._joints: dict[Span, dict[str, float]] = {}

    @cached_property
    def _domains(self) -> set[str]:
        return {fold(domain) for domain in _DOMAIN.findall(self._sheet.text)} - _PUBLIC_MAIL

    def add_traits(self, candidates: Iterable[Candidate]) -> None:
        for candidate in candidates:
            if candidate.span not in self._spans:
                self._spans[candidate.span] = self._traits(candidate.span, candidate.text)
            candidate.traits = candidate.traits | self._spans[candidate.span]

    def _traits(self, span: Span, text: str) -> dict[str, float]:
        first, last = span[0], span[-1]
        if first.cell not in self._starts:
            self._starts[first.cell] = _present(_start_traits(self._sheet, first.cell))
        if (last.cell, last.end) not in self._ends:
            self._ends[last.cell, last.end] = _present(_end_traits(last.cell, last.end))
        traits = self._starts[first.cell] | self._ends[last.cell, last.end] | self._joined(span)
        traits |= _wording_traits(text, [_wording_of(part.text) for part in span])
        traits["starts_inside"] = first.start > 0
        if self._domains and len(name := fold(text)) > 2:
            traits["in_domain"] = any(_names_domain(name, domain) for domain in self._domains)
        return traits

    def _joined(self, span: Span) -> dict[str, float]:
        """The worst of each trait over the joints between the span's parts."""
        if len(span) == 1:
            return {}
        if span not in self._joints:
            traits = dict(self._joined(span[:-1]))
            for name, value in _joint_traits(span[0], span[-2], span[-1]).items():
                traits[name] = (
                    traits.get(name, 0) + value
                    if name in ("wraps", "runs_on")
                    else max(value, traits.get(name, 0))
                )
            self._joints[span] = traits
        return self._joints[span]


def _present(traits: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in traits.items() if value}


def _names_domain(name: str, domain: str) -> bool:
    return fuzz.ratio(name[: len(domain)], domain[: len(name)]) > 80 or (
        len(domain) > 4 and domain in name
    )


def _start_traits(sheet: Sheet, cell: Cell) -> dict[str, float]:
    upper = list(islice(cell.stacked(-1, cell.left, cell.right), 3))
    lower = list(islice(cell.stacked(1, cell.left, cell.right), 4))
    over = [announced(" ".join(near.terms[:4]))[0] for near in upper if len(near.terms) < 6]
    label, colon, _ = cell.text.partition(":")
    if colon:
        over = [announced(" ".join(terms(label)))[0]]
    elif cell.before and len(cell.before.terms) < 4 and cell.before.text[-1] == ":":
        over = [announced(" ".join(cell.before.terms))[0]]
    first_page = cell.line.page.number == sheet.first_page
    earlier = sheet.cells[: min(sheet.cells.index(cell), 40)]
    return {
        "under_buyer": "buyer" in over
        or any(_is_person(near) for near in (cell, *upper[:1], *lower[:1])),
        "over_address": any(is_address(near.text) for near in lower[:2]),
        "over_contact": any(_CONTACT.search(near.text) for near in lower),
        "under_address": bool(upper) and is_address(upper[0].text),
        "after_address": any(
            is_address(near.text) for near in earlier if near.line is not cell.line
        ),
        "after_firm": any(_has_legal_form(near.text) for near in earlier),
        "wording_before": log1p(sum(_is_wording(near) for near in earlier) if first_page else 40),
        "print_size": max(min(log(cell.size / sheet.size), 0.7), -0.7),
        "starts_address": is_address(cell.text),
        "only_a_label": announced(" ".join(cell.terms))[1] >= 0.8 and len(cell.terms) < 4,
        "over_registry": any(
            not REGISTRY_WORDS.isdisjoint(near.terms) for near in (cell, *lower[:3])
        ),
        "part_of_address": is_address(cell.text)
        and LEGAL_FORMS.isdisjoint(cell.dotless)
        and not any(mark in cell.text for mark in ",·•|"),
        "low_on_strip": cell.line.aspect > 1.8 and (cell.line.number > 14 or not first_page),
        "under_comma": bool(upper) and upper[0].text[-1] == ",",
        "under_number": bool(upper) and _is_particulars(upper[0]),
        "sequel": _is_sequel(cell.text),
        "close_left": cell.before is not None
        and cell.left - cell.before.right < 2 * cell.size
        and cell.before.text[-1] != ":",
        "under_firm": any(_has_legal_form(near.text) for near in upper[:2]),
    }


def _is_wording(cell: Cell) -> bool:
    return sum(map(len, cell.terms)) > 3 and HEADINGS.isdisjoint(cell.terms)


def _is_particulars(cell: Cell) -> bool:
    """A telephone, registration or tax number, which ends a name or an address."""
    return bool(_CONTACT.search(cell.text)) or not REGISTRY_WORDS.isdisjoint(cell.terms[:2])


def _is_person(cell: Cell) -> bool:
    return len(cell.terms) > 0 and cell.terms[0] in PERSON_TITLES and not _has_legal_form(cell.text)


@lru_cache(maxsize=1 << 12)
def _has_legal_form(text: str) -> bool:
    """Whether the text is a name that ends in a legal form, which OCR may have run together."""
    words = [word for word in map(fold, text.replace(",", " ").split()) if word]
    if len(words) < 2:
        return False
    return (
        words[-1] in LEGAL_FORMS
        or words[-1].endswith(("bhd", "gmbh", "ltd"))
        or words[-2] in ("sdn", "gmbh")
    )


class _Piece(NamedTuple):
    """What one part of a span holds. Many spans share a part, so each is counted once."""

    letters: int
    digits: int
    capitals: int
    terms: int
    headings: int
    legal_forms: int
    words: int
    small_words: int
    flags: dict[str, float]
    label: float


@lru_cache(maxsize=1 << 12)
def _wording_of(text: str) -> _Piece:
    own = terms(text)
    words = [word for word in map(fold, text.split()) if word]
    flags: dict[str, float] = {
        "trade": not TRADES.isdisjoint(own),
        "has_colon": ":" in text,
        "has_address": is_address(text),
        "has_postcode": _POSTCODE.search(text) is not None,
        "has_contact": _CONTACT.search(text) is not None,
    }
    return _Piece(
        sum(map(len, own)),
        sum(map(str.isdigit, text)),
        sum(map(str.isupper, text)),
        len(own),
        sum(word in HEADINGS for word in own),
        sum(word in LEGAL_FORMS for word in words),
        len(words),
        sum(word.islower() for word in text.split()),
        _present(flags),
        announced(" ".join(own[:4]))[1],
    )


def _wording_traits(text: str, pieces: list[_Piece]) -> dict[str, float]:
    letters, digits, capitals, count, headings, legal_forms, words, small_words = (
        pieces[0][:8]
        if len(pieces) == 1
        else map(sum, zip(*[piece[:8] for piece in pieces], strict=True))
    )
    ending = text.rsplit(" ", 3)[-3:]
    firm = _has_legal_form(" ".join(ending))
    traits: dict[str, float] = {
        "length": log1p(len(text)),
        "tiny": letters < 4,
        "lengthy": max(words - 6, 0) / 4,
        "prose": min(max(small_words - 1, 0), 4),
        "digit_share": digits / (letters + digits or 1),
        "upper_share": capitals / (letters or 1),
        "lower_start": text[0].islower(),
        "legal_end": firm,
        "legal_inside": not firm and words > 2 and legal_forms > 0,
        "legal_only": legal_forms == words,
        "heading": headings / (count or 1) ** 0.5,
        "a_label": 0 if firm else pieces[0].label,
        "open_bracket": text.count("(") != text.count(")"),
        "ends_in_bracket": text[-1] == ")",
        "ends_open": text[-1] in ",&-/:" or ending[-1].lower() in ("and", "of", "for", "de"),
        "ends_in_stop": text[-1] == ".",
    }
    for piece in pieces:
        traits |= piece.flags
    return traits


def _end_traits(cell: Cell, end: int) -> dict[str, float]:
    rest = cell.text[end:].lstrip()
    traits: dict[str, float] = {
        "ends_inside": bool(rest),
        "drops_bracket": rest[:1] == "(",
        "drops_number": rest[:1] == "(" and sum(map(str.isdigit, rest)) > 2,
        "drops_legal_form": not LEGAL_FORMS.isdisjoint(map(fold, rest.split()[:4]))
        and "no" not in terms(rest),
        "leaves_cell": cell.after is not None and cell.after.left - cell.right < 2 * cell.size,
        "gap_below": 3,
    }
    if below := cell.below:
        traits["gap_below"] = min((below.top - cell.bottom) * cell.line.aspect / cell.size, 3)
        traits["address_below"] = is_address(below.text) and not _CONTACT.search(below.text)
        traits["particulars_below"] = _is_particulars(below)
        traits["firm_below"] = _has_legal_form(below.text)
        traits["sequel_below"] = _is_sequel(below.text)
        traits["words_below"] = _is_wording(below) and not _NUMBERED.search(below.text)
    return traits


def _joint_traits(first: Part, upper: Part, lower: Part) -> dict[str, float]:
    size, cell = first.cell.size, lower.cell
    if upper.cell.line is cell.line:
        return {"crosses": (cell.left - upper.cell.right) / size}
    left = upper.cell.x_at(upper.start)
    shift = min(abs(cell.left - left), abs(cell.left + cell.right - left - upper.cell.right) / 2)
    after = upper.cell.after
    labelled = first.start > 0 or first.cell.before is not None
    return {
        "wraps": 1,
        "skips_cell": after is not None and after.left - upper.cell.right < 2 * size,
        "wraps_to_numbers": _is_particulars(cell) or _MONEY.search(lower.text) is not None,
        "gap_inside": max((cell.top - upper.cell.bottom) * cell.line.aspect / size, 0),
        "misaligned": min(shift / size, 3),
        "size_change": abs(log(cell.size / size)),
        "own_label": labelled and cell.before is not None and bool(cell.before.terms),
        "runs_on": upper.text[-1] in ",&-/"
        or upper.text.count("(") > upper.text.count(")")
        or _is_sequel(lower.text),
        "cut_line": lower.end < len(cell.text) - 1 and cell.text[lower.end :].lstrip()[:1] != "(",
    }


@lru_cache(maxsize=1 << 12)
def _is_sequel(text: str) -> bool:
    """Print that can only be the rest of a name: "& Sons", "(UK) Ltd", "Trading Co"."""
    words = terms(text)
    if not words or _NUMBERED.search(text):
        return False
    generic = all(word in TRADES or word in LEGAL_FORMS for word in terms(_BRACKETS.sub("", text)))
    return text[0] == "&" or (generic and (text[-1] != ")" or _has_legal_form(text)))
