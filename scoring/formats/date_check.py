"""Catches a JSON gold file whose dates are in another order than its type's locale reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from scoring.formats.cells import day_order
from scoring.parsing.dates import date_order, parse_date
from scoring.record_input import find_schema
from scoring.records import RecordError
from scoring.schema import FieldType, Schema

_ORDERS = {"DMY": "day", "MDY": "month"}


def with_dates_checked(
    records: Iterable[tuple[str, Any]], schemas: Sequence[Schema], name: str
) -> Iterator[tuple[str, Any]]:
    """Records are streamed, so unlike a sheet's column, a later date cannot settle an earlier."""
    days = {field.name for each in schemas for field in each.fields if field.type is FieldType.DATE}
    written: dict[str, dict[str, str]] = defaultdict(dict)
    for place, data in records:
        yield place, data  # Whoever takes it has checked its shape by the time that this goes on.
        fields = data.get("fields") or {}
        for text in map(fields.get, days):
            if isinstance(text, str) and text[4:5] != "-":
                schema = find_schema(data.get("type"), schemas) or schemas[0]
                written[schema.locale].setdefault(text, place)
    for locale, places in written.items():
        order = day_order(places, locale)
        if order is None or order == date_order(locale):
            continue
        for text, place in places.items():
            if parse_date(text, locale, order) != parse_date(text, locale):
                raise RecordError(
                    f"{name}, {place}: The date {text!r} has two readings. Others in the file put "
                    f"the {_ORDERS[order]} first, and the locale {locale} does not. "
                    "Write dates as 2024-03-25, or change the type's locale."
                )
