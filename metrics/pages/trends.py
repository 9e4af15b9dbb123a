"""Small and large charts of a figure over time."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median_low

from scoring.measures.blocks import Block
from scoring.printers.charts import COLOURS, Series, line_chart, whole_percent

WIDE, HALF = 1160, 560


def sparkline(values: Sequence[float | None], *, least_span: float | None = None) -> str:
    """It has no scale, so it reaches to zero or over `least_span`: noise must not look large."""
    known = [(at, value) for at, value in enumerate(values) if value is not None]
    if len(known) < 2:
        return ""
    low, high = min(value for _, value in known), max(value for _, value in known)
    if least_span:
        low = max(0, min(low, high - least_span))
        high = max(high, low + least_span)
    else:
        low, high = min(low, 0), max(high, 0)
    corners = [
        (100 * at / (len(values) - 1), 26 - 22 * (value - low) / (high - low) if high > low else 26)
        for at, value in known
    ]
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)
    area = f"{corners[0][0]:.1f},32 {line} {corners[-1][0]:.1f},32"
    return (
        '<svg class="sparkline" viewBox="0 0 100 32" preserveAspectRatio="none" aria-hidden="true">'
        f'<polygon points="{area}" fill="{COLOURS[0]}" fill-opacity="0.09"/>'
        f'<polyline points="{line}" fill="none" stroke="{COLOURS[0]}" stroke-width="1.5" '
        'vector-effect="non-scaling-stroke"/></svg>'
    )


def share_sparkline(blocks: Sequence[Block | None]) -> str:
    return sparkline([block["value"] if block else None for block in blocks], least_span=0.05)


def share_series(name: str, blocks: Sequence[Block | None], at: Sequence[float] = ()) -> Series:
    """A line through the blocks' values, in the band of their intervals."""
    placed = [(x, b) for x, b in zip(at or range(len(blocks)), blocks, strict=True) if b]
    return Series(
        name,
        [(x, block["value"]) for x, block in placed],
        band=[(x, b["interval"][0], b["interval"][1]) for x, b in placed if b["interval"]],
    )


def share_range(series: Sequence[Series]) -> tuple[float, float]:
    """Up to 100%, from a round share below the lowest point and the usual foot of each band.

    A band that was cut off all along would look narrower than it is. One down to 50% does not.
    """
    points = [y - 0.03 for each in series for _, y in each.points if y is not None]
    feet = [median_low(low for _, low, _ in each.band) for each in series if each.band]
    lowest = min([*points, *(max(0.5, foot) for foot in feet)], default=0)
    return next((low for low in (0.9, 0.8, 0.5) if lowest >= low), 0), 1


def share_trend(
    title: str, labels: Sequence[str], lines: Mapping[str, Sequence[Block | None]]
) -> str:
    series = [share_series(name, blocks) for name, blocks in lines.items() if any(blocks)]
    return line_chart(
        series,
        title=title,
        x_names=labels,
        y_format=whole_percent,
        y_range=share_range(series),
        height=230,
    )


def amount_trend(
    title: str,
    labels: Sequence[str],
    lines: Mapping[str, Sequence[float]],
    y_format: Callable[[float], str],
    width: int = HALF,
    y_range: tuple[float, float] | None = None,
) -> str:
    series = [
        Series(name, [(at, round(y, 2)) for at, y in enumerate(values)])
        for name, values in lines.items()
    ]
    return line_chart(
        series,
        title=title,
        x_names=labels,
        y_format=y_format,
        y_range=y_range,
        width=width,
        height=230,
    )
