"""Evaluates a rule's tree over one record. None stands for a value that cannot be known."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Protocol

from scoring.parsing.characters import fold_case, letters_and_digits
from scoring.records import Record, Value
from scoring.rules.check_digits import valid_iban, valid_vat
from scoring.rules.syntax import COMPARISONS, Kind, Node
from scoring.values import is_day, is_decimal, parse_date, parse_number

HALF_A_CENT = Decimal("0.005")
_DECIMAL = re.compile(r"-?[0-9]{1,28}(\.[0-9]{1,28})?")
_COMPARE = dict(
    zip(
        COMPARISONS,
        (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge),
        strict=True,
    )
)


class Lookups(Protocol):
    """What only the service knows. Without it, whatever depends on it cannot be known."""

    def entry(self, path: str, key: str) -> Mapping[str, str] | None:
        """The cells, by column, of the list entry that the field or column at `path` names."""

    def earlier(self, path: str, key_path: str, key: str) -> Decimal:
        """The sum at `path` over other approved documents, or their rows, that have this key."""


class MissingColumn(LookupError):
    """A list lacks the column that a rule reads. The message says which."""


class RuleEvaluation:
    """Keeps what does not depend on the row, so that a rule's time is linear in the rows."""

    def __init__(self, record: Record, locale: str, lookups: Lookups | None) -> None:
        self.record, self._locale, self._lookups = record, locale, lookups
        self._known: dict[Node, Any] = {}

    def rows(self, node: Node) -> Sequence[int | None]:
        return range(len(self.record.tables.get(node.table.name, ()))) if node.table else (None,)

    def value(self, node: Node, row: int | None) -> Any:
        if node.table:
            return self._guarded(node, row)
        if node not in self._known:
            self._known[node] = self._guarded(node, None)
        return self._known[node]

    def culprit(self, node: Node, row: int | None) -> Node:
        """The part of a failed rule to show: of `a and b`, the side that failed."""
        while node.name == "and":
            node = next(side for side in node.arguments if self.value(side, row) is False)
        return node

    def text(self, node: Node, row: int | None) -> str:
        """What a field or cell holds, parsed or not."""
        if node.name == "entry":
            return self._cell(node, row)
        assert node.field
        held: Value | None
        if node.table and row is not None:
            held = self.record.tables[node.table.name][row].cells.get(node.field.name)
        else:
            held = self.record.fields.get(node.field.name)
        return held.value.strip() if held else ""

    def _entry(self, key: Node, row: int | None) -> Mapping[str, str] | None:
        value = self.text(key, row)
        return self._lookups.entry(key.path, value) if self._lookups and value else None

    def _cell(self, node: Node, row: int | None) -> str:
        [key] = node.arguments
        if (cells := self._entry(key, row)) is None:
            return ""
        wanted = letters_and_digits(node.constant)
        text = next((cells[c].strip() for c in cells if letters_and_digits(c) == wanted), None)
        if text is None:
            assert key.field
            raise MissingColumn(
                f"The list {key.field.list_name} has no column {node.constant!r}. "
                f"It has: {', '.join(cells)}."
            )
        if node.kind is Kind.NUMBER and not is_decimal(text):
            return parse_number(text, self._locale) or text
        return (parse_date(text, self._locale) or text) if node.kind is Kind.DATE else text

    def _looked_up(self, node: Node, row: int | None) -> Any:
        key = node.arguments[-1]
        if not (self._lookups and (value := self.text(key, row))):
            return None
        if node.name == "listed":
            return self._entry(key, row) is not None
        return self._lookups.earlier(node.arguments[0].path, key.path, value)

    def _guarded(self, node: Node, row: int | None) -> Any:
        try:
            return self._compute(node, row)
        except (ArithmeticError, ValueError):  # Division by zero, or a day outside the calendar.
            return None

    def _compute(self, node: Node, row: int | None) -> Any:
        if node.name == "constant":
            return node.constant
        if node.field or node.name == "entry":
            return _typed(self.text(node, row), node.kind)
        if node.name in ("listed", "earlier"):
            return self._looked_up(node, row)
        if node.is_aggregate:
            return self._aggregate(node.name, node.arguments[0])
        if node.name == "filled":
            return bool(self.text(node.arguments[0], row))
        if node.name == "default":
            given, otherwise = node.arguments
            return self.value(given if self.text(given, row) else otherwise, row)
        values = [self.value(argument, row) for argument in node.arguments]
        if node.name in ("and", "or"):
            decisive = node.name == "or"
            return decisive if decisive in values else None if None in values else not decisive
        if node.name == "if":
            return None if values[0] is None else values[1 if values[0] else 2]
        if any(value is None for value in values):
            return None
        if node.name in _COMPARE:
            return _compare(node, *values)
        if node.name == "matches":
            return node.constant.fullmatch(values[0]) is not None
        if node.name == "vat":
            return valid_vat(values[0], node.constant)
        return _FUNCTIONS[node.name](*values)

    def _aggregate(self, name: str, argument: Node) -> Any:
        if argument.kind is Kind.TABLE:
            return Decimal(len(self.rows(argument)))
        # A row that has none of the cells, such as a heading among line items, is passed over.
        rows = [row for row in self.rows(argument) if self._has_cells(argument, row)]
        if name == "count":
            return Decimal(len(rows))
        values = [self.value(argument, row) for row in rows]
        if not values or any(value is None for value in values):
            return None
        return sum(values) if name == "sum" else min(values) if name == "min" else max(values)

    def _has_cells(self, node: Node, row: int | None) -> bool:
        if node.field:
            return bool(self.text(node, row))
        return any(self._has_cells(part, row) for part in node.arguments if part.table)


def _typed(text: str, kind: Kind) -> Decimal | date | str | None:
    if kind is Kind.NUMBER:
        return Decimal(text) if _DECIMAL.fullmatch(text) else None
    if kind is Kind.DATE:
        return date.fromisoformat(text) if is_day(text) else None
    return text or None


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return "".join(fold_case(value).split())
    return value


def _compare(node: Node, left: Any, right: Any) -> bool:
    # Documents print products and quotients rounded to the cent: 3 x 0.333 is shown as 1.00.
    if isinstance(left, Decimal) and abs(left - right) <= HALF_A_CENT and _is_scaled(node):
        left = right
    return _COMPARE[node.name](_plain(left), _plain(right))


def _is_scaled(node: Node) -> bool:
    return node.name in ("*", "/") or any(map(_is_scaled, node.arguments))


def _add(left: Any, right: Decimal) -> Any:
    if isinstance(left, date):
        return left + timedelta(days=float(right))
    return left + right


def _subtract(left: Any, right: Any) -> Any:
    return Decimal((left - right).days) if isinstance(right, date) else _add(left, -right)


def _round(number: Decimal, places: Decimal = Decimal(0)) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": _add,
    "-": _subtract,
    "*": operator.mul,
    "/": operator.truediv,
    "negate": operator.neg,
    "not": operator.not_,
    "in": lambda value, *options: _plain(value) in map(_plain, options),
    "abs": abs,
    "round": _round,
    "near": lambda left, right, margin: abs(left - right) <= margin,
    "len": lambda text: Decimal(len(text)),
    "join": lambda *texts: "".join(texts),
    "today": date.today,
    "iban": valid_iban,
}
