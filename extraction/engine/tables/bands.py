"""A table's printed columns, and which of them each token of a line stands in."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from extraction.engine.tables.lines import Kind, Line, Token
from extraction.engine.tables.vocabulary import Role


class Band(msgspec.Struct, frozen=True, array_like=True):
    """A printed column. `column` names the type's column that it fills, if any.

    A `prose` band takes the free space on either side of it. `offset` is for a value that stands
    so many lines under the figures of its row.
    """

    left: float
    right: float
    holds: Literal["prose", "words", "numbers"]
    column: str | None = None
    role: Role | None = None
    heading: str = ""
    offset: int = 0


def overlap(left: float, right: float, other_left: float, other_right: float) -> float:
    """The width in common, or the distance apart as a negative number."""
    return min(right, other_right) - max(left, other_left)


def place(line: Line, bands: Sequence[Band]) -> list[list[Token]]:
    """The line's tokens by band: the cheapest left-to-right assignment.

    Headings are centred, or aligned unlike their values, and long descriptions run on under the
    next heading. So nearness is weighed with the kind of token and with the gaps between words.
    """
    reaches = [_reach(bands, index) for index in range(len(bands))]
    costs = [0.0] * len(bands)
    steps = []
    before = None
    for token in line.tokens:
        gap = line.gap(before, token) if before else 0.0
        move = 0.0 if before is None or gap > 0.8 else 0.3 if _is_edge(before, token) else 2.5
        cheapest, origin = float("inf"), 0
        step, new_costs = [], []
        for index, band in enumerate(bands):
            stay = costs[index] + (_stay_cost(band, before, token, gap) if before else 0)
            cost, came_from = min((stay, index), (cheapest + move, origin))
            away = max(0.0, -overlap(token.left, token.right, *reaches[index])) / line.em
            outside = token.right < band.left or token.left > band.right
            new_costs.append(cost + 0.6 * away**0.7 + 0.4 * outside + _misfit(band, token))
            step.append(came_from)
            if costs[index] < cheapest:
                cheapest, origin = costs[index], index
        costs, before = new_costs, token
        steps.append(step)
    placed: list[list[Token]] = [[] for _ in bands]
    index = costs.index(min(costs))
    for token, step in zip(reversed(line.tokens), reversed(steps), strict=True):
        placed[index].insert(0, token)
        index = step[index]
    return placed


def _reach(bands: Sequence[Band], index: int) -> tuple[float, float]:
    band = bands[index]
    if band.holds != "prose":
        return band.left, band.right
    left = bands[index - 1].right if index else 0.0
    right = bands[index + 1].left if index + 1 < len(bands) else 1.0
    return min(left, band.left), max(right, band.right)


def _is_edge(before: Token, token: Token) -> bool:
    return before.number is not None or token.number is not None


def _stay_cost(band: Band, before: Token, token: Token, gap: float) -> float:
    if Kind.CURRENCY in (before.kind, token.kind):
        return 0.0
    if band.holds == "numbers" and before.number is not None and token.number is not None:
        return 2.5
    if band.role is Role.TAX and before.kind is Kind.NUMBER and token.kind is Kind.WORD:
        return 1.5  # In "14.00 VAT 20%", the tax starts at the word.
    return min(2.0, gap - 0.8) if gap > 0.8 else 0.0


def _misfit(band: Band, token: Token) -> float:
    if band.holds != "numbers":
        return 0.0 if token.kind is not Kind.NUMBER else 0.3
    if token.kind is Kind.PERCENT:
        return 1.5 if band.role in (Role.QUANTITY, Role.PRICE, Role.AMOUNT) else 0.0
    if token.kind is Kind.WORD:
        return 0.5 if band.role is Role.TAX else 1.2
    return 0.0
