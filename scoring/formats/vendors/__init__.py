"""Saved responses of other extractors, read as predictions."""

from typing import Any

import msgspec

from scoring.formats.vendors import azure, google, textract
from scoring.formats.vendors.responses import Response, folded
from scoring.records import RecordError

_VENDORS = (textract, azure, google)


def read_response(data: Any) -> Response | None:
    """None if the data is no vendor's response. A list is the parts of one long response."""
    if isinstance(data, list):
        parts = []
        for item in data:
            part = read_response(item) if isinstance(item, dict) and "file" not in item else None
            if part is None:
                return None
            parts.append(part)
        if not all(part.is_part or part.failure for part in parts[:-1]):
            raise RecordError(
                "The list holds several responses and nothing names their documents. Save each "
                'as a file named after its document, or as {"file": ..., "response": ...}.'
            )
        for part in parts[1:]:
            parts[0].extend(part)
        return parts[0] if parts else None
    if not isinstance(data, dict):
        return None
    top = folded(data)
    for vendor in _VENDORS:
        if vendor.recognises(top):
            try:
                return vendor.read(top)
            except (msgspec.ValidationError, RecursionError) as error:
                message = (
                    f"This {vendor.TITLE} response is not as its maker describes it ({error})."
                )
                raise RecordError(message) from error
    return None
