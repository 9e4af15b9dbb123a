"""Goes through a file's pages, and decides at each whether a new document begins."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.engine.splitting.cues import CUES, PRIOR_ODDS, cues_for
from extraction.engine.splitting.page_summary import PageKind, PageSummary, summarise
from extraction.engine.splitting.precedents import CutPrecedent, load_precedents, verdict
from reading.pages import Page

SURE = 0.8
WORTH_PROPOSING = 0.35
_TAUGHT_ODDS = 4.0
_MOST_REASONS = 3


@dataclass(frozen=True)
class Cut:
    """A document begins on `page`. A cut that is not `sure` is for a person to decide."""

    page: int
    probability: float
    reason: str

    @property
    def sure(self) -> bool:
        return self.probability >= SURE


@dataclass(frozen=True)
class FilePlan:
    """`kinds` names every page that is more than content, by its number."""

    cuts: tuple[Cut, ...]
    kinds: dict[int, PageKind]

    @property
    def set_aside(self) -> list[int]:
        """Blank pages and separator sheets, which belong to no document."""
        return [page for page, kind in self.kinds.items() if kind in ("blank", "separator")]


def find_cuts(pages: Sequence[Page], remembered: Sequence[bytes] = ()) -> FilePlan:
    """`remembered` holds what `remember_cuts` made of earlier files, the newest first.

    Terms and conditions stay with the document before them, and a cover note with the one after.
    """
    if len(pages) < 2:
        return FilePlan((), {})
    summaries = [summarise(page) for page in pages]
    precedents = load_precedents(remembered)
    cuts: list[Cut] = []
    document: list[PageSummary] = []
    cover: int | None = None
    is_separated = False
    for page in summaries:
        number = page.page.number
        if page.kind in ("blank", "separator"):
            is_separated = is_separated or page.kind == "separator"
            continue
        if is_separated and document:
            cuts.append(Cut(number, 1.0, "It follows a separator sheet."))
            document = []
        is_separated = False
        if page.kind == "cover":
            cover = cover or number
        elif page.kind == "content":
            if document and (cut := _judge(page, document, precedents, cover or number)):
                cuts.append(cut)
                document = [] if cut.probability >= 0.5 else document
            document.append(page)
            cover = None
    kinds: dict[int, PageKind] = {s.page.number: s.kind for s in summaries if s.kind != "content"}
    is_all_aside = all(each.kind in ("blank", "separator") for each in summaries)
    return FilePlan(tuple(cuts), {} if is_all_aside else kinds)


def _judge(
    page: PageSummary, document: list[PageSummary], precedents: list[CutPrecedent], start: int
) -> Cut | None:
    cues = cues_for(page, document)
    odds = PRIOR_ODDS + sum(CUES[cue][0] for cue in cues)
    reasons = [CUES[cue][1] for cue in sorted(cues, key=CUES.__getitem__) if CUES[cue][0] > 0]
    # Where people agree, their word replaces the cues. Where they differ, the cues have a say.
    if taught := verdict(page.page, cues, precedents):
        odds = (1 - abs(taught)) * odds + taught * _TAUGHT_ODDS
        reasons += ["reviewers cut before such a page"] * (taught > 0)
    probability = round(1 / (1 + math.exp(-odds)), 4)
    reason = "; ".join(reasons[::-1][:_MOST_REASONS]).capitalize()
    return Cut(start, probability, f"{reason}.") if probability >= WORTH_PROPOSING else None
