"""From pages to a table's rows, each cell with its place and its confidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.engine.tables.choosing import ranked_readings
from extraction.engine.tables.confidence import CELL_WEIGHTS, ROWS_WEIGHTS, Features, chance
from extraction.engine.tables.evidence import adds_up, multiplies
from extraction.engine.tables.gaps import count_in_name, fill_gaps
from extraction.engine.tables.items import Cell, Reading
from extraction.engine.tables.layouts import TableLayout
from extraction.engine.tables.model import TableModel
from extraction.engine.tables.spelling import Spellings
from extraction.engine.tables.vocabulary import FIGURES, Role, column_roles
from extraction.engine.text import union
from reading.pages import Page
from scoring.records import Row, Value
from scoring.schema import Field
from scoring.values import NUMERIC


@dataclass(frozen=True)
class ExtractedTable:
    """`confidence` is the chance that no row is missing and none is one too many.

    The features are what each confidence was worked out from, for training.
    """

    rows: list[Row]
    confidence: float
    features: Features
    cell_features: list[dict[str, Features]]


def extract_table(
    table: Field,
    pages: Sequence[Page],
    locale: str,
    layouts: Sequence[TableLayout] = (),
    totals: Sequence[Decimal] = (),
    model: TableModel | None = None,
) -> ExtractedTable:
    """`layouts` are those of similar confirmed documents, the most similar first.

    `totals` are amounts that the rows may add up to.
    """
    model = model or TableModel()
    readings = ranked_readings(table, pages, locale, layouts, totals, model)
    return finish(table, readings, layouts, totals, model)


def finish(
    table: Field,
    readings: Sequence[Reading],
    layouts: Sequence[TableLayout],
    totals: Sequence[Decimal],
    model: TableModel,
) -> ExtractedTable:
    """The best reading as rows. The next best lends alternatives."""
    rows_weights = model.rows_weights or ROWS_WEIGHTS
    if not readings:
        features = {"bias": 1.0, "no rows": 1.0}
        return ExtractedTable([], chance(features, rows_weights), features, [])
    reading = readings[0]
    summed = adds_up(reading, totals)
    spellings = {
        column.name: Spellings(
            text for layout in layouts for text in layout.texts.get(column.name, ())
        )
        for column in table.columns
    }
    fill_gaps(table, reading, model)
    counted = [count_in_name(table, item) is not None for item in reading.items]
    cell_weights = CELL_WEIGHTS | model.cell_weights
    rivals = {item.line: item for other in readings[1:3] for item in other.items}
    role_of = {column.name: role for role, column in column_roles(table).items()}
    priced = any(Role.AMOUNT in item.figures for item in reading.items)
    rows, cell_features = [], []
    for item, holds_count in zip(reading.items, counted, strict=True):
        product = multiplies(item)
        values, described = {}, {}
        for column in table.columns:
            if (cell := item.cells.get(column.name)) is None:
                continue
            spellings[column.name].mend(cell)
            rival = rivals[item.line].cells.get(column.name) if item.line in rivals else None
            rival = rival if rival and rival.text != cell.text else None
            is_text = column.type not in NUMERIC
            doubt = 1 - min((token.confidence for token in cell.tokens), default=1)
            is_figure = role_of.get(column.name) in FIGURES
            described[column.name] = {
                "bias": 1,
                "text": is_text,
                reading.method: 1,
                "doubt in OCR": doubt**0.5,
                "doubt in OCR of text": is_text * doubt**0.5,
                "multiplies": product is True,
                "figure multiplies": is_figure and product is True,
                "figure does not multiply": is_figure and product is False,
                "adds up": summed,
                "amount adds up": summed and role_of.get(column.name) is Role.AMOUNT,
                "wrapped": is_text and item.wrapped,
                "confirmed before": spellings[column.name].knows(cell.value),
                "not read": not cell.tokens,
                "readings differ": rival is not None,
                # One name may end in a number. Where all do, it is a column.
                "count in name": (is_text and holds_count) * sum(counted) / max(len(counted), 2),
                "no amount": priced and Role.AMOUNT not in item.figures,
            }
            confidence = chance(described[column.name], cell_weights)
            values[column.name] = _value(cell, confidence, rival)
        rows.append(Row(values))
        cell_features.append(described)
    features = {
        "bias": 1,
        reading.method: 1,
        "adds up": summed,
        "multiplies": sum(multiplies(item) is True for item in reading.items) / len(rows),
        "uneven rows": len({frozenset(item.cells) for item in reading.items}) > 1,
    }
    return ExtractedTable(rows, chance(features, rows_weights), features, cell_features)


def _value(cell: Cell, confidence: float | None, rival: Cell | None = None) -> Value:
    if not cell.tokens:
        return Value(cell.value, confidence=confidence, source=cell.source)
    page = cell.tokens[0].page
    box = union(token.box for token in cell.tokens if token.page == page)
    others = [Cell(cell.text, cell.tokens)] if cell.source else []
    others += [rival] if rival and rival.value != cell.value else []
    alternatives = tuple(_value(other, None) for other in others)
    return Value(cell.value, cell.text, confidence, page, box, cell.source, alternatives)
