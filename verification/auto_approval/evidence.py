"""What checked documents show about one extractor's confidence on one type."""

import time
from collections import Counter
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from django.utils import timezone

from documents.models import BUILT_IN, Definition, Document, Mode, Stage, ValueSet
from documents.values import RevisionSource
from lists.senders import sender_of, store_sender
from scoring.measures.auto_approval import (
    CheckedDocument,
    SenderRecords,
    Target,
    ThresholdChoice,
    confidences_by_path,
    counts_by_path,
    weigh,
)
from scoring.records import E_INVOICE, filled_values, load_fields
from verification.models import Evidence

MOST_DOCUMENTS = 10_000
# An assessment is reused for this many times as long as it took, so weighing stays a small cost.
REUSE_FACTOR = 20
_APPROVALS = (RevisionSource.REVIEW, RevisionSource.AUTO)


@dataclass(frozen=True)
class Predictor:
    """Where machine values came from. One source's evidence says nothing about another."""

    definition: Definition
    source: str
    model_version: int | None


@dataclass(frozen=True)
class Assessment:
    """`unproven` are the paths that most of the evidence was not checked on."""

    choice: ThresholdChoice
    senders: SenderRecords
    independent: int
    reviews: int
    unproven: frozenset[str]
    values_per_document: float | None


def is_e_invoice(machine: ValueSet) -> bool:
    """Whether the file held these values as data. Supplied predictions could claim anything."""
    sources = {value.source for _, value in filled_values(machine.record)}
    return machine.source == BUILT_IN and E_INVOICE in sources


def record_evidence(document: Document) -> None:
    """Call in the transaction that gives a document truth, or values that a person approved."""
    machine, final, truth = document.machine, document.final, document.truth
    if machine is None or document.batch.mode == Mode.TEACH:
        return
    approval = final
    if final and final.source not in _APPROVALS:
        finals = document.value_sets.filter(stage=Stage.FINAL, source__in=_APPROVALS)
        approval = finals.latest("revision")
    was_auto_approved = approval is not None and approval.source == RevisionSource.AUTO
    checked_by = truth or final
    if checked_by is None or checked_by.source == RevisionSource.AUTO:
        return
    schema, scope = checked_by.schema, checked_by.scope

    def counts(published: ValueSet) -> dict[str, tuple[int, int]]:
        paths = None if scope is None else frozenset(scope)
        return counts_by_path(
            schema, load_fields(published.fields, schema), checked_by.record, paths
        )

    sender = sender_of(machine.schema, machine.record)
    store_sender(sender)
    by_a_person = Evidence.Basis.CORRECTION if was_auto_approved else Evidence.Basis.REVIEW
    columns: dict[str, Any] = {
        "definition_id": machine.definition_id,
        "source": machine.source,
        "model_version": machine.model_version,
        # A test set's senders have sent nothing, and so earn no record.
        "sender": sender if sender.is_named and document.batch.is_real_work else None,
        "basis": truth.source if truth else by_a_person,
        "was_auto_approved": was_auto_approved,
        "tests_the_extractor": not (document.seen_in_training or is_e_invoice(machine)),
        "confidences": confidences_by_path(machine.record),
        "counts": counts(machine),
        "reviewer_counts": counts(approval)
        if truth and approval and not was_auto_approved
        else None,
        "scope": scope,
        "checked_at": timezone.now(),
    }
    Evidence.objects.bulk_create(
        [Evidence(document=document, **columns)],
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=columns,
    )


_recent: dict[int, tuple[object, float, Assessment]] = {}


def recent_assessment(predictor: Predictor, target: Target, turned_on_at: object) -> Assessment:
    question, type_id = (predictor, target, turned_on_at), predictor.definition.document_type_id
    asked, until, assessment = _recent.get(type_id, (None, 0, None))
    if assessment is None or asked != question or time.monotonic() > until:
        import scipy.special  # noqa: F401  Its loading time is no part of the cost.

        started = time.monotonic()
        assessment = assess(predictor, target)
        until = started + REUSE_FACTOR * (time.monotonic() - started)
        _recent[type_id] = question, until, assessment
    return assessment


def assess(predictor: Predictor, target: Target) -> Assessment:
    paths = [path for path in predictor.definition.schema.paths if target.covers(path)]
    evidence: list[CheckedDocument] = []
    checked_on: Counter[str] = Counter()
    for row in reversed(_latest_runs(predictor, target)):
        if row.basis == Evidence.Basis.CORRECTION:
            # With no values it enters no rate, and with an error it ends its sender's record.
            evidence.append(CheckedDocument(0, 1, sender=row.sender))
        elif (confidence := target.lowest(row.confidences)) is not None:
            by_review = row.basis == Evidence.Basis.REVIEW
            missed = None if row.reviewer_counts is None else target.add_up(row.reviewer_counts)[1]
            values, errors = target.add_up(row.counts)
            evidence.append(
                CheckedDocument(
                    values, errors, confidence, by_review, row.sender, row.model_version, missed
                )
            )
            if not by_review:
                checked_on.update(paths if row.scope is None else row.scope)
    counted = [each for each in evidence if each.values]
    reviews = sum(each.by_review for each in counted)
    independent = len(counted) - reviews
    return Assessment(
        *weigh(evidence, target.share, predictor.model_version),
        independent,
        reviews,
        frozenset(path for path in paths if checked_on[path] < independent / 2),
        fmean(each.values for each in counted) if counted else None,
    )


def _latest_runs(predictor: Predictor, target: Target) -> list[Any]:
    """Newest first, from this model version and those before it, under the same fields."""

    def covered(definition: Definition) -> set[str]:
        return set(filter(target.covers, definition.schema.paths))

    versions = Definition.objects.filter(document_type=predictor.definition.document_type_id)
    alike = [each.pk for each in versions if covered(each) == covered(predictor.definition)]
    # After a rollback, the versions that were taken back vouch for nothing.
    rows = (
        Evidence.objects.filter(
            definition__in=alike, source=predictor.source, tests_the_extractor=True
        )
        .exclude(model_version__gt=predictor.model_version or 0)
        .order_by("-pk")
        .values_list(
            *("pk", "document__sha256", "document__first_page", "model_version", "sender"),
            *("basis", "confidences", "counts", "reviewer_counts", "scope"),
            named=True,
        )
    )
    # A file that was run several times is one piece of evidence.
    latest: dict[object, Any] = {}
    for row in rows[:MOST_DOCUMENTS]:
        latest.setdefault((row.document__sha256 or row.pk, row.document__first_page), row)
    return list(latest.values())
