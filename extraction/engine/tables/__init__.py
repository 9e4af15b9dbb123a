"""Line items: reading tables, and learning from the ones that people confirmed."""

from extraction.engine.tables.extraction import ExtractedTable, extract_table
from extraction.engine.tables.layouts import TableLayout
from extraction.engine.tables.model import TableModel
from extraction.engine.tables.proposals import propose_rows
from extraction.engine.tables.teaching import learn_layout
from extraction.engine.tables.training import TableExample, train_tables

__all__ = [
    "ExtractedTable",
    "TableExample",
    "TableLayout",
    "TableModel",
    "extract_table",
    "learn_layout",
    "propose_rows",
    "train_tables",
]
