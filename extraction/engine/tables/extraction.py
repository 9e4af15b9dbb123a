"""From pages to a table's rows, each cell with its place and its confidence."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from extraction.engine.table_layout import Meaning, TableLayout
from extraction.engine.tables.arithmetic import multiplies
from extraction.engine.tables.candidates import FoundCell, FoundRow, TableCandidate
from extraction.engine.tables.completion import (
    Spellings,
    count_in_name,
    drop_markers,
    fill_gaps,
    tidy_name,
)
from extraction.engine.tables.learning.coding import code_rows
from extraction.engine.tables.model import Features, TableModel, base_weights, chance
from extraction.engine.tables.ranking import RankedTable, ranked_candidates
from extraction.engine.tables.taxes import read_taxes
from extraction.engine.tables.tokens import read_lines
from extraction.engine.tables.vocabulary import FIGURES, column_meanings, is_priced
from reading.pages import Page
from scoring.records import Row, Value
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import NUMERIC

_RIVALS = 3
# The columns that generated invoices have, and so those whose confidence they can teach.
_PRICED = (FieldRole.DESCRIPTION, FieldRole.QUANTITY, FieldRole.UNIT_PRICE, FieldRole.LINE_AMOUNT)


@dataclass(frozen=True)
class ExtractedTable:
    """`confidence` is the chance that no row is missing and none is one too many.

    The features are what each confidence came from.
    """

    rows: list[Row]
    confidence: float
    features: Features = field(default_factory=dict)
    cell_features: Sequence[dict[str, Features]] = ()


def extract_table(
    table: Field,
    pages: Sequence[Page],
    locale: str,
    layouts: Sequence[TableLayout] = (),
    totals: Collection[Decimal] = (),
    model: TableModel | None = None,
    *,
    senders_own: Sequence[TableLayout] = (),
) -> ExtractedTable:
    """`totals` are amounts that the rows may add up to.

    `layouts` are those of confirmed documents that look like this one, the most similar first.
    `senders_own` are those of its sender's confirmed documents, the newest first.
    """
    if table.role is FieldRole.TAX_LINES:
        return ExtractedTable(*read_taxes(table, read_lines(pages, locale), totals, senders_own))
    model = model or TableModel()
    ranked = ranked_candidates(table, pages, locale, layouts, totals, model)
    found = finish(table, ranked, layouts, model)
    code_rows(table, found.rows, [layout.codes for layout in senders_own])
    return found


def finish(
    table: Field, ranked: Sequence[RankedTable], layouts: Sequence[TableLayout], model: TableModel
) -> ExtractedTable:
    """The best candidate as rows. The next best lend alternatives."""
    rows_weights = model.rows_weights or base_weights().rows
    is_own = not is_priced(table)
    if not ranked or (is_own and ranked[0].merit < _least_merit(ranked[0].candidate)):
        emptied = sum(bool(layout.no_rows_under) for layout in layouts[:2])
        features = {"bias": 1.0, "no rows": 1.0, "no rows before": emptied**0.5}
        return ExtractedTable([], chance(features, rows_weights), features)
    _, features, best = ranked[0]
    is_own = is_own and best.method != "memory"
    fill_gaps(table, best, model)
    if best.method != "memory":
        for column in (column for column in table.columns if column.type is FieldType.TEXT):
            drop_markers([row.cells[column.name] for row in best.rows if column.name in row.cells])
    spellings = {
        column.name: Spellings(t for layout in layouts for t in layout.texts.get(column.name, ()))
        for column in table.columns
    }
    # One name may end in a number. Where all do, it is a column.
    counted = sum(count_in_name(table, row) is not None for row in best.rows)
    rivals = [{row.line: row for row in other.candidate.rows} for other in ranked[1 : _RIVALS + 1]]
    priced = any(Meaning.AMOUNT in row.figures for row in best.rows)
    cell_weights = model.cell_weights or base_weights().cells
    rows, cell_features = [], []
    for row in best.rows:
        values, described = {}, {}
        holds_count = count_in_name(table, row) is not None
        for column in table.columns:
            if (cell := row.cells.get(column.name)) is None:
                continue
            if column.role is FieldRole.DESCRIPTION:
                tidy_name(cell)
            spellings[column.name].mend(cell)
            others = (each[row.line].cells.get(column.name) for each in rivals if row.line in each)
            rival = next(filter(None, others), None)
            is_text = column.type not in NUMERIC
            described[column.name] = _cell_features(table, column, row, features) | {
                best.method: 1,
                "confirmed before": spellings[column.name].knows(cell.value),
                "readings differ": rival is not None and rival.text != cell.text,
                "readings agree": rival is not None and rival.text == cell.text,
                "count in name": (is_text and holds_count) * counted / max(len(best.rows), 2),
                "no amount": priced and Meaning.AMOUNT not in row.figures,
                "own table": is_own or (column.role not in _PRICED and best.method != "memory"),
                "own headings": is_own * features.get("own headings", 0),
                "own heading": is_own * min(best.fits.get(column.name, 0), 4) / 4,
            }
            values[column.name] = _value(cell, chance(described[column.name], cell_weights), rival)
        rows.append(Row(values))
        cell_features.append(described)
    features = features | {"bias": 1, "own table": is_own}
    return ExtractedTable(rows, chance(features, rows_weights), features, cell_features)


def _least_merit(candidate: TableCandidate) -> float:
    """A user's own table is only taken where something speaks for it. Any grid has some merit."""
    return 7.5 if candidate.method in ("header", "alignment") else 5.0


def _cell_features(table: Field, column: Field, row: FoundRow, of_table: Features) -> Features:
    cell, product = row.cells[column.name], multiplies(row)
    meaning = next((m for m, own in column_meanings(table).items() if own is column), None)
    is_text = column.type not in NUMERIC
    doubt = (1 - min((token.confidence for token in cell.tokens), default=1)) ** 0.5
    return {
        "bias": 1,
        "text": is_text,
        "doubt in OCR": doubt,
        "doubt in OCR of text": is_text * doubt,
        "multiplies": product is True,
        "figure multiplies": meaning in FIGURES and product is True,
        "figure does not multiply": meaning in FIGURES and product is False,
        "figure fits nothing": meaning in FIGURES and product is False and not of_table["adds up"],
        "nothing to check by": not (product or of_table["adds up"]),
        "adds up": of_table["adds up"],
        "amount adds up": of_table["adds up"] and meaning is Meaning.AMOUNT,
        "wrapped": is_text and row.wrapped,
        "named with a number": meaning is Meaning.DESCRIPTION and cell.value[0].isdigit(),
        "not read": not cell.tokens,
    }


def _value(cell: FoundCell, confidence: float, rival: FoundCell | None) -> Value:
    value = cell.as_value(confidence)
    others = [FoundCell(cell.text, cell.tokens)] if cell.source and cell.tokens else []
    others += [rival] if rival and rival.value != cell.value else []
    value.alternatives = tuple(other.as_value(None) for other in others)
    return value
