"""What the parts of one report share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from typing import Any

from documents.models import State
from metrics.analysis.audits import AuditLog, load_audits
from metrics.analysis.names import Names
from metrics.analysis.selection import Selection, latest_runs, load
from metrics.assumptions import assumptions_for
from metrics.filters import Filters, start_of


class Study:
    """`documents` are those that the report counts. `query` may hold assumptions and options."""

    def __init__(
        self,
        filters: Filters,
        query: Mapping[str, Any],
        columns: Sequence[str] = (),
        *,
        with_history: bool = False,
    ) -> None:
        self.filters, self.query = filters, query
        self.assumptions = assumptions_for(query)
        self.names = Names(filters.user)
        loaded = replace(filters, first_day=None, last_day=None) if with_history else filters
        columns = [column.format(evaluation=filters.evaluation) for column in columns]
        # With the documents of other days too, if asked: they can still be in a day's backlog.
        self.history = load(loaded.outcomes(), list(dict.fromkeys(columns)))
        self.every_run = self._in_period(self.history) if with_history else self.history
        self.documents = latest_runs(self.every_run)

    @cached_property
    def audits(self) -> AuditLog:
        return load_audits()

    def heading(self) -> dict[str, Any]:
        return {
            "convention": str(self.filters.convention),
            "evaluation": str(self.filters.evaluation),
            "filters": self.filters.as_query(),
            "waiting": int(self.documents.in_state(State.REVIEW).sum()),
            "simulated": bool(self.documents["simulated"].any()),
        }

    def _in_period(self, documents: Selection) -> Selection:
        if first := self.filters.first_day:
            documents = documents.where(documents["at"] >= start_of(first).timestamp())
        if last := self.filters.last_day:
            end = start_of(last + timedelta(days=1))
            documents = documents.where(documents["at"] < end.timestamp())
        return documents
