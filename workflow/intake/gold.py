"""Giving documents their gold and predictions. Gold is truth, and changes no batch's purpose."""

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import Max, OuterRef, Subquery

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Conflict
from documents.jobs import schedule, schedule_documents
from documents.leases import Lease
from documents.locks import lock_families, lock_family, take_turns
from documents.models import (
    Batch,
    ChangedDocument,
    Document,
    Mode,
    Stage,
    State,
    SuppliedRecord,
    Truth,
    ValueSet,
)
from documents.originals import Upload
from documents.values import store_machine
from documents.visibility import visible_documents, visible_types
from scoring.records import load_fields
from verification.auto_approval.evidence import record_evidence
from workflow.intake import supplied

WRITTEN_AT_ONCE = 400
WEIGHED_IN_A_TURN = 100
# SQLite's waiting writers try again every 25 ms at first, so each one finds this gap.
PAUSE_SECONDS = 0.03

Match = tuple[SuppliedRecord, Document]


def attach_gold(batch: Batch, gold: Upload, *, author: User) -> None:
    """Give gold after the upload, in short transactions. Cut short, it can be sent again."""
    records = supplied.read(batch, Stage.TRUTH, gold, author=author)
    documents = visible_documents(author).filter(batch=batch).exclude(state=State.JOINED)
    named = documents.only("batch", "name", "sent_as", "sha256").order_by("pk")
    found = list(supplied.pairs(records, list(named)))
    with transaction.atomic():
        batch.save(update_fields=["notes"])
        own_types = visible_types(author)
        batch.unmatched.filter(stage=Stage.TRUTH, definition__document_type__in=own_types).delete()
        matched = sum(document is not None for _, document in found)
        log_change(author, f"Attached gold to {matched:,} of the documents of batch {batch.pk}")
    for start in range(0, len(found), WRITTEN_AT_ONCE):
        time.sleep(PAUSE_SECONDS if start else 0)
        _attach(batch, found[start : start + WRITTEN_AT_ONCE])
    if batch.mode != Mode.TEACH:
        schedule("weigh_gold", subject="0", batch=batch)


def weigh_gold(lease: Lease) -> None:
    """Let attached gold count as evidence for auto-approval. The subject is the last id done."""
    batch = lease.job.batch
    with_gold = Document.objects.filter(batch=batch, truth__source=Truth.GOLD)
    documents = list(
        with_gold.filter(pk__gt=int(lease.job.subject)).order_by("pk")[:WEIGHED_IN_A_TURN]
    )
    for document in documents:
        with suppress(Conflict), transaction.atomic():
            lock_family(document)
            record_evidence(document)
    with lease.finishing():
        if len(documents) == WEIGHED_IN_A_TURN:
            schedule("weigh_gold", subject=str(documents[-1].pk), batch=batch)


def hand_out(batch: Batch, documents: Sequence[Document], new: Sequence[SuppliedRecord]) -> None:
    """Give documents that have just arrived the records that name them. The other records wait."""
    records = [*batch.unmatched.select_related("definition"), *new]
    for stage, give in ((Stage.TRUTH, _give_gold), (Stage.MACHINE, _give_predictions)):
        of_stage = [record for record in records if record.stage == stage]
        found = list(supplied.pairs(of_stage, documents)) if of_stage else []
        _keep_waiting(batch, [record for record, document in found if document is None])
        if matches := [(record, document) for record, document in found if document]:
            give(batch, matches)
            batch.unmatched.filter(pk__in=[record.pk for record, _ in matches]).delete()


@transaction.atomic
def _attach(batch: Batch, found: Sequence[tuple[SuppliedRecord, Document | None]]) -> None:
    take_turns("intake")
    _keep_waiting(batch, [record for record, document in found if document is None])
    named = [document for _, document in found if document]
    lock_families(named)
    documents = Document.objects.filter(pk__in=[each.pk for each in named], erased_at=None)
    kept = set(documents.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
    _give_gold(batch, [(record, each) for record, each in found if each and each.pk in kept])
    ChangedDocument.objects.bulk_create(ChangedDocument(document_id=pk) for pk in kept)
    if batch.mode == Mode.TEACH:
        # One that is still on its way finds its gold when it comes to be taught.
        resting = documents.filter(state__in=[State.TAUGHT, State.FAILED], page_count__gt=0)
        schedule_documents(State.TEACHING, list(resting.only("batch")))
        resting.update(state=State.TEACHING, finished_at=None, problem="")


def _keep_waiting(batch: Batch, records: Sequence[SuppliedRecord]) -> None:
    for record in records:
        record.batch = batch
    SuppliedRecord.objects.bulk_create(record for record in records if record.pk is None)


def _give_gold(batch: Batch, matches: Sequence[Match]) -> None:
    ids = [document.pk for _, document in matches]
    truths = ValueSet.objects.filter(stage=Stage.TRUTH)
    latest = dict(truths.filter(document__in=ids).values_list("document").annotate(Max("revision")))
    ValueSet.objects.bulk_create(
        ValueSet(
            document_id=document.pk,
            stage=Stage.TRUTH.value,
            revision=latest.get(document.pk, 0) + 1,
            definition_id=record.definition_id,
            fields=record.fields,
            scope=record.scope,
            source=record.source,
        )
        for record, document in matches
    )
    newest = truths.filter(document=OuterRef("pk")).order_by("-revision").values("pk")[:1]
    Document.objects.filter(pk__in=ids).update(truth=Subquery(newest))
    if batch.mode == Mode.TEACH:
        by_type = defaultdict(list)
        for record, document in matches:
            by_type[record.definition.document_type_id].append(document.pk)
        for document_type, of_type in by_type.items():
            Document.objects.filter(pk__in=of_type).update(document_type=document_type)


def _give_predictions(batch: Batch, matches: Sequence[Match]) -> None:
    for given, document in matches:
        record = load_fields(given.fields, given.definition.schema)
        record.type_confidence = document.type_confidence = given.type_confidence
        store_machine(document, given.definition, record, source=given.source)
        document.save(update_fields=["type_confidence"])
