"""What checked documents show about one extractor's confidence on one type."""

import time
from collections import Counter
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from documents.models import Definition, State, Truth
from metrics.models import Outcome
from metrics.outcomes import catch_up

if TYPE_CHECKING:
    from scoring.measures.auto_approval import Checked, Choice

MOST_DOCUMENTS = 10_000
# A standing is reused for this many times as long as it took, so weighing stays a small cost.
REUSE_FACTOR = 20


@dataclass(frozen=True)
class Extractor:
    """Where machine values came from. One's evidence says nothing about another."""

    definition: Definition
    source: str
    model_version: int | None


@dataclass(frozen=True)
class Standing:
    """`unproven` are the paths that most of the evidence was not checked on."""

    choice: "Choice"
    independent: int
    reviews: int
    unproven: frozenset[str]
    values_per_document: float | None


_recent: dict[int, tuple[object, float, Standing]] = {}


def recent_standing(extractor: Extractor, target: float, turned_on_at: object) -> Standing:
    question, type_id = (extractor, target, turned_on_at), extractor.definition.document_type_id
    asked, until, standing = _recent.get(type_id, (None, 0, None))
    if standing is None or asked != question or time.monotonic() > until:
        import scoring.measures.auto_approval  # noqa: F401  Its loading time is no part of the cost.

        started = time.monotonic()
        standing = standing_of(extractor, target)
        _recent[type_id] = question, started + REUSE_FACTOR * (time.monotonic() - started), standing
    return standing


def standing_of(extractor: Extractor, target: float) -> Standing:
    from scoring.measures.auto_approval import Checked, choose_threshold

    paths = extractor.definition.schema.paths.keys()
    versions = Definition.objects.filter(document_type=extractor.definition.document_type_id)
    alike = [version.pk for version in versions if version.schema.paths.keys() == paths]
    catch_up()
    outcomes = (
        Outcome.objects.filter(
            document__machine__definition__in=alike,
            source=extractor.source,
            model_version=extractor.model_version,
            lowest_confidence__isnull=False,
            document__seen_in_training=False,
        )
        .exclude(truth=Truth.NONE)
        .exclude(state=State.FAILED)
    )
    columns = ("document__sha256", "document__first_page", "document__truth__scope", "truth")
    rows = outcomes.order_by("-pk").values_list(*columns, "values", "errors", "lowest_confidence")
    evidence: dict[tuple[str, int], Checked] = {}
    checked_on: Counter[str] = Counter()
    for sha256, first_page, scope, truth, values, errors, confidence in rows[:MOST_DOCUMENTS]:
        # A file that was run several times is one piece of evidence: its latest run.
        if (sha256, first_page) not in evidence and confidence is not None:
            evidence[sha256, first_page] = Checked(
                values, errors, confidence, truth == Truth.REVIEW
            )
            if truth != Truth.REVIEW:
                checked_on.update(paths if scope is None else scope)
    reviews = sum(document.by_review for document in evidence.values())
    independent = len(evidence) - reviews
    let_through = audited(extractor.definition.document_type_id, State.APPROVED)
    return Standing(
        choose_threshold(list(evidence.values()), let_through, target),
        independent,
        reviews,
        frozenset(path for path in paths if checked_on[path] < independent / 2),
        fmean(document.values for document in evidence.values()) if evidence else None,
    )


def audited(document_type_id: int, state: State, **conditions: object) -> list["Checked"]:
    """The errors that settled audits found in what was delivered in one way, latest first."""
    from scoring.measures.auto_approval import Checked

    catch_up()
    outcomes = Outcome.objects.filter(
        document__audit__settled_at__isnull=False,
        filed_as=document_type_id,
        truth=Truth.AUDIT,
        state=state,
        **conditions,
    )
    rows = outcomes.order_by("-document__audit__settled_at").values_list(
        "values", "delivered_errors"
    )
    return [
        Checked(max(values, errors), errors)
        for values, errors in rows[:MOST_DOCUMENTS]
        if errors is not None
    ]
