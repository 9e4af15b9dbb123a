"""How sure the machine was of a whole document."""

from scoring.records import Record


def lowest_confidence(record: Record) -> float | None:
    """The least confidence of any value, empty field or set of rows.

    None if the record gives no confidence at all, or holds a value that has none.
    """
    cells = (cell for rows in record.tables.values() for row in rows for cell in row.cells.values())
    confidences = list(record.empty_confidence.values())
    for value in filter(None, (*record.fields.values(), *cells)):
        if value.confidence is None:
            return None
        confidences.append(value.confidence)
    return min(confidences, default=None)
