from django import template

from scoring.printers import display
from scoring.records import Box
from scoring.schema import Schema

register = template.Library()

_MARGIN = 0.003


@register.filter
def title_in(path: str, schema: Schema | None) -> str:
    """A field's label, or a table's and its column's. With no schema, a type's name as it is."""
    return ": ".join(_titles(path, schema))


@register.filter
def own_title_in(path: str, schema: Schema) -> str:
    return _titles(path, schema)[-1]


@register.filter
def interval(ends: list[float] | None) -> str:
    return f"95% interval {display.percent_range(ends)}" if ends else ""


@register.filter
def points_above(share: float | None, other: float | None) -> str:
    if share is None or other is None:
        return ""
    if share == other:
        return "0.0"
    return f"{(share - other) * 100:+.1f}".replace("-", "−")


@register.filter
def outline(box: Box) -> str:
    """An SVG path around a box, in page fractions, clear of the print."""
    left, top, right, bottom = box
    left, right = left - _MARGIN, right + _MARGIN
    return f"M{left:.4f} {top - _MARGIN / 2:.4f}H{right:.4f}V{bottom + _MARGIN / 2:.4f}H{left:.4f}Z"


def _titles(path: str, schema: Schema | None) -> list[str]:
    name, _, column_name = path.partition(".")
    if not schema or not (field := schema.field(name)):
        return [path]
    return [field.title, *(column.title for column in field.columns if column.name == column_name)]
