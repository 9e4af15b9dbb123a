from functools import partial
from typing import Any
from urllib.parse import urlencode

from django import template
from django.utils.safestring import SafeString, mark_safe

from scoring.measures.blocks import Block
from scoring.presentation import cards
from scoring.presentation.parts import Stat, count, share
from scoring.presentation.rendering import card_html, stat_html
from scoring.printers import display
from scoring.records import Box
from scoring.schema import Schema

register = template.Library()

_MARGIN = 0.003
_COUNTED_AS = {"correct": "tp", "wrong": "fp", "spurious": "fp", "missed": "fn"}


@register.simple_tag
def test_figures(figures: Block, schema: Schema | None, files: str) -> SafeString:
    """A version's figures, as reports show them. `files` is the address of its test files."""
    if schema:
        whole, expected = figures["wholly_correct"], figures["expected_efficiency"] or {}
        stats = [
            Stat("F1", share(figures, files, "f1"), "High only if precision and recall both are"),
            Stat("Precision", share(figures, files, "precision"), "Of the values extracted"),
            Stat("Recall", share(figures, files, "recall"), "Of the true values"),
            Stat(
                "Expected efficiency",
                share(expected, files),
                f"{expected.get('touches_per_document', 0):.2f} touches a document, and "
                f"{whole['count']:,} of {whole['documents']:,} test files need none",
            ),
        ]
        lines = (
            (title_in(row["path"], schema), row, partial(_field_link, files, row["path"]))
            for row in figures["fields"]
        )
        note = "Against the test files' confirmed values, by the standard convention."
        shown = [cards.fields_card("By field", lines, figures["averages"], note)]
    else:
        usual = figures["baseline"]
        stats = [
            Stat("Accuracy", share(figures, files, "accuracy")),
            Stat(
                "Baseline", share(usual, name="accuracy"), f"By always answering {usual['label']}"
            ),
            Stat("Macro F1", share(figures["averages"]["macro"], name="f1"), "Types count alike"),
            Stat("Test files", count(figures["documents"], files)),
        ]
        shown = [cards.classification_card(figures, partial(_type_link, files))]
    shown += cards.confidence_cards(figures["confidence"], "values" if schema else "types")
    return mark_safe(
        f'<section class="figures">{"".join(map(stat_html, stats))}</section>'
        f'<div class="cards">{"".join(map(card_html, shown))}</div>'
    )


def _field_link(files: str, path: str, outcome: str) -> str:
    return f"{files}?{urlencode({'count': _COUNTED_AS.get(outcome, 'tp'), 'field': path})}"


def _type_link(files: str, **narrowing: Any) -> str:
    query = {"actual": narrowing.pop("type"), **narrowing}
    return f"{files}?{urlencode(query)}"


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
