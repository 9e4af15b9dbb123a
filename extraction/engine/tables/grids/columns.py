"""A table's printed columns, and which of them each token of a line stands in."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from extraction.engine.table_layout import Meaning, PrintedColumn
from extraction.engine.tables.tokens import TableToken, TokenKind, TokenLine
from extraction.engine.tables.vocabulary import FIGURES


class TableHeader(NamedTuple):
    """`first` and `last` are the places of its lines among the document's."""

    first: int
    last: int
    columns: tuple[PrintedColumn, ...]


class _Costs(NamedTuple):
    """A cost for each sort of band."""

    words: float
    tax_words: float
    figures: float
    tax: float
    other_numbers: float


# Print that is this many heights outside the outer headings stands beside the table.
_BESIDE = 3.0
_NO_COST = _Costs(0, 0, 0, 0, 0)
_MISFITS = {
    TokenKind.NUMBER: _Costs(0.3, 0.3, 0, 0, 0),
    TokenKind.PERCENT: _Costs(0, 0, 1.5, 0, 0),
    TokenKind.WORD: _Costs(0, 0, 1.2, 0.5, 1.2),
}


def overlap(left: float, right: float, other_left: float, other_right: float) -> float:
    """The width in common, or the distance apart as a negative number."""
    return min(right, other_right) - max(left, other_left)


def place(line: TokenLine, bands: Sequence[PrintedColumn]) -> list[list[TableToken]]:
    """The line's tokens by band: the cheapest left-to-right assignment.

    Headings are centred, or aligned unlike their values, and long descriptions run on under the
    next heading. So nearness is weighed with the kind of token and with the gaps between words.
    """
    edges = [(band.left, band.right, *_reach(bands, index)) for index, band in enumerate(bands)]
    sorts = [_sort(band) for band in bands]
    costs = [0.0] * len(bands)
    steps = []
    before = None
    tokens = _inside(line, bands)
    for token in tokens:
        move, stays = _step_costs(line, before, token)
        misfits, left, right = _MISFITS.get(token.kind, _NO_COST), token.left, token.right
        cheapest, origin = inf, 0
        step = []
        for index, (start, end, reach_start, reach_end) in enumerate(edges):
            earlier, sort = costs[index], sorts[index]
            cost = earlier + stays[sort]
            # A long code may run right up to a description that is flush with its heading.
            is_flush = bands[index].holds == "prose" and abs(left - start) < 0.4 * line.em
            if (moved := cheapest + (0 if is_flush else move)) <= cost:
                cost = moved
                step.append(origin)
            else:
                step.append(index)
            if left > reach_end:
                cost += 0.6 * ((left - reach_end) / line.em) ** 0.7
            elif right < reach_start:
                cost += 0.6 * ((reach_start - right) / line.em) ** 0.7
            if right < start or left > end:
                cost += 0.4
            costs[index] = cost + misfits[sort]
            if earlier < cheapest:
                cheapest, origin = earlier, index
        before = token
        steps.append(step)
    placed: list[list[TableToken]] = [[] for _ in bands]
    index = costs.index(min(costs))
    for token, step in zip(reversed(tokens), reversed(steps), strict=True):
        placed[index].insert(0, token)
        index = step[index]
    return placed


def _inside(line: TokenLine, bands: Sequence[PrintedColumn]) -> list[TableToken]:
    """Leaves out the words of a side column or a margin."""
    left = 0.0 if bands[0].holds == "prose" else bands[0].left - _BESIDE * line.em
    right = 1.0 if bands[-1].holds == "prose" else bands[-1].right + _BESIDE * line.em
    return [
        token
        for phrase in line.phrases
        if (phrase[-1].right > left and phrase[0].left < right) or phrase[-1].has_cents
        for token in phrase
    ]


def _reach(bands: Sequence[PrintedColumn], index: int) -> tuple[float, float]:
    band = bands[index]
    if band.holds != "prose":
        return band.left, band.right
    left = bands[index - 1].right if index else 0.0
    right = bands[index + 1].left if index + 1 < len(bands) else 1.0
    return min(left, band.left), max(right, band.right)


def _sort(band: PrintedColumn) -> int:
    """The band's place among `_Costs`."""
    is_tax = band.meaning is Meaning.TAX
    if band.holds != "numbers":
        return int(is_tax)
    return 2 if band.meaning in FIGURES else 3 if is_tax else 4


def _step_costs(
    line: TokenLine, before: TableToken | None, token: TableToken
) -> tuple[float, _Costs]:
    """What it costs to move on to a later band at this token, and to stay in the same one."""
    if before is None:
        return 0.0, _NO_COST
    gap = line.gap(before, token)
    numbers = (before.number is not None) + (token.number is not None)
    move = 0.0 if gap > 0.8 else 0.3 if numbers else 2.5
    if TokenKind.CURRENCY in (before.kind, token.kind) or (gap <= 0.8 and not numbers):
        return move, _NO_COST
    stay = min(2.0, gap - 0.8) if gap > 0.8 else 0.0
    if numbers == 2:
        return move, _Costs(stay, stay, 2.5, 2.5, 2.5)
    # In "14.00 VAT 20%", the tax starts at the word.
    in_tax = 1.5 if before.kind is TokenKind.NUMBER and token.kind is TokenKind.WORD else stay
    return move, _Costs(stay, in_tax, stay, in_tax, stay)
