"""What one page says about its place in a document."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median
from typing import Literal

from extraction.engine.text import fold, terms
from reading.pages import Page, Word
from scoring.languages import phrases

PageKind = Literal["content", "blank", "separator", "terms", "cover"]

# The head and foot of a page, as shares of its height.
_HEAD, _FOOT = 0.45, 0.88
_EDGE_LINES = 4
_MOST_SEPARATOR_WORDS = 25
_MOST_COVER_WORDS = 250
_AMOUNT = re.compile(r"\D{0,4}\d[\d.,']*[.,]\d\d\D{0,4}|[$€£¥]\d[\d.,]*|\d[\d.,]*[€円]")
_DATE = re.compile(r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4}\W?")
_ANY_DATE = re.compile(rf"{_DATE.pattern}|\d[^\d]{{2,16}}20\d\d\b")
# A postcode beside its town, or an email or web address.
_ADDRESS = re.compile(
    r"\b\d{4,5} (?:[A-Z]{2} )?[^\W\d]{3}|[A-Z]{2} \d{5}\b|\d \d[A-Z]{2}\b|\w@\w|www\."
)
_BARE_PAGE_NUMBER = re.compile(r"\W*(\d{1,2}) ?/ ?(\d{1,2})\W*|- ?(\d{1,2}) ?-")


@dataclass(frozen=True)
class PageSummary:
    """`position` is the printed page number, and `count` the printed number of pages.

    `numbers` follow a title such as "Invoice no.", and `identifiers` are all the longer codes.
    `margins` holds the words of the page's first and last lines.
    """

    page: Page
    kind: PageKind
    position: int | None
    count: int | None
    has_title: bool
    has_display_type: bool
    has_addressee: bool
    has_address: bool
    has_date: bool
    has_total: bool
    is_carried: bool
    numbers: frozenset[str]
    identifiers: frozenset[str]
    margins: frozenset[str]


@cache
def _pattern(key: str) -> re.Pattern[str]:
    """Matches any of the phrases in folded words. Scripts without spaces need no word boundary."""
    folded = sorted(
        {" ".join(terms(phrase)) for phrase in phrases(f"words.{key}" if "." not in key else key)},
        key=len,
        reverse=True,
    )
    return re.compile(f"(?<![a-zа-яα-ω])(?:{'|'.join(folded)})(?![a-zа-яα-ω])")


@cache
def _page_number() -> re.Pattern[str]:
    page, of = (
        "|".join(map(re.escape, phrases(f"words.{key}" if "." not in key else key)))
        for key in ("page", "of")
    )
    return re.compile(
        rf"(?<!\w)({page})[.: ]*(\d{{1,3}})(?: ?(?:/|0f|{of}) ?(\d{{1,3}}))?(?![\d.,/-]\d|\d)",
        re.IGNORECASE,
    )


def summarise(page: Page) -> PageSummary:
    lines = [list(words) for _, words in groupby(page.words, attrgetter("line"))]
    runs = [run for line in lines for run in _runs(line, page)]
    head = [run for run in runs if run[0].box[1] < _HEAD]
    edges = [word for line in lines[:_EDGE_LINES] + lines[-_EDGE_LINES:] for word in line]
    texts = {word.text for word in page.words}
    amounts = set(filter(_AMOUNT.fullmatch, texts))
    priced = {word.line for word in page.words if word.text in amounts}
    position, count = _position(lines, runs)
    usual_height = median(map(_height, page.words)) if page.words else 0.0
    return PageSummary(
        page,
        _kind(page, runs, len(priced)),
        position,
        count,
        has_title=any(map(_is_title, head)),
        has_display_type=any(_height(run[0]) > 1.35 * usual_height for run in head),
        has_addressee=any(_pattern("labels.buyer").match(_folded(run)) for run in head),
        has_address=any(_ADDRESS.search(_text(run)) for run in head),
        has_date=any(_ANY_DATE.search(_text(run)) for run in head),
        has_total=any(_says("totals", line) for line in lines if _ends_in_a_figure(line)),
        is_carried=any(map(_pattern("carried").search, {_folded(r) for r in runs if len(r) <= 8})),
        numbers=frozenset(_document_numbers(lines)),
        identifiers=frozenset(filter(None, map(_identifier, texts))),
        margins=frozenset(term for word in edges for term in terms(word.text) if len(term) > 2),
    )


def page_kind(page: Page) -> PageKind:
    return summarise(page).kind


def _runs(line: list[Word], page: Page) -> Iterator[list[Word]]:
    run = [line[0]]
    for before, word in pairwise(line):
        if (word.box[0] - before.box[2]) * page.width > _height(word) * page.height:
            yield run
            run = []
        run.append(word)
    yield run


def _height(word: Word) -> float:
    return word.box[3] - word.box[1]


def _text(words: Sequence[Word]) -> str:
    return " ".join([word.text for word in words])


def _ends_in_a_figure(line: list[Word]) -> bool:
    return any(sign.isdigit() for word in line[-2:] for sign in word.text)


def _is_title(run: list[Word]) -> bool:
    """As "Invoice 17" is, but also "Payment receipt" and "Schlussrechnung"."""
    words = _folded(run).split()
    is_compound = any(word.endswith(_long_titles()) for word in words[:2])
    return len(run) <= 6 and (is_compound or _pattern("titles").match(" ".join(words)) is not None)


@cache
def _long_titles() -> tuple[str, ...]:
    return tuple(title for title in map(fold, phrases("words.titles")) if len(title) > 5)


def _folded(words: Sequence[Word]) -> str:
    return " ".join([term for word in words for term in terms(word.text)])


def _says(key: str, words: Sequence[Word]) -> bool:
    return _pattern(key).search(_folded(words)) is not None


def _kind(page: Page, runs: list[list[Word]], priced_lines: int) -> PageKind:
    words = page.words
    if len(words) <= _MOST_SEPARATOR_WORDS and not priced_lines:
        codes = [Word(f.value, (0, 0, 0, 0), 0) for f in page.facts if f.source == "barcode"]
        if _says("separator", [*words, *codes]):
            return "separator"
        # Specks, and print that shows through from the front, are read as a few doubtful signs.
        legible = [word for word in words if len(fold(word.text)) > 2 and word.confidence > 0.8]
        if _says("blank", words) or not (legible or page.facts):
            return "blank"
    prose = sum(len(run) for run in runs if len(run) >= 7) / max(len(words), 1)
    is_titled = any(_says("terms_titles", run) for run in runs[:8] if len(run) <= 10)
    if priced_lines <= 3 and (prose > 0.5 if is_titled else prose > 0.85 and len(words) > 400):
        return "terms"
    if priced_lines <= 1 and len(words) <= _MOST_COVER_WORDS and _says("enclosure", words):
        return "cover"
    return "content"


def _position(lines: list[list[Word]], runs: list[list[Word]]) -> tuple[int | None, int | None]:
    found: list[tuple[int, int | None]] = []
    for line in lines:
        text = _text(line)
        for match in _page_number().finditer(text):
            # Alone, "p 2" or a "page 2" inside a sentence is no page number.
            if match[3] or (len(match[1]) > 2 and match.end() == len(text)):
                found.append((int(match[2]), int(match[3]) if match[3] else None))
    for run in runs:
        at_edge = not 1 - _FOOT < run[0].box[1] < _FOOT
        if at_edge and (bare := _BARE_PAGE_NUMBER.fullmatch(_text(run))):
            found.append((int(bare[3]), None) if bare[3] else (int(bare[1]), int(bare[2])))
    possible = [(at, count) for at, count in found if 0 < at <= (count or at)]
    return max(possible, key=lambda pair: pair[1] is not None, default=(None, None))


@lru_cache(maxsize=1 << 14)
def _identifier(text: str) -> str:
    key = fold(text)
    if _AMOUNT.fullmatch(text) or _DATE.fullmatch(text):
        return ""
    is_address = "@" in text[1:] or text.startswith(("www.", "http"))
    return key if is_address or (len(key) >= 6 and sum(map(str.isdigit, key)) >= 4) else ""


def _document_numbers(lines: list[list[Word]]) -> Iterator[str]:
    """The codes that follow "Invoice", "Invoice no." or "Rechnungsnummer" on their line."""
    for line in lines:
        for at, word in enumerate(line[1:], 1):
            if word.box[1] > _HEAD + 0.1 or sum(map(str.isdigit, word.text)) < 2:
                continue
            if _AMOUNT.fullmatch(word.text) or _DATE.fullmatch(word.text):
                continue
            before = [w for w in line[max(at - 3, 0) : at] if w.text != ":"]
            labels = (_folded(before[-size:]).replace(" ", "") for size in (1, 2, 3))
            if not _number_labels().isdisjoint(labels):
                yield fold(word.text)


@cache
def _number_labels() -> frozenset[str]:
    titles, numbers = (
        ["".join(terms(p)) for p in phrases(f"words.{key}" if "." not in key else key)]
        for key in ("titles", "number")
    )
    # Compounds take a linking "s", and some languages put the number first.
    joined = [(t + n, f"{t}s{n}", n + t, f"{n}de{t}") for t in titles for n in numbers]
    return frozenset(titles).union(*joined)
