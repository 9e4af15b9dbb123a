"""Whether an invoice's amounts add up, by their roles."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property
from itertools import combinations

from scoring.records import E_INVOICE, Notice, Record, Row, Value
from scoring.schema import Field, FieldRole, FieldType, Schema
from scoring.values import is_decimal, parse_amount

CENT = Decimal("0.01")
CASH_ROUNDING = Decimal("0.05")
HIGHEST_TAX_RATE = Decimal("0.35")
_MOST_ADJUSTMENTS = 12
_TOTALS = FieldRole.SUBTOTAL, FieldRole.TAX, FieldRole.TOTAL


def check_sums(schema: Schema, record: Record, printed: Iterable[str] = ()) -> list[Notice]:
    """A notice for each sum that fails. Amounts that are empty or unreadable fail nothing.

    A gap is no failure where it is a charge, a discount or a deposit: that is, where it equals
    other amounts of the record, or one of the `printed` words. Those are read only if needed.
    """
    return list(_Invoice(schema, record, printed).notices())


class _Invoice:
    """Its amounts are taken without their signs, which credit notes give to some and not others."""

    def __init__(self, schema: Schema, record: Record, printed: Iterable[str]) -> None:
        self.schema, self.record, self.words = schema, record, printed
        self.net, self.tax, self.total = map(self._header, _TOTALS)
        self.items = self._column(FieldRole.LINE_ITEMS, FieldRole.LINE_AMOUNT)
        self.taxes = self._column(FieldRole.TAX_LINES, FieldRole.TAX_AMOUNT)
        self.bases = self._column(FieldRole.TAX_LINES, FieldRole.TAX_BASE)
        # A total with no cents may have been rounded to a whole unit.
        is_whole = self.total is not None and self.total % 1 == 0
        self.rounding = 1 - CENT if is_whole else CASH_ROUNDING

    def notices(self) -> Iterator[Notice]:
        net, tax, total = self.net, self.tax, self.total
        if total is not None and not self._has_einvoice_totals() and not self._header_holds(total):
            parts = {"net": net, "tax": tax}
            given = " and ".join(f"{k} {v}" for k, v in parts.items() if v is not None)
            yield self._notice(f"The amounts do not add up: {given}, but total {total}.", *_TOTALS)
        if self.taxes and tax is not None:
            # A tax that the buyer withholds is listed with the others, and not counted with them.
            sums = _size(self.taxes), _size(each for each in self.taxes if each > 0)
            if all(abs(each - tax) > CENT * (len(self.taxes) + 1) for each in sums):
                message = f"The tax lines add up to {sums[0]}, but the tax is {tax}."
                yield self._notice(message, FieldRole.TAX, FieldRole.TAX_LINES)
        if self.items and not self._is_einvoice() and not self._items_hold():
            role = FieldRole.TOTAL if net is None else FieldRole.SUBTOTAL
            other = f"total is {total}" if net is None else f"net amount is {net}"
            message = f"The line items add up to {_size(self.items)}, but the {other}."
            yield self._notice(message, role, FieldRole.LINE_ITEMS)

    def _header_holds(self, total: Decimal) -> bool:
        net, tax = self.net, self.tax
        if tax is None and self.taxes:
            tax = _size(self.taxes)
        if net is None:
            return tax is None or tax <= total or not total
        if tax is None:
            taxed = net - self.rounding <= total <= net * (1 + HIGHEST_TAX_RATE) + self.rounding
            return taxed or self._is_explained(total - net, net)
        if abs(total - net) <= self.rounding and tax <= net * HIGHEST_TAX_RATE:
            return True  # The prices include the tax.
        if self.bases and abs(_size(self.bases) + tax - total) <= self.rounding:
            # The tax lines show what was taxed after charges and discounts.
            return abs(total - tax - net) <= net or self._is_explained(total - tax - net, net)
        return self._is_explained(total - tax - net, net) or self._is_explained(total - net, net)

    def _has_einvoice_totals(self) -> bool:
        """Reading has then checked them, and more strictly."""
        fields = map(self.schema.field_with, _TOTALS)
        values = (self.record.fields.get(field.name) if field else None for field in fields)
        return all(value and value.source == E_INVOICE for value in values)

    def _is_einvoice(self) -> bool:
        """Reading has then checked the lines, with the charges that only the XML holds."""
        table = self.schema.field_with(FieldRole.LINE_ITEMS)
        rows = self.record.tables.get(table.name, []) if table else []
        return all(cell.source == E_INVOICE for row in rows for cell in row.cells.values())

    def _items_hold(self) -> bool:
        added = _size(self.items)
        targets = [each for each in (self.net, self.total) if each is not None]
        if self.total is not None and self.tax is not None:
            targets.append(self.total - self.tax)
        if any(abs(target - added) <= CENT * len(self.items) for target in targets):
            return True
        if self.total is not None and self.net is None and self.tax is None:
            return added <= self.total * 2 and self.total <= added * 2
        # A row's own amount explains no gap here: that is a row too few or too many.
        return not targets or any(
            self._is_explained(target - added, added, among_items=False) for target in targets
        )

    def _is_explained(self, gap: Decimal, base: Decimal, *, among_items: bool = True) -> bool:
        if abs(gap) <= self.rounding:
            return True
        items = set(map(abs, self.items))
        known = self._adjustments | items if among_items else self._adjustments
        if any(abs(abs(gap) - amount) <= CENT for amount in known):
            return True
        return abs(gap) <= base and abs(gap) in self._printed - items

    @cached_property
    def _adjustments(self) -> set[Decimal]:
        """The type's other amounts, such as shipping or a deposit, alone and in pairs."""
        others = [
            abs(amount)
            for field in self.schema.scalars
            if field.type is FieldType.AMOUNT and field.role in (None, FieldRole.NONE)
            if (amount := _number(self.record.fields.get(field.name)))
        ][:_MOST_ADJUSTMENTS]
        pairs = combinations(others, 2)
        return {*others, *(each for a, b in pairs for each in (a + b, abs(a - b)))}

    @cached_property
    def _printed(self) -> set[Decimal]:
        """A whole number, which may be a quantity, counts only where the total has no cents."""
        has_cents = any(each and each.as_tuple().exponent for each in (self.net, self.total))
        amounts = (parse_amount(word, self.schema.locale) for word in self.words)
        found = {abs(Decimal(each)) for each in amounts if each and ("." in each or not has_cents)}
        return found - {self.net, self.tax, self.total}

    def _header(self, role: FieldRole) -> Decimal | None:
        field = self.schema.field_with(role)
        amount = _number(self.record.fields.get(field.name)) if field else None
        return None if amount is None else abs(amount)

    def _column(self, table_role: FieldRole, role: FieldRole) -> list[Decimal]:
        table = self.schema.field_with(table_role)
        column = table.column_with(role) if table else None
        return _cells(self.record.tables.get(table.name, []), column) if table and column else []

    def _notice(self, message: str, *roles: FieldRole) -> Notice:
        fields = filter(None, map(self.schema.field_with, roles))
        return Notice("sums", message, tuple(field.name for field in fields))


def _size(amounts: Iterable[Decimal]) -> Decimal:
    return abs(sum(amounts, Decimal(0)))


def _cells(rows: list[Row], column: Field) -> list[Decimal]:
    amounts = (_number(row.cells.get(column.name)) for row in rows)
    return [amount for amount in amounts if amount is not None]


def _number(value: Value | None) -> Decimal | None:
    # Longer numbers are no money, and would overflow the arithmetic's precision.
    return (
        Decimal(value.value)
        if value and len(value.value) < 25 and is_decimal(value.value)
        else None
    )
