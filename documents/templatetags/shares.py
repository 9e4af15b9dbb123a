from django import template

from scoring.printers import display

register = template.Library()


@register.filter
def percent(share: float | str | None) -> str:
    # A template gives an empty string for what is missing.
    return display.percent(None if isinstance(share, str) else share)
