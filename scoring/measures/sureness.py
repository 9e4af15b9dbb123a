"""How sure the machine was of a whole document."""

from scoring.records import Record, filled_values


def lowest_confidence(record: Record) -> float | None:
    """The least confidence of any value, empty field or set of rows.

    None if the record gives no confidence at all, or holds a value that has none.
    """
    confidences = list(record.empty_confidence.values())
    for _, value in filled_values(record):
        if value.confidence is None:
            return None
        confidences.append(value.confidence)
    return min(confidences, default=None)
