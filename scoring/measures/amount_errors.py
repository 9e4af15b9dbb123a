"""How far off amounts and numbers are."""

from collections.abc import Iterable
from decimal import Context, Decimal, localcontext
from typing import NamedTuple

from scoring.comparison import Cell
from scoring.measures.blocks import Block
from scoring.values import is_decimal

# Wide enough that sums are exact, and so do not depend on the order of the documents.
_EXACT = Context(prec=300)
_ZERO = Decimal(0)


class AmountErrors(NamedTuple):
    """Over the values that are numbers on both sides, the right ones included."""

    values: int = 0
    absolute: Decimal = _ZERO
    squared: Decimal = _ZERO
    largest: Decimal = _ZERO
    unparsed: int = 0

    def merge(self, other: "AmountErrors") -> "AmountErrors":
        return AmountErrors(
            self.values + other.values,
            _EXACT.add(self.absolute, other.absolute),
            _EXACT.add(self.squared, other.squared),
            max(self.largest, other.largest),
            self.unparsed + other.unparsed,
        )


def measure_errors(correct: int, cells: Iterable[Cell]) -> AmountErrors:
    """For one amount or number field: a count of values known to be right, and the other cells."""
    both = [(c.truth.value, c.published.value) for c in cells if c.truth and c.published]
    with localcontext(_EXACT):
        gaps = [abs(Decimal(a) - Decimal(b)) for a, b in both if is_decimal(a) and is_decimal(b)]
        return AmountErrors(
            values=correct + len(gaps),
            absolute=sum(gaps, _ZERO),
            squared=sum((gap * gap for gap in gaps), _ZERO),
            largest=max(gaps, default=_ZERO),
            unparsed=len(both) - len(gaps),
        )


def amount_errors_block(errors: AmountErrors) -> Block | None:
    if not errors.values:
        return None
    return {
        "values": errors.values,
        "unparsed": errors.unparsed,
        "mean_absolute_error": float(errors.absolute / errors.values),
        "root_mean_squared_error": float((errors.squared / errors.values).sqrt()),
        "largest_error": float(errors.largest),
    }
