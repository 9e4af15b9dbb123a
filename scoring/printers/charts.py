"""Charts as inline SVG.

They use presentation attributes only, with no style or script, so they show under a strict
content security policy. Text and grid take the page's colour. Every string is escaped.
"""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from math import ceil, floor, log10
from typing import Any, NamedTuple

from scoring.printers.display import number, percent

Format = Callable[[float], str]

# Distinct under the common kinds of colour blindness, on light and dark backgrounds.
COLOURS = ("#2f6fde", "#d9730d", "#12917a", "#b0489b", "#7a7f8a", "#8a6d1f")

_LETTER = 6.6  # The width allowed for a character, at font size 12.
_MAX_MARKERS = 60


class Series(NamedTuple):
    """`style` is "line", "dashed" or "dots". A None breaks the line. `band` is x, low, high."""

    name: str
    points: Sequence[tuple[float, float | None]]
    style: str = "line"
    band: Sequence[tuple[float, float, float]] = ()


class Bar(NamedTuple):
    label: str
    value: float | None
    interval: Sequence[float] | None = None


class _Axis(NamedTuple):
    ticks: list[float]
    start: float
    end: float

    def at(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        share = (min(max(value, low), high) - low) / (high - low)
        return round(self.start + share * (self.end - self.start), 1)


def line_chart(
    series: Sequence[Series],
    *,
    title: str,
    x_label: str = "",
    y_label: str = "",
    x_format: Format = number,
    y_format: Format = number,
    x_range: tuple[float, float] | None = None,
    y_range: tuple[float, float] | None = None,
    x_names: Sequence[str] = (),
    marks: Sequence[tuple[float, str]] = (),
    width: int = 560,
    height: int = 300,
) -> str:
    """Lines or dots. With `x_names`, such as days, x is an index into them.

    `marks` are labelled vertical rules. `data-plot` gives a script the edges of the plot.
    """
    filled = [(x, y) for each in series for x, y in each.points if y is not None]
    if not filled:
        return _no_data(title, width)
    heights = [0, *(y for _, y in filled), *(y for s in series for _, *ys in s.band for y in ys)]
    y_ticks = _ticks(*(y_range or (min(heights), max(heights))))
    left = max(len(y_format(tick)) for tick in y_ticks) * _LETTER + (34 if y_label else 14)
    legend, top = _legend(series, left, width)
    y_axis = _Axis(y_ticks, height - (44 if x_label else 26), top)
    if x_names:
        step = ceil(len(x_names) * (max(map(len, x_names)) + 3) * _LETTER / (width - left))
        x_axis = _Axis([-0.5, len(x_names) - 0.5], left, width - 30)
        x_ticks: Sequence[float] = range(0, len(x_names), max(1, step))
        x_format = lambda index: x_names[int(index)]  # noqa: E731
    else:
        x_ticks = _ticks(*(x_range or (min(filled)[0], max(filled)[0])))
        x_axis = _Axis(x_ticks, left, width - 22)
    parts = [legend]
    for tick in y_ticks:
        y = y_axis.at(tick)
        parts += [_rule(left, y, x_axis.end, y), _text(left - 8, y + 4, y_format(tick), "end")]
    parts += [_text(x_axis.at(tick), y_axis.start + 18, x_format(tick)) for tick in x_ticks]
    parts += _marks(marks, x_axis, y_axis)
    parts.append(_text((left + x_axis.end) / 2, height - 6, x_label))
    middle = (y_axis.start + top) / 2
    parts.append(f'<g transform="translate(12 {middle}) rotate(-90)">{_text(0, 0, y_label)}</g>')
    for index, each in enumerate(series):
        parts += _draw(each, _colour(index), x_axis, y_axis, x_format, y_format)
    plot = f' data-plot="{left:.1f} {top} {x_axis.end} {y_axis.start}"'
    return _svg(title, width, height, parts, plot)


def bar_chart(
    bars: Sequence[Bar],
    *,
    title: str,
    value_format: Format = number,
    value_range: tuple[float, float] | None = None,
    width: int = 560,
) -> str:
    """Horizontal bars, each with its value and, if given, its interval."""
    values = [end for bar in bars if bar.value is not None for end in bar.interval or (bar.value,)]
    if not values:
        return _no_data(title, width)
    labels = [bar.label if len(bar.label) <= 30 else bar.label[:29] + "…" for bar in bars]
    shown = ["no data" if bar.value is None else value_format(bar.value) for bar in bars]
    ticks = _ticks(*(value_range or (min(0, *values), max(0, *values))))
    left, right = (max(map(len, texts)) * _LETTER + 20 for texts in (labels, shown))
    axis, bottom = _Axis(ticks, left, width - right), 26 * len(bars) + 4
    parts = []
    for tick in ticks:
        x = axis.at(tick)
        parts += [_rule(x, 0, x, bottom), _text(x, bottom + 16, value_format(tick))]
    for index, bar in enumerate(bars):
        y = 26 * index + 15
        parts.append(_text(left - 8, y + 4, labels[index], "end"))
        parts.append(_text(width - 2, y + 4, shown[index], "end"))
        if bar.value is None:
            continue
        start, end = sorted((axis.at(0), axis.at(bar.value)))
        parts.append(
            f'<rect x="{start}" y="{y - 8}" width="{end - start:.1f}" height="16" rx="2" '
            f'fill="{COLOURS[0]}" fill-opacity="0.75">'
            f"<title>{escape(bar.label)}: {escape(shown[index])}</title></rect>"
        )
        if bar.interval:
            low, high = map(axis.at, bar.interval)
            path = f"M{low} {y - 4}v8m0 -4H{high}m0 -4v8"
            parts.append(f'<path d="{path}" fill="none" stroke="currentColor"/>')
    return _svg(title, width, bottom + 22, parts)


def roc_chart(blocks: Mapping[str, Mapping[str, Any]], *, title: str = "ROC curve") -> str:
    """A curve for each named block that has `roc` and `auc`."""
    series = [
        Series(f"{name} (AUC {block['auc']:.3f})", block["roc"])
        for name, block in blocks.items()
        if block["roc"]
    ]
    return _unit_square(series, "Chance", title, "False positive rate", "True positive rate")


def reliability_chart(block: Mapping[str, Any], *, title: str = "Reliability diagram") -> str:
    """For a confidence block: how often values were right, against how sure the extractor was."""
    points = [(b["confidence"], b["accuracy"]) for b in block["reliability"] if b["count"]]
    return _unit_square([Series("Observed", points)], "Ideal", title, "Confidence", "Share right")


def _unit_square(
    series: list[Series], diagonal: str, title: str, x_label: str, y_label: str
) -> str:
    if series:
        series = [*series, Series(diagonal, [(0, 0), (1, 1)], "dashed")]
    return line_chart(
        series,
        title=title,
        x_label=x_label,
        y_label=y_label,
        x_format=whole_percent,
        y_format=whole_percent,
        x_range=(0, 1),
        y_range=(0, 1),
        width=360,
        height=320,
    )


def whole_percent(share: float) -> str:
    return percent(share).replace(".0%", "%")


def _draw(
    series: Series, colour: str, x: _Axis, y: _Axis, x_format: Format, y_format: Format
) -> list[str]:
    parts = []
    if series.band:
        edge = [(at, low) for at, low, _ in series.band]
        edge += [(at, high) for at, _, high in reversed(series.band)]
        corners = " ".join(f"{x.at(at)},{y.at(value)}" for at, value in edge)
        # At a lone point the band has no area, so it is drawn as a bar.
        bar = f' stroke="{colour}" stroke-opacity="0.15" stroke-width="10"' * (len(edge) == 2)
        parts.append(f'<polygon points="{corners}" fill="{colour}" fill-opacity="0.1"{bar}/>')
    if series.style != "dots":
        path, move = "", "M"
        for at, value in series.points:
            if value is not None:
                path += f"{move}{x.at(at)} {y.at(value)}"
            move = "M" if value is None else "L"
        parts.append(f'<path d="{path}" {_stroke(series, colour)}/>')
    if series.style == "dots" or (series.style == "line" and len(series.points) <= _MAX_MARKERS):
        parts += [
            f'<circle cx="{x.at(at)}" cy="{y.at(value)}" r="2.8" fill="{colour}"><title>'
            f"{escape(f'{series.name}: {y_format(value)} at {x_format(at)}')}</title></circle>"
            for at, value in series.points
            if value is not None
        ]
    return parts


def _marks(marks: Sequence[tuple[float, str]], x: _Axis, y: _Axis) -> list[str]:
    parts, free = [], 0.0
    for at, label in sorted(marks):
        place, room = x.at(at), len(label) * _LETTER + 8
        parts.append(
            f'<path d="M{place} {y.start}V{y.end}" stroke="currentColor" stroke-opacity="0.5" '
            f'stroke-dasharray="2 3"><title>{escape(label)}</title></path>'
        )
        start = place if place + room <= x.end else place - room
        if start >= free:
            parts.append(_text(start + 4, y.start - 6, label, "start"))
            free = start + room
    return parts


def _legend(series: Sequence[Series], left: float, width: int) -> tuple[str, float]:
    """The legend, and where the plot begins beneath it."""
    if len(series) < 2:
        return "", 12
    parts, x, y = [], left, 12
    for index, each in enumerate(series):
        room = len(each.name) * _LETTER + 34
        if x > left and x + room - 12 > width:
            x, y = left, y + 18
        parts.append(f'<path d="M{x:.1f} {y - 4}h16" {_stroke(each, _colour(index))}/>')
        parts.append(_text(x + 21, y, each.name, "start"))
        x += room
    return "".join(parts), y + 18


def _ticks(low: float, high: float) -> list[float]:
    """About five round numbers that cover the range."""
    if high <= low:
        high = low + 1
    unit = 10.0 ** floor(log10((high - low) / 5))
    step = next(unit * size for size in (1, 2, 5, 10) if (high - low) / (unit * size) <= 5.001)
    first, last = floor(low / step + 1e-9), ceil(high / step - 1e-9)
    return [round(index * step, 12) for index in range(first, last + 1)]


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _stroke(series: Series, colour: str) -> str:
    shape = 'stroke-dasharray="5 4"' if series.style == "dashed" else 'stroke-width="2"'
    return f'fill="none" stroke="{colour}" stroke-linejoin="round" {shape}'


def _rule(x1: float, y1: float, x2: float, y2: float) -> str:
    path = f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}"
    return f'<path d="{path}" stroke="currentColor" stroke-opacity="0.13"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _no_data(title: str, width: int) -> str:
    return _svg(f"{title}: no data", width, 60, [_text(width / 2, 34, "no data")])


def _svg(title: str, width: int, height: int, parts: Sequence[str], more: str = "") -> str:
    return (
        f'<svg class="chart" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        f'role="img" aria-label="{escape(title)}" font-size="12" fill="currentColor"{more}>'
        f"{''.join(parts)}</svg>"
    )
