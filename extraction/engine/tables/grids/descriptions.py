"""Decides to which row each line of text belongs."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from extraction.engine.table_layout import Meaning
from extraction.engine.tables.grids.placed_lines import PlacedLine
from extraction.engine.tables.tokens import TokenLine

# White space is in heights of print.
_WRAP_GAP = 0.95
_CLEARLY = 0.4


def share_out_text(body: list[PlacedLine], lines: Sequence[TokenLine]) -> None:
    """Give each line of text to the row that it belongs to: the one above, or the one below."""
    places = [at for at, placed in enumerate(body) if placed.filled]
    if not places:
        return
    first = body[places[0]]
    opening = _chain(first, body[: places[0]][::-1])
    leads = bool(opening) and _text_leads(body, places)
    if leads:
        first.around += opening
    elif opening:
        # Figures may be centred beside a description, and a title is no nearer than the header.
        top = opening[-1]
        over = top.line.below(lines[top.index - 1]) if top.index else 0.0
        inner = max(_gaps([*opening[::-1], first]))
        if inner < -0.1 or (inner + _CLEARLY < over and _is_centred(body, places[0], len(opening))):
            first.around += opening
        else:
            first.around += opening[:1] * (first.line.below(opening[0].line) < -0.1)
    for start, end in pairwise(places):
        above, *between, below = run = body[start : end + 1]
        cut = _cut(run, leads=leads)
        above.around += _chain(above, between[:cut])
        if leads or not below.has_prose or _is_set_apart(run, cut):
            below.around += _chain(below, between[cut:][::-1])
    body[places[-1]].around += _chain(body[places[-1]], body[places[-1] + 1 :])


def drop_subheadings(rows: list[PlacedLine]) -> None:
    """Outside line items, a line of text is part of a row only where the row's own text wraps."""
    texts = [placed.under(Meaning.DESCRIPTION) for row in rows for placed in (row, *row.around)]
    margin = max((tokens[-1].right for tokens in texts if tokens), default=0.0)

    def wraps(upper: PlacedLine, lower: PlacedLine) -> bool:
        end, start = upper.under(Meaning.DESCRIPTION)[-1:], lower.under(Meaning.DESCRIPTION)[:1]
        return not (end and start) or end[0].right + start[0].right - start[0].left > margin

    for row in rows:
        block = sorted((row, *row.around), key=lambda placed: placed.index)
        at = block.index(row)
        above = takewhile(lambda pair: wraps(*pair), list(pairwise(block[: at + 1]))[::-1])
        below = takewhile(lambda pair: wraps(*pair), pairwise(block[at:]))
        row.around = [upper for upper, _ in above] + [lower for _, lower in below]


def _text_leads(body: list[PlacedLine], places: list[int]) -> bool:
    """Whether descriptions stand above their figures, given that some text does."""
    before, row, *rest = body[places[0] - 1 : places[0] + 2]
    trails = _chain(body[places[-1]], body[places[-1] + 1 :])
    if row.has_prose:
        return not trails and _wraps_into(before, row)
    if not rest or rest[0].filled or not trails:
        return True
    return row.line.below(before.line) < rest[0].line.below(row.line) + _CLEARLY


def _wraps_into(text: PlacedLine, row: PlacedLine) -> bool:
    """Whether the line fills most of the room for descriptions, and ends in mid-sentence."""
    words, own = text.under(Meaning.DESCRIPTION), row.under(Meaning.DESCRIPTION)
    if not own or words != text.line.tokens or own[-1] is row.line.tokens[-1]:
        return False
    room = min((t.left for t in row.line.tokens if t.left > own[-1].left), default=1) - own[0].left
    is_flush = abs(words[0].left - own[0].left) < row.line.em / 2
    return (
        is_flush
        and 0.7 < (words[-1].right - own[0].left) / room <= 1
        and words[-1].text[-1] not in ".:"
    )


def _is_centred(body: list[PlacedLine], at: int, lines: int) -> bool:
    following = body[at + 1 : at + 1 + lines]
    return len(following) == lines and not any(placed.filled for placed in following)


def _gaps(run: list[PlacedLine]) -> list[float]:
    return [lower.line.below(upper.line) for upper, lower in pairwise(run)]


def _is_set_apart(run: list[PlacedLine], cut: int) -> bool:
    """Whether the text after the cut is clearly nearer to the row below it."""
    gaps = _gaps(run)
    inner = max(gaps[cut + 1 :], default=0)
    return inner + _CLEARLY < gaps[cut] < float("inf") and gaps[-1] < 0.6


def _cut(run: list[PlacedLine], *, leads: bool) -> int:
    """How many of the lines between two rows go with the upper one."""
    gaps = _gaps(run)
    if max(gaps) > min(gaps) + _CLEARLY:
        # Of gaps that are about as wide, a row's notes are likelier than a long name above it.
        wide = [at for at, gap in enumerate(gaps) if gap >= max(gaps) - _CLEARLY / 2]
        return wide[0] if leads else wide[-1]
    if leads:
        return 0
    names_follow = not run[0].has_prose
    return len(gaps) - 1 if run[-1].has_prose or names_follow else max(len(gaps) - 2, 0)


def _chain(row: PlacedLine, texts: list[PlacedLine]) -> list[PlacedLine]:
    """The lines that follow on from the row, up or down, without a break."""
    chain, last = [], row
    for text in texts:
        upper, lower = sorted((last, text), key=lambda placed: placed.index)
        if lower.index - upper.index > 1 or lower.line.below(upper.line) > _WRAP_GAP:
            break
        if text is lower and _is_outdented(text, row):
            break
        chain.append(last := text)
    return chain


def _is_outdented(text: PlacedLine, row: PlacedLine) -> bool:
    """The title of the next group of rows begins further left, unless the text is centred."""
    own, title = row.under(Meaning.DESCRIPTION), text.under(Meaning.DESCRIPTION)
    if not own or not title or own[0] is not row.line.tokens[0]:
        return False
    left, right = own[0].left - title[0].left, title[-1].right - own[-1].right
    return left > 0.7 * row.line.em and abs(left - right) > row.line.em
