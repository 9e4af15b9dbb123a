"""TokenLine items: reading tables, and learning from the ones that people confirmed."""

from extraction.engine.table_layout import TableLayout
from extraction.engine.tables.extraction import ExtractedTable, extract_table
from extraction.engine.tables.learning.proposals import propose_rows
from extraction.engine.tables.learning.teaching import learn_layout
from extraction.engine.tables.learning.training import TableExample, train_tables
from extraction.engine.tables.model import TableModel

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
