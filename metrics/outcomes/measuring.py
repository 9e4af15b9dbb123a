"""Working out documents' outcomes from their values."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from django.utils.crypto import salted_hmac

from documents.models import BUILT_IN, Definition, Document, Stage, State, Truth, ValueSet
from documents.values import RevisionSource
from extraction.models import ModelVersion
from metrics.models import ERASED_UNREVIEWED, WITHDRAWN, AuditResult, Outcome
from metrics.outcomes.rows import WAITING, StoredOutcome
from metrics.outcomes.sides import ComparedSets, choose_sides
from scoring.comparison import compare_records, strict_points
from scoring.measures.confidence import lowest_confidence
from scoring.measures.document import FINAL, MACHINE, DocumentOutcome, is_e_invoice
from scoring.measures.outcomes import Evaluation
from scoring.measures.touches import count_touches
from verification.models import Audit, TouchPoint

RESTING = (
    *WAITING,
    State.APPROVED,
    State.AUTO_APPROVED,
    State.EXTRACTED,
    State.TAUGHT,
    State.REJECTED,
    State.FAILED,
    State.DUPLICATE,
    State.SPLIT,
)


def measure_documents(ids: Collection[int]) -> dict[int, StoredOutcome | None]:
    """None for a document that the machine is still working on. Erased ones are left out."""
    documents = list(Document.objects.filter(pk__in=ids, erased_at=None).select_related("batch"))
    value_sets = value_sets_of([each.pk for each in documents if each.state in RESTING])
    finished = [each.pk for each in documents if each.final_id]
    logs = defaultdict(list)
    for edit in TouchPoint.objects.filter(document__in=finished).order_by("pk"):
        logs[edit.document_id].append(edit)
    audits = Audit.objects.filter(is_open=False, auditor__isnull=False).in_bulk(finished)
    found = {
        each.pk: measure(each, value_sets[each.pk], logs[each.pk], audits.get(each.pk))
        if each.state in RESTING
        else None
        for each in documents
    }
    _link_runs([(each, own.outcome) for each in documents if (own := found[each.pk])])
    return found


def value_sets_of(ids: Collection[int]) -> dict[int, list[ValueSet]]:
    """Each document's, oldest first and with their definitions."""
    found = list(ValueSet.objects.filter(document__in=ids).order_by("pk"))
    definitions = Definition.objects.in_bulk({values.definition_id for values in found})
    value_sets: dict[int, list[ValueSet]] = {pk: [] for pk in ids}
    for values in found:
        values.definition = definitions[values.definition_id]
        value_sets[values.document_id].append(values)
    return value_sets


def measure(
    document: Document,
    value_sets: Sequence[ValueSet],
    log: Sequence[TouchPoint],
    audit: Audit | None,
) -> StoredOutcome:
    sides = choose_sides(document, value_sets)
    row = _describe(document, value_sets, sides)
    scores = DocumentOutcome(row.document_type_id)
    machine = sides.machine.record if sides.machine else None
    edits: dict[str, tuple[int, int, float]] = {}
    if approval := sides.approval:
        scores.review(
            count_touches(machine, approval.record, approval.schema, cuts=document.cut_touches)
        )
        log = [edit for edit in log if edit.at <= approval.created_at]
        row.logged_edits = len(log)
        for path in {edit.field for edit in log} & approval.schema.paths.keys():
            times = [edit.seconds for edit in log if edit.field == path]
            timed = [seconds for seconds in times if seconds is not None]
            edits[path] = len(times), len(timed), sum(timed, 0.0)
    if sides.truth:
        _compare(scores, sides, sides.truth)
    if audit:
        row.audit = AuditResult.SETTLED if audit.disputed else AuditResult.AGREED
        row.audit = row.audit if audit.settled_at else AuditResult.UNSETTLED
        row.audit_rate, row.audit_seconds = audit.rate, audit.seconds
        row.auditor_id, row.auditor_errors = audit.auditor_id, audit.own_errors or 0
    return StoredOutcome.of(row, scores, edits)


