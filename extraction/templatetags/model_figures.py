from django import template

from scoring import display
from scoring.records import Box

register = template.Library()

_MARGIN = 0.003


@register.filter
def percent(share: float | str | None) -> str:
    # A template gives an empty string for what is missing.
    return display.percent(None if isinstance(share, str) else share)


@register.filter
def interval(ends: list[float] | None) -> str:
    return f"95% interval {display.percent_range(ends)}" if ends else ""


@register.filter
def points_above(share: float | None, other: float | None) -> str:
    if share is None or other is None or share == other:
        return ""
    return f"{(share - other) * 100:+.1f}".replace("-", "−")


@register.filter
def outline(box: Box) -> str:
    """An SVG path around a box, in page fractions, clear of the print."""
    left, top, right, bottom = box
    left, right = left - _MARGIN, right + _MARGIN
    return f"M{left:.4f} {top - _MARGIN / 2:.4f}H{right:.4f}V{bottom + _MARGIN / 2:.4f}H{left:.4f}Z"
