"""The report that `evaluate` and `replay` give too, from stored outcomes."""

from typing import Any

from metrics.figures import headline
from metrics.filters import Filters
from metrics.selection import latest_runs, load


def summary(filters: Filters) -> dict[str, Any]:
    documents = latest_runs(load(filters.outcomes()))
    return {"convention": filters.convention, **headline(documents, filters)}
