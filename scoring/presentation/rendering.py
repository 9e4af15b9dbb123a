"""The parts of a page as HTML and as plain text."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import accumulate

from scoring.presentation.parts import Banner, Card, Figure, Stat, Table

_MOST_COLUMNS_WITH_RANGES = 7


def anchor(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


def card_html(card: Card) -> str:
    if card.table.rows:
        body = f'<p class="note">{escape(card.note)}</p>' * bool(card.note)
        if card.table.legend:
            names = "".join(f"<span>{escape(name)}</span>" for name in card.table.legend)
            body += f'<p class="legend">{names}</p>'
        body += f'<div class="plot">{card.chart}</div>' * bool(card.chart)
        table = _table_html(card.table, card.title)
        body += (
            f"<details><summary>The numbers</summary>{table}</details>" if card.folded else table
        )
    else:
        body = f'<p class="note vacant">{escape(card.empty)}</p>'
    classes = _classes(card=True, part=True, half=card.half)
    return (
        f'<section id="{anchor(card.title)}"{classes}><h2>{escape(card.title)}</h2>{body}</section>'
    )


def stat_html(stat: Stat) -> str:
    figure = stat.figure
    classes = _classes(**{"stat-value": True}, loss=figure.is_loss, none=figure.value is None)
    link = f' href="{escape(figure.link)}"' if figure.link and figure.value is not None else ""
    return (
        f'<div class="card stat"><span class="stat-label">{escape(stat.label)}</span>'
        f"<a{classes}{link}>{escape(str(figure))}</a>"
        f'<span class="stat-range">{escape(figure.range)}</span>'
        f'<span class="stat-note">{escape(stat.note)}</span>{stat.chart}</div>'
    )


def banner_html(notice: Banner) -> str:
    link = f' <a href="{escape(notice.link)}">{escape(notice.link_text)}</a>' * bool(notice.link)
    return f'<p class="notice {escape(notice.level)}">{escape(notice.text)}{link}</p>'


def card_text(card: Card) -> list[str]:
    """Its lines, with the columns aligned. A wide table goes without its intervals."""
    show = with_range if len(card.table.header) <= _MOST_COLUMNS_WITH_RANGES else str
    lines = [list(card.table.header), *([show(f) for f in row] for row in card.table.rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return [card.title] + [
        "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in lines
    ]


def stat_text(stat: Stat) -> str:
    return f"{stat.label}: {with_range(stat.figure)}" + (f". {stat.note}" if stat.note else "")


def bar_html(shares: Sequence[float]) -> str:
    """Each share of the width takes the next colour."""
    parts = "".join(
        f'<rect x="{start:.2%}" width="{width:.2%}" height="100%"/>'
        for start, width in zip(accumulate(shares, initial=0.0), shares, strict=False)
    )
    return f'<svg{_classes(bar=True, stacked=len(shares) > 1)} aria-hidden="true">{parts}</svg>'


def with_range(figure: Figure) -> str:
    return f"{figure} ({figure.range})" if figure.range else str(figure)


def _table_html(table: Table, title: str) -> str:
    heads = (
        f'<th scope="col"{_classes(number=of_numbers)}>{escape(name)}</th>' if name else "<td></td>"
        for name, of_numbers in table.columns
    )
    rows: Iterable[str] = (
        f"<tr{_classes(total=at in table.totals)}>{_cell(first, 'th')}"
        f"{''.join(_cell(figure, 'td') for figure in others)}</tr>"
        for at, (first, *others) in enumerate(table.rows)
    )
    return (
        f'<div class="scroll" tabindex="0" role="group" aria-label="{escape(title)}"><table>'
        f"<thead><tr>{''.join(heads)}</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def _cell(figure: Figure, tag: str) -> str:
    html = escape(str(figure))
    if figure.badge:
        html = f'<span class="badge {escape(figure.badge)}">{html}</span>'
    if figure.link and figure.value is not None:
        html = f'<a href="{escape(figure.link)}">{html}</a>'
    if ends := figure.range:
        html += f"<small>{escape(ends)}</small>"
    if figure.bar:
        html = f'<div class="barred">{bar_html(figure.bar)}<span>{html}</span></div>'
    classes = _classes(number=figure.is_number, loss=figure.is_loss, none=figure.value is None)
    return f"<{tag}{classes}>{html}</{tag}>"


def _classes(**wanted: bool) -> str:
    names = " ".join(name for name, is_wanted in wanted.items() if is_wanted)
    return f' class="{names}"' if names else ""