def sender_key(layout: str) -> int:
    """Without the installation's secret key, a name cannot be tried against it."""
    digest = salted_hmac("metrics.sender", layout, algorithm="sha256").digest()
    # 53 bits, which a JSON reader keeps exactly.
    return int.from_bytes(digest[:8]) >> 11 or 1


def _describe(document: Document, value_sets: Sequence[ValueSet], sides: ComparedSets) -> Outcome:
    batch, machine = document.batch, sides.machine
    # A failed document publishes nothing, but still counts against the model that failed it.
    made = next((values for values in value_sets if values.pk == document.machine_id), None)
    expected_source = "predictions" if batch.has_predictions else batch.extractor or BUILT_IN
    finals = [values for values in value_sets if values.stage == Stage.FINAL]
    state: str = document.state
    if state == State.REJECTED and (finals or not document.reviewer_id):
        state = WITHDRAWN if finals else ERASED_UNREVIEWED
    corrections = sum(
        count_touches(before.record, after.record, after.schema).points.htp
        for before, after in pairwise(finals)
        if after.source == RevisionSource.CORRECTION
    )
    return Outcome(
        document_id=document.pk,
        batch_id=batch.pk,
        reviewer_id=document.reviewer_id,
        document_type_id=(sides.truth.definition if sides.truth else document).document_type_id,
        filed_as_id=document.document_type_id,
        model_version=made.model_version if made else None,
        source=made.source if made else expected_source,
        state=str(state),
        truth=str(sides.basis),
        real_work=batch.is_real_work,
        simulated=batch.is_simulated,
        seen_in_training=document.seen_in_training,
        e_invoice=bool(machine and is_e_invoice(machine.record)),
        automatic=state == State.AUTO_APPROVED or (state == WITHDRAWN and not document.reviewer_id),
        reviewed=sides.approval is not None,
        final_checked=sides.final_checked,
        arrived=document.created_at,
        at=document.finished_at or document.created_at,
        sender=sender_key(document.layout) if document.layout else None,
        classified=batch.document_type_id is None,
        predicted_type_id=machine.definition.document_type_id if machine else None,
        type_confidence=machine.type_confidence if machine else None,
        lowest_confidence=lowest_confidence(machine.record) if machine else None,
        corrections=int(corrections) + (state == WITHDRAWN),
        review_seconds=document.review_seconds,
        fee=document.fee,
    )


def _compare(scores: DocumentOutcome, sides: ComparedSets, truth: ValueSet) -> None:
    schema, scope = truth.schema, sides.scope
    stages = {MACHINE: sides.machine} | ({FINAL: sides.delivered} if sides.final_checked else {})
    for stage, values in stages.items():
        record = values.record if values else None
        for evaluation in Evaluation:
            compared = compare_records(truth.record, record, schema, evaluation, scope)
            scores.count(compared, stage, evaluation)
            if (stage, evaluation) == (MACHINE, Evaluation.VALUE):
                strict = strict_points(compared, truth.record, record, schema, scope)
                scores.explain(compared, record, schema, strict)


def _link_runs(measured: list[tuple[Document, Outcome]]) -> None:
    """The same file, name and true type in a later test is a later run, however it was sent."""
    tests = [(own, row) for own, row in measured if row.truth == Truth.GOLD and not row.real_work]
    if not tests:
        return
    stored = Outcome.objects.filter(
        first_run__isnull=False,
        document__sha256__in={document.sha256 for document, _ in tests},
        document__name__in={document.name for document, _ in tests},
    )
    columns = ("document__sha256", "document__first_page", "document__name", "document_type")
    first_runs = {row[:-1]: row[-1] for row in stored.values_list(*columns, "first_run")}
    pinned = {document.batch.pinned_version for document, _ in tests} - {None}
    published = dict(ModelVersion.objects.filter(pk__in=pinned).values_list("pk", "published_at"))
    for document, row in tests:
        file = (document.sha256, document.first_page, document.name, row.document_type_id)
        row.first_run = first_runs.setdefault(file, document.pk)
        if version := document.batch.pinned_version:
            since = published.get(version)
            row.trial = since is None or since > document.batch.created_at
