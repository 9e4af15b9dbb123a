"""What marks print as the sender's name or address, where no label says so."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import chain, islice, pairwise, takewhile
from math import log, log1p
from operator import is_not

import numpy as np
from rapidfuzz import fuzz

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.columns import Features, Traits, columns, pooled
from extraction.engine.evidence.label_classes import PHRASES, announced
from extraction.engine.evidence.vocabulary import (
    CONVENTIONS,
    HEADINGS,
    HONORIFICS,
    JOINERS,
    LEGAL_FORMS,
    NAME_JOINERS,
    NUMBER_WORDS,
    PERSON_TITLES,
    REGISTRY_WORDS,
    STREET_ENDINGS,
    STREETS,
    TRADES,
    is_legal_form,
    joined,
    shape_pattern,
)
from extraction.engine.layout import Layout, Span, TextLine, TextRun
from extraction.engine.text import fold, is_unspaced, terms
from scoring.languages import phrases, section

_POSTCODE = shape_pattern("postcode")
_HOUSE_NUMBER = re.compile(r"(?:no|lot|unit)\b[ .:]*\w?\d|\d+[a-z]?[,&]", re.I)
_DOMAIN = re.compile(r"(?:@|www\.|//)(?:www\.)?([\w-]{3,})\.", re.I)
_CONTACT = re.compile(r"@|www\.|\d{3}[ .-]?\d{4}|\+\d\d? ?[(\d]|\b(?:tel|fax)\b", re.I)
_SEPARATOR = re.compile(r"[·•●|]| [-–−—I*] ")
_NUMBERED = re.compile(r"\d{3}|:")
_FILLED = re.compile(r"[\d:]")
_BRACKETS = re.compile(r"\([^)]*\)?|^[^(]*\)")
# The state may look like a legal form: NV, CO.
_STATE_AND_POSTCODE = re.compile(r", [A-Z]{2} \d{5}\b")
_MONEY = re.compile(r"\d[.,]\d\d$")
_COUNTS = (
    "letters", "digits", "capitals", "terms", "headings", "legal_forms", "words", "small_words",
    "brackets",
)  # fmt: skip
_NO_JOINT: Traits = dict.fromkeys(
    (
        "crosses", "wraps", "skips_cell", "wraps_to_numbers", "gap_inside", "misaligned",
        "size_change", "leaves_value", "own_label", "runs_on", "cut_line", "wraps_label",
    ),
    0,
)  # fmt: skip
_PUBLIC_MAIL = frozenset(map(fold, CONVENTIONS["shapes"]["public_domains"].split("|")))
# These are long enough to be known where OCR has run them onto the name.
_GLUED_FORMS = tuple(form for form in LEGAL_FORMS if len(form) > 2 and not set(form) & set("aeiou"))
_SECTION_ENDINGS = frozenset(map(joined, phrases("words.section_endings")))
_TITLES = frozenset(
    map(
        joined,
        chain(*section("columns").values(), *map(phrases, ("words.titles", "words.receipt"))),
    )
)
_UNSPACED_FORMS = tuple(filter(is_unspaced, LEGAL_FORMS))


@lru_cache(maxsize=1 << 12)
def is_address(text: str) -> bool:
    words = terms(text)
    street = not STREETS.isdisjoint(words) or any(word.endswith(STREET_ENDINGS) for word in words)
    numbered = any(map(str.isdigit, text))
    return bool((street and numbered) or _POSTCODE.search(text) or _HOUSE_NUMBER.match(text))


@lru_cache(maxsize=1 << 12)
def has_contact(text: str) -> bool:
    return (
        _CONTACT.search(text) is not None or announced(" ".join(terms(text)[:1])).name == "contact"
    )


def towns_in(layout: Layout) -> int:
    """How many different postcodes are printed. Two mean that there is a second party."""
    found = (_POSTCODE.search(cell.text) for cell in layout.cells[:80])
    return len({fold(match[0]) for match in found if match})


class TextEvidence:
    """Works out the traits of text candidates, each once for all the fields of a layout."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._start_traits = cache(partial(_start_traits, layout))
        self._end_traits = cache(_end_traits)
        self._joint_traits = cache(_joint_traits)

    @cached_property
    def _domains(self) -> set[str]:
        return {fold(domain) for domain in _DOMAIN.findall(self._layout.text)} - _PUBLIC_MAIL

    def features(self, candidates: Sequence[Candidate]) -> Features:
        if not candidates:
            return {}
        spans = [candidate.span for candidate in candidates]
        features = (
            columns(self._start_traits, [span[0].cell for span in spans])
            | columns(self._end_traits, [(span[-1].cell, span[-1].end) for span in spans])
            | pooled(self._joint_traits, list(map(_joints, spans)), summed=("wraps", "runs_on"))
            | _wording_features(candidates)
        )
        features |= columns(_lead_traits, [span[0].cell.text[: span[0].start] for span in spans])
        if self._domains:
            features["in_domain"] = np.array([self._in_domain(fold(c.text)) for c in candidates])
        return features

    def _in_domain(self, name: str) -> bool:
        return len(name) > 2 and any(_names_domain(name, domain) for domain in self._domains)


