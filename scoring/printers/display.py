"""Figures as people read them."""

from collections.abc import Sequence

NO_DATA = "no data"


def percent(share: float | None) -> str:
    """One decimal place, which never rounds a flawed result to 100% or a real one to 0%."""
    if share is None:
        return NO_DATA
    if 0.999 < share < 1:
        share = 0.999
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def percent_range(interval: Sequence[float] | None) -> str:
    return "" if interval is None else f"{percent(interval[0])} to {percent(interval[1])}"


def number(value: float | None) -> str:
    """Grouped, with two decimal places, or three figures if small, unless it is whole."""
    if value is None:
        return NO_DATA
    if value == int(value):
        return f"{int(value):,}"
    return f"{value:.3g}" if abs(value) < 1 else f"{value:,.2f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
