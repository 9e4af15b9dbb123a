"""The background steps that take a document through extraction, or learn from it."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from documents.jobs import schedule
from documents.leases import Lease
from documents.locks import take_turns
from documents.models import Batch, Job, State
from documents.pages import load_pages
from documents.states import advance
from extraction.classifying import choose_type
from extraction.lessons import add_lesson, digest_of, digests_of, lessons_for, withdraw
from extraction.machine import extract_values, layout_of, store_values
from extraction.memories import memory_of
from extraction.models import CLASSIFIER, Lesson, ModelVersion, Trigger
from extraction.plugins import ExtractionFailed
from extraction.profiles import profile_of
from extraction.refresh import refresh_queue_head
from extraction.versioning.model_files import UnreadableVersion
from extraction.versioning.retraining import retrain_where_due, train_after_teaching
from extraction.versioning.versions import retire, schedule_last

STUDIED_AT_ONCE = 50


def classify_document(lease: Lease) -> None:
    document = lease.document
    pages = load_pages(document)
    profile = profile_of(document, pages)
    try:
        choice = choose_type(document, pages, profile)
    except UnreadableVersion as error:
        return _fail(lease, _unusable(error))
    with lease.finishing():
        profile.save()
        advance(
            document,
            State.EXTRACTING,
            document_type=choice.document_type,
            type_confidence=choice.confidence,
            type_unsure=choice.unsure,
        )


def extract_document(lease: Lease) -> None:
    document = lease.document
    assert document.document_type is not None
    pages = load_pages(document)
    profile = profile_of(document, pages)
    try:
        extracted = extract_values(document, document.document_type, pages, profile)
    except UnreadableVersion as error:
        return _fail(lease, _unusable(error))
    except ExtractionFailed as error:
        return _fail(lease, str(error))
    with lease.finishing():
        store_values(document, extracted)
        advance(document, State.ROUTING)


def teach_document(lease: Lease) -> None:
    document = lease.document
    truth, pages = document.truth, load_pages(document)
    profile = profile_of(document, pages)
    if truth:
        digest = digest_of(truth, pages)
        memory = memory_of(truth.definition.document_type_id)
        nearest = memory.nearest(bytes(profile.fingerprint), 1)
        layout = layout_of(document, pages, truth.schema, truth.record, nearest)
    with lease.finishing():
        # Gold that is being attached passes over a document that has a job, so wait and look.
        take_turns("intake")
        document.refresh_from_db()
        if document.truth != truth:
            advance(document, State.TEACHING)
        elif truth is None:
            problem = "The gold has no record for this file, so there is nothing to learn from it."
            advance(document, State.FAILED, problem=problem)
        else:
            add_lesson(document, truth, profile, digest=digest)
            advance(document, State.TAUGHT, layout=layout)
            schedule("note_supplier", document=document, batch=document.batch)
            train_after_teaching(document.batch)


def study(lease: Lease) -> None:
    """After a review or a new version: digest, refresh the head of the queue, retrain if due."""
    running = Job.objects.filter(step="study", free_at__gt=timezone.now()).exclude(holder="")
    if running.filter(pk__lt=lease.job.pk).exists():
        # Busy reviewers would otherwise keep every reader studying, and none reading.
        with lease.finishing():
            schedule("study", delay=timedelta(seconds=0.5))
        return
    unstudied = lessons_for(CLASSIFIER).filter(digest=None)
    newest = unstudied.order_by("-pk").values_list("pk", flat=True)[:STUDIED_AT_ONCE]
    digests = digests_of(list(newest))
    with transaction.atomic():
        for key, digest in digests.items():
            unstudied.filter(pk=key).update(digest=digest)
    lease.progress()
    refresh_queue_head(lease.progress)
    retrain_where_due()
    with lease.finishing():
        if len(digests) == STUDIED_AT_ONCE:
            schedule_last("study", "")


def forget_batch(lease: Lease) -> None:
    """Unlearn a batch that has become a test set, in the memory and in every trained version."""
    batch = Batch.objects.get(pk=int(lease.job.subject))
    with lease.finishing():
        withdraw(Lesson.objects.filter(document__batch=batch))
        for version in ModelVersion.objects.filter(samples__document__batch=batch).distinct():
            cause = f"It had learned from batch {batch.pk}, which has since become a test set."
            retire(version, cause, Trigger.TEST_SET, batch)


def _unusable(error: UnreadableVersion) -> str:
    return f"The model version that this run asks for cannot be used. {error}"


def _fail(lease: Lease, problem: str) -> None:
    with lease.finishing():
        advance(lease.document, State.FAILED, problem=problem)