def _names_domain(name: str, domain: str) -> bool:
    return fuzz.ratio(name[: len(domain)], domain[: len(name)]) > 80 or (
        len(domain) > 4 and domain in name
    )


def _start_traits(layout: Layout, cell: TextRun) -> Traits:
    upper = list(islice(cell.stacked(-1, cell.left, cell.right), 3))
    lower = list(islice(cell.stacked(1, cell.left, cell.right), 4))
    first_page = cell.line.page.number == layout.first_page
    earlier = list(takewhile(partial(is_not, cell), layout.cells[:40]))
    return {
        "personal": is_person(cell) or (bool(upper) and is_person(upper[0])),
        "contact_person": is_contact(cell),
        "person_below": bool(lower) and is_person(lower[0]) and len(lower[0].words) > 1,
        "over_address": any(is_address(near.text) for near in lower[:2]),
        "over_contact": any(has_contact(near.text) for near in lower),
        "under_address": bool(upper) and is_address(upper[0].text),
        "after_address": any(
            is_address(near.text) for near in earlier if near.line is not cell.line
        ),
        "after_firm": any(has_legal_form(near.text) for near in earlier),
        "wording_before": log1p(sum(_is_wording(near) for near in earlier) if first_page else 40),
        "print_size": max(min(log(cell.size / layout.size), 0.7), -0.7),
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
        "under_number": bool(upper) and _is_particulars(upper[0].text),
        "among_headings": _is_row_of_headings(cell.line),
        "sequel": _is_sequel(cell.text),
        "close_left": cell.before is not None
        and cell.left - cell.before.right < 2 * cell.size
        and cell.before.text[-1] != ":",
        "under_firm": any(has_legal_form(near.text) for near in upper[:2]),
    }


def _is_row_of_headings(line: TextLine) -> bool:
    """Three or more phrases with no figure or colon among them, over a line that has figures."""
    lower = line.neighbour(1)
    if len(line.cells) < 3 or lower is None or len(lower.cells) < 3:
        return False
    own, under = (any(_FILLED.search(cell.text) for cell in each.cells) for each in (line, lower))
    return under and not own


def _is_wording(cell: TextRun) -> bool:
    return len("".join(cell.terms)) > 3 and HEADINGS.isdisjoint(cell.terms)


@lru_cache(maxsize=1 << 12)
def _is_particulars(text: str) -> bool:
    """A telephone, registration or tax number, which ends a name or an address."""
    return has_contact(text) or not REGISTRY_WORDS.isdisjoint(terms(text)[:2])


def is_person(cell: TextRun) -> bool:
    if not cell.terms or has_legal_form(cell.text):
        return False
    return cell.terms[0] in PERSON_TITLES or cell.dotless[0] in PERSON_TITLES or is_contact(cell)


def is_contact(cell: TextRun) -> bool:
    """Somebody at a party, as in "Attn: Jo Bloggs"."""
    openings = ("".join(cell.terms[:count]) for count in range(1, 5))
    return "attention" in map(PHRASES.get, openings) or cell.text[:4].lower() == "c/o "


