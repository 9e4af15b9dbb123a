"""The signs that a page begins a new document, or goes on with the one before it."""

from collections.abc import Sequence

from extraction.engine.splitting.page_summary import PageSummary

# What each cue adds to the log-odds of a cut, and how a reviewer is told of it.
CUES: dict[str, tuple[float, str]] = {
    "first page": (4.5, "it is numbered as a first page"),
    "later page": (-6.0, "it is numbered as a later page"),
    "after last page": (3.5, "the page before is numbered as the last"),
    "pages to come": (-3.5, "the page before announces more pages"),
    "other number": (5.0, "it has another document number"),
    "same number": (-6.0, "it repeats the document number"),
    "own number": (2.0, "it has a document number"),
    "title": (1.5, "it has a title"),
    "addressee": (0.7, "it names an addressee"),
    "address": (1.0, "it has an address at its head"),
    "display type": (0.5, "it has large print at its head"),
    "no opening": (-2.5, "it has no title, addressee or date at its head"),
    "after total": (1.5, "the page before has a total"),
    "own total": (1.5, "it has a total of its own"),
    "carried": (-3.0, "a sum is carried over"),
    "other sender": (2.0, "it has another letterhead"),
    "same codes": (-1.5, "it repeats codes from the pages before"),
    "same margins": (-1.5, "it has the same head and foot"),
    "other paper": (2.5, "it has another size, or is another kind of page"),
}
PRIOR_ODDS = -3.0


def cues_for(page: PageSummary, document: Sequence[PageSummary]) -> list[str]:
    """`document` holds the pages since the last cut."""
    last = document[-1]
    numbers = {number for each in document for number in each.numbers}
    identifiers = {code for each in document for code in each.identifiers}
    # A misread sign must not make another number, but consecutive numbers differ as little.
    is_repeated = not numbers.isdisjoint(page.numbers or page.identifiers) or any(
        _is_misreading(one, other) for one in page.numbers for other in numbers
    )
    is_renumbered = bool(numbers and page.numbers) and not is_repeated
    shares_codes = not identifiers.isdisjoint(page.identifiers)
    margins = max(_overlap(page.margins, each.margins) for each in (document[0], last))
    is_summed = any(each.has_total for each in document) and not last.is_carried
    opens = (
        page.has_title
        or page.has_addressee
        or page.has_date
        or page.has_address
        or bool(page.numbers)
    )
    found = {
        "first page": page.position == 1,
        "later page": (page.position or 0) > 1,
        "after last page": last.count is not None and last.position == last.count,
        "pages to come": (last.position or 0) < (last.count or 0) and page.position != 1,
        "other number": is_renumbered,
        "same number": is_repeated,
        "own number": bool(page.numbers) and not numbers and identifiers.isdisjoint(page.numbers),
        "title": page.has_title,
        "addressee": page.has_addressee,
        "address": page.has_address and margins <= 0.4,
        "display type": page.has_display_type and margins <= 0.4,
        "no opening": not opens,
        "after total": is_summed,
        "own total": is_summed and page.has_total,
        "carried": last.is_carried and page.position != 1,
        "other sender": margins < 0.15 and opens and (page.has_total or page.has_title),
        "same codes": shares_codes and not is_renumbered,
        "same margins": margins > 0.4 and not is_renumbered,
        "other paper": _is_other_paper(page, last),
    }
    return [cue for cue, holds in found.items() if holds]


def _is_misreading(one: str, other: str) -> bool:
    look_alikes = str.maketrans("oilsb", "01158")
    return one.translate(look_alikes) == other.translate(look_alikes)


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(min(len(one), len(other)), 1)


def _is_other_paper(one: PageSummary, other: PageSummary) -> bool:
    """A page that is turned on its side is the same paper."""
    first, second = (
        min(page.width, page.height) / max(page.width, page.height)
        for page in (one.page, other.page)
    )
    return one.page.source != other.page.source or abs(first - second) > 0.03
