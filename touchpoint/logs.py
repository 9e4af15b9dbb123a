"""Log lines that hold no field values or secrets."""

import logging
import traceback
from typing import Any

from documents.errors import is_outage


def describe(error: BaseException) -> str:
    """An error's message can quote a document, so only an outage's is shown."""
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    harmless = is_outage(error) or isinstance(error, ImportError)
    return f"{name}: {error}" if harmless else name


class DiscreetFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s %(message)s")

    def formatException(self, exc_info: Any) -> str:
        lines, error, seen = [], exc_info[1], set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            lines.append("".join(traceback.format_tb(error.__traceback__)) + describe(error))
            error = error.__cause__ or error.__context__
        return "\nwhich led to\n".join(reversed(lines))
