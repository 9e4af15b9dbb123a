"""What the parts of one report share: its documents, their figures, and names for their ids."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef

from accounts.models import User
from documents.models import Definition, DocumentType, State
from documents.visibility import visible_types
from metrics.analysis import groups
from metrics.analysis.selection import OutcomeSelection, Reader
from metrics.assumptions import assumptions_for
from metrics.filters import Filters
from metrics.models import ERASED_UNREVIEWED, WITHDRAWN, ValueOutcome
from scoring.measures.blocks import Accuracy, Block, Share, share_block
from scoring.measures.document import FINAL, MACHINE
from scoring.measures.outcomes import Evaluation
from scoring.measures.summary import REVIEWERS, Figures
from scoring.schema import Field
from verification.models import Audit

OTHER_TYPE = "(another type)"
_DOCUMENT_STATES = dict.fromkeys((WITHDRAWN, ERASED_UNREVIEWED), State.REJECTED.value)


class ReportScope:
    """`query` may hold assumptions and a report's options. Names are those the user may see."""

    def __init__(
        self, filters: Filters, query: Mapping[str, Any], reader: Reader | None = None
    ) -> None:
        self.filters, self.query, self.reader = filters, query, reader or Reader()
        self.assumptions = assumptions_for(query)
        self.every_run = self.reader.read(filters)
        self.documents = _counted(self.every_run)

    def regrouped(self, *, by_day: bool = False, by_reviewer: bool = False) -> OutcomeSelection:
        """The documents again, in parts that keep days or reviewers apart."""
        return _counted(self.reader.read(self.filters, by_day=by_day, by_reviewer=by_reviewer))

    @cached_property
    def types(self) -> dict[int, DocumentType]:
        return {each.pk: each for each in visible_types(self.filters.user)}

    @cached_property
    def people(self) -> dict[int, str]:
        return dict(User.objects.values_list("pk", "username"))

    @cached_property
    def fields_by_type(self) -> dict[int, dict[str, Field]]:
        """In the order and with the labels of each type's newest version, then any it dropped."""
        found: dict[int, dict[str, Field]] = {}
        used = Definition.objects.filter(document_type__in=self.every_run.by_type())
        for definition in used.order_by("document_type__name", "-version"):
            own = found.setdefault(definition.document_type_id, {})
            own |= {p: field for p, field in definition.schema.paths.items() if p not in own}
        return found

    def type_name(self, pk: int | None) -> str:
        return self.types[pk].name if pk in self.types else OTHER_TYPE

    def field_title(self, type_id: int, path: str) -> str:
        fields, table = self.fields_by_type[type_id], path.partition(".")[0]
        if path not in fields:
            return path
        return (
            fields[path].title if table == path else f"{fields[table].title}: {fields[path].title}"
        )

    def figures(self, documents: OutcomeSelection, type_id: int | None = None) -> Figures:
        fields = self.fields_by_type[type_id] if type_id else self._all_fields
        counting = (self.filters.convention, self.filters.evaluation)
        return Figures(documents, documents.truth, *counting, fields, self._type_names)

    def accuracy(self, documents: OutcomeSelection, stage: str = MACHINE) -> Accuracy | None:
        return with_basis(self.figures(documents).accuracy(stage), documents)

    def largest_error(self, path: str, type_id: int | None = None) -> float:
        scored = self.filters.outcomes().filter(groups.scored.q)
        scored = scored.filter(document_type=type_id) if type_id else scored
        errors = ValueOutcome.objects.filter(path=path, gap__isnull=False).order_by("-gap")
        within = errors.filter(Exists(scored.filter(pk=OuterRef("outcome"))))
        return within.values_list("gap", flat=True).first() or 0.0

    def heading(self) -> Block:
        return {
            "convention": self.filters.convention,
            "evaluation": self.filters.evaluation,
            "filters": self.filters.as_query(),
            "waiting": len(self.documents[groups.waiting]),
            "simulated": any(part.simulated for part in self.documents.parts),
        }

    def headline(self) -> Block:
        """The blocks that `evaluate` gives too, the two rates, and what is reported apart."""
        documents = self.documents
        scored, checked = documents[groups.scored], documents[groups.checked]
        approved, pair = documents[groups.approved], self.figures(checked).paired()
        final = self.accuracy(checked, FINAL)
        return {
            "machine": self.accuracy(scored),
            "machine_plus_human": final,
            "paired": pair
            and {**pair, "machine": self.accuracy(checked), "machine_plus_human": final},
            "efficiency": self.figures(documents[groups.reviewed]).efficiency(),
            "expected_efficiency": with_basis(self.figures(scored).expected_efficiency(), scored),
            "straight_through": straight_through(documents),
            "untouched": share_block(approved.amounts("untouched").documents, len(approved)),
            "auto_approved": self._apart(groups.auto_approved, groups.auto_checked),
            "e_invoices": self._apart(groups.e_invoices, groups.e_invoices_scored),
        }

    def caveats(self) -> Block:
        """What the figures leave out, and how many documents are in each state."""
        documents, by_position = self.documents, self.filters.evaluation == Evaluation.POSITION
        states = documents.split(lambda part: _DOCUMENT_STATES.get(part.state, part.state))
        return {
            "states": {state: len(states[state]) for state in sorted(states)},
            "seen_in_training": len(documents[groups.seen]),
            "earlier_runs": len(self.every_run.where(lambda part: not part.latest)),
            "unsettled_audits": self.unsettled_audits(),
            "left_out": self.figures(documents[groups.scored]).without_box() if by_position else 0,
        }

    def unsettled_audits(self) -> int:
        """Those that a manager can still settle."""
        waiting = Audit.objects.filter(settled_at=None, is_open=False, document__erased_at=None)
        return self.filters.outcomes().filter(pk__in=waiting.values("pk")).count()

    def _apart(self, group: groups.Group, with_truth: groups.Group) -> Block | None:
        if not (documents := self.documents[group]):
            return None
        checked = documents[with_truth]
        return {
            "documents": len(documents),
            "checked": len(checked),
            "machine": self.accuracy(checked),
            "expected_efficiency": with_basis(self.figures(checked).expected_efficiency(), checked),
        }

    @cached_property
    def _all_fields(self) -> dict[str, Field]:
        return {path: field for own in self.fields_by_type.values() for path, field in own.items()}

    @cached_property
    def _type_names(self) -> dict[int, str]:
        return {pk: each.name for pk, each in self.types.items()}


def with_basis(block: Any, documents: OutcomeSelection) -> Any:
    """Says how many of a block's documents have each kind of truth."""
    counts = documents.truth_counts()
    return block and block | {
        "documents_by_truth": counts,
        "agreement_with_reviewers": REVIEWERS in counts,
    }


def straight_through(documents: OutcomeSelection) -> Share | None:
    return share_block(len(documents[groups.straight]), len(documents[groups.finished]))


def _counted(every_run: OutcomeSelection) -> OutcomeSelection:
    return every_run.where(lambda part: part.latest or part.latest_review)
