"""What people's splits and joins teach about the next file."""

from collections.abc import Collection, Sequence

import msgspec

from extraction.engine.fingerprints import fingerprint, similarity
from extraction.engine.splitting.cues import cues_for
from extraction.engine.splitting.page_summary import PageSummary, summarise
from reading.pages import Page

# Pages of one form are at least this similar, whatever is filled in.
_SAME_FORM = 0.4
_MOST_BOUNDARIES = 40
_MOST_VOTES = 5


class CutPrecedent(msgspec.Struct, frozen=True, array_like=True):
    """A page that did or did not begin a document. It holds hashes, and none of the page's text."""

    fingerprint: bytes
    cues: tuple[str, ...]
    is_cut: bool


def remember_cuts(pages: Sequence[Page], first_pages: Collection[int]) -> bytes:
    """What to keep of a file whose documents, by a person's word, begin on these pages."""
    precedents = []
    document: list[PageSummary] = []
    for page in map(summarise, pages):
        if page.kind in ("blank", "separator"):
            continue
        is_cut = page.page.number in first_pages
        if document:
            cues = tuple(cues_for(page, document))
            precedents.append(CutPrecedent(fingerprint([page.page]), cues, is_cut))
        document = [page] if is_cut else [*document, page]
    return msgspec.msgpack.encode(precedents[:_MOST_BOUNDARIES])


def load_precedents(remembered: Sequence[bytes]) -> list[CutPrecedent]:
    return [p for data in remembered for p in msgspec.msgpack.decode(data, type=list[CutPrecedent])]


def verdict(page: Page, cues: Sequence[str], precedents: Sequence[CutPrecedent]) -> float:
    """From -1 (people joined such pages) to 1 (they cut there). The newest come first and lead.

    The cues must agree too, since a sender's second page may look much like its first.
    """
    alike = [each for each in precedents if _agree(each.cues, cues)]
    own = fingerprint([page]) if alike else b""
    votes = [each.is_cut for each in alike if similarity(own, each.fingerprint) >= _SAME_FORM]
    weights = [0.7**age for age in range(min(len(votes), _MOST_VOTES))]
    signed = (weight if vote else -weight for weight, vote in zip(weights, votes, strict=False))
    return sum(signed) / sum(weights) if votes else 0.0


def _agree(one: Sequence[str], other: Sequence[str]) -> bool:
    decisive = {"first page", "later page", "other number", "same number", "after total"}
    differing = set(one) ^ set(other)
    return len(differing) <= 2 and decisive.isdisjoint(differing)