@lru_cache(maxsize=1 << 12)
def has_legal_form(text: str) -> bool:
    """Whether the text is a name that ends in a legal form, which OCR may have run together."""
    printed = list(filter(fold, text.replace(",", " ").split()))
    words = list(map(fold, printed))
    if is_unspaced(text):
        return any(form in text for form in _UNSPACED_FORMS)
    if len(words) < 2:
        return False
    endings = ("".join(words[-count:]) for count in range(2, min(len(words), 5)))
    is_spelled_out = not LEGAL_FORMS.isdisjoint(endings) or words[-1].endswith(_GLUED_FORMS)
    return is_spelled_out or is_legal_form(printed[-1])


def is_legal_name(text: str) -> bool:
    """Its place may follow the legal form, as in "Stadtwerke AG Kiel"."""
    name, _, last = text.rpartition(" ")
    is_placed = last.isalpha() and last.istitle() and name[-1:] != "," and has_legal_form(name)
    return is_placed or has_legal_form(text)


@lru_cache(maxsize=1 << 12)
def _piece_traits(text: str) -> Traits:
    """What one part of a span holds. Many spans share a part, so each is counted once."""
    own, printed = terms(text), text.split()
    words = list(filter(None, map(fold, printed)))
    return {
        "letters": sum(map(len, own)),
        "digits": sum(map(str.isdigit, text)),
        "capitals": sum(map(str.isupper, text)),
        "terms": len(own),
        "headings": sum(map(HEADINGS.__contains__, own)),
        "legal_forms": sum(map(is_legal_form, printed)),
        "words": len(words),
        "small_words": sum(
            word.islower() and word not in NAME_JOINERS and not is_legal_form(word)
            for word in printed
        ),
        "brackets": text.count("(") - text.count(")"),
        "trade": not TRADES.isdisjoint(own),
        "has_colon": ":" in text or "：" in text,
        "has_separator": _SEPARATOR.search(text) is not None,
        "has_address": is_address(text),
        "has_postcode": _POSTCODE.search(text) is not None,
        "has_contact": has_contact(text),
    }


def _wording_features(candidates: Sequence[Candidate]) -> Features:
    pieces = [[part.text for part in candidate.span] for candidate in candidates]
    features = pooled(_piece_traits, pieces, summed=_COUNTS)
    letters, digits, capitals, count, headings, legal_forms, words, small_words, brackets = map(
        features.pop, _COUNTS
    )
    features |= columns(_opening_traits, [texts[0] for texts in pieces])
    features |= columns(_closing_traits, [tuple(c.text.rsplit(" ", 5)[-5:]) for c in candidates])
    is_no_firm = 1 - features["legal_end"]
    return features | {
        "length": np.log1p([len(candidate.text) for candidate in candidates]),
        "tiny": letters < 4,
        "lengthy": np.maximum(words - 6, 0) / 4,
        "prose": np.minimum(np.maximum(small_words - 1, 0), 4),
        "digit_share": digits / np.maximum(letters + digits, 1),
        "upper_share": capitals / np.maximum(letters, 1),
        "legal_inside": is_no_firm * (words > 2) * (legal_forms > 0),
        "legal_only": legal_forms == words,
        "mere_label": np.array([is_no_name(candidate.text) for candidate in candidates]),
        "heading": headings / np.maximum(count, 1) ** 0.5,
        "a_label": is_no_firm * features["a_label"],
        "open_bracket": brackets != 0,
    }


@lru_cache(maxsize=1 << 12)
def is_no_name(text: str) -> bool:
    """A label or a title, with nothing else. A card's label is also its company's name."""
    words = terms(text)
    whole = "".join(words)
    is_label = PHRASES.get(whole, "card") != "card" or whole in _TITLES or whole in NUMBER_WORDS
    is_label = is_label or (len(words) < 4 and not _SECTION_ENDINGS.isdisjoint(words[-1:]))
    return is_label or HEADINGS.issuperset(words) or (len(words) > 2 and _TITLES.issuperset(words))


