"""Charts of a figure over time."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median_low

from scoring.measures.blocks import Block
from scoring.printers.charts import Series, line_chart, whole_percent

WIDE, HALF = 1160, 560
# A share whose interval is wider than this says nothing about a trend.
WIDEST_DRAWN = 0.25
FEWEST_STEPS = 3


def firm(blocks: Sequence[Block | None]) -> list[Block | None]:
    """The steps whose share is known well enough to draw, or none if too few are."""
    kept = [
        block if block and block["interval"][1] - block["interval"][0] <= WIDEST_DRAWN else None
        for block in blocks
    ]
    return kept if sum(map(bool, kept)) >= FEWEST_STEPS else [None] * len(kept)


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
    drawn = {name: firm(blocks) for name, blocks in lines.items()}
    series = [share_series(name, blocks) for name, blocks in drawn.items() if any(blocks)]
    if not series:
        return ""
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
