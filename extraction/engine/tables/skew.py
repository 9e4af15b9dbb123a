"""Pairs names with amounts again on a photo whose paper slopes or bends."""

from collections.abc import Sequence

from msgspec.structs import replace

from extraction.engine.tables.tokens import TokenLine
from reading import lines as arranging
from reading.pages import Page

_SLOPES = (0.03, -0.03, 0.06, -0.06, 0.1, -0.1)


def relined(pages: Sequence[Page], lines: Sequence[TokenLine]) -> list[Page] | None:
    """The pages along the slope that leaves the fewest lines. None if that changes nothing.

    An amount that stands alone on its line is the sign that lines were followed wrongly.
    """
    stranded = {line.page for line in lines if line.numbers and len(line.tokens) == 1}
    result = list(pages)
    for at, page in enumerate(pages):
        if page.source == "ocr" and page.number in stranded:
            own = [line for line in lines if line.page == page.number]
            options = [page, *(_along(page, own, slope) for slope in _SLOPES)]
            result[at] = min(options, key=lambda option: option.words[-1].line)
    return result if any(new is not old for new, old in zip(result, pages, strict=True)) else None


def _along(page: Page, lines: Sequence[TokenLine], slope: float) -> Page:
    scale = (page.width, page.height) * 2
    phrases = []
    for line in lines:
        for phrase in line.phrases:
            tokens = []
            for token in phrase:
                left, top, right, bottom = (a * b for a, b in zip(token.box, scale, strict=True))
                tokens.append(
                    arranging.LooseWord(token.text, (left, top, right, bottom), token.confidence)
                )
            first, last = tokens[0].box, tokens[-1].box
            start, end = ((b[1] + b[3] - slope * (b[0] + b[2])) / 2 for b in (first, last))
            height = line.em * page.width
            phrases.append(arranging.Phrase(first[0], last[2], start, end, height, tokens))
    return replace(page, words=arranging.arrange(phrases, page.width, page.height))