def _lead_traits(lead: str) -> Traits:
    """`lead` is what a span leaves out at the start of its cell."""
    after_title = fold(lead) in PERSON_TITLES
    label = announced(" ".join(terms(lead)[-3:]))
    return {
        "starts_inside": bool(lead),
        "starts_unannounced": bool(fold(lead)) and ":" not in lead and not after_title,
        "after_phrase": label.strength > 0.8,
        "after_title": after_title,
    }


def _opening_traits(text: str) -> Traits:
    return {
        "lower_start": text[:1].islower(),
        "a_label": announced(" ".join(terms(text)[:4]))[1],
        "opens_with_title": fold(text.split(" ")[0]) in PERSON_TITLES,
    }


def _closing_traits(words: tuple[str, ...]) -> Traits:
    text = " ".join(words)
    return {
        "legal_end": has_legal_form(text),
        "ends_in_bracket": text[-1] == ")",
        "ends_open": text[-1] in ",&-/:" or (words[-1].islower() and fold(words[-1]) in JOINERS),
        "ends_in_stop": text[-1] == ".",
    }


def _end_traits(ending: tuple[TextRun, int]) -> Traits:
    cell, end = ending
    rest, below = cell.text[end:].lstrip(), cell.below
    under, dropped = below.text if below else "", rest.split()[:4]
    return {
        "ends_inside": bool(rest) and rest not in HONORIFICS,
        "ends_at_mark": bool(rest) and not rest[0].isalnum(),
        "drops_word": rest[:1].isalpha() and len(dropped[0]) > 1 and rest not in HONORIFICS,
        "drops_small_word": rest[:1].islower(),
        "drops_joined_name": len(dropped) > 1
        and dropped[0] in NAME_JOINERS
        and dropped[1][0].isupper(),
        "cuts_address": _STATE_AND_POSTCODE.match(cell.text, max(end - 4, 0)) is not None,
        "drops_bracket": rest[:1] == "(",
        "drops_number": rest[:1] == "(" and sum(map(str.isdigit, rest)) > 2,
        "drops_legal_form": any(map(is_legal_form, dropped)) and "no" not in terms(rest),
        "leaves_cell": cell.after is not None and cell.after.left - cell.right < 2 * cell.size,
        "gap_below": min(_gap(cell, below) / cell.size, 3) if below else 3,
        "address_below": is_address(under) and not has_contact(under),
        "particulars_below": _is_particulars(under),
        "firm_below": has_legal_form(under),
        "sequel_below": _is_sequel(under),
        "words_below": below is not None and _is_wording(below) and not _NUMBERED.search(under),
    }


def _gap(upper: TextRun, lower: TextRun) -> float:
    return (lower.top - upper.bottom) * upper.line.aspect


def _joints(span: Span) -> list[Span]:
    """The span's first part with each pair that follow one another. One part has an empty joint."""
    return [(span[0], *pair) for pair in pairwise(span)] or [()]


def _joint_traits(joint: Span) -> Traits:
    if not joint:
        return _NO_JOINT
    first, upper, lower = joint
    size, cell = first.cell.size, lower.cell
    if upper.cell.line is cell.line:
        return _NO_JOINT | {"crosses": max(cell.left - upper.cell.right, 0) / size}
    left = upper.cell.x_at(upper.start)
    shift = min(abs(cell.left - left), abs(cell.left + cell.right - left - upper.cell.right) / 2)
    after = upper.cell.after
    labelled = first.start > 0 or first.cell.before is not None
    return _NO_JOINT | {
        "wraps": 1,
        "skips_cell": after is not None and after.left - upper.cell.right < 2 * size,
        "wraps_to_numbers": _is_particulars(cell.text) or _MONEY.search(lower.text) is not None,
        "gap_inside": max(_gap(upper.cell, cell) / size, 0),
        "misaligned": min(shift / size, 3),
        "size_change": abs(log(cell.size / size)),
        "leaves_value": after is not None and after.text[0] == ":",
        "wraps_label": upper == first and is_no_name(upper.text) and after is not None,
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
    return text[0] == "&" or (generic and (text[-1] != ")" or has_legal_form(text)))
