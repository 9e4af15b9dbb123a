"""Taking in what people confirmed, and extracting waiting documents again where that matters."""

import logging
from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from documents.jobs import schedule
from documents.leases import Lease
from documents.lifecycle import mark_changed
from documents.locks import lock_families
from documents.models import Job
from documents.pages import load_pages
from extraction.classifying import choose_type
from extraction.confirmed import confirmed_for, summaries_of
from extraction.machine_values import MemoryChanged, extract_values, store_values
from extraction.models import CLASSIFIER
from extraction.refresh import Staleness, refreshable, stale_among
from extraction.versioning.retraining import retrain_where_due
from extraction.versioning.versions import schedule_last
from lists.duplicates import note_keys
from verification.models import Review
from verification.reviewing.queue import LOOK_AHEAD

logger = logging.getLogger(__name__)

INDEXED_AT_ONCE = 50
_NEWER = Job.objects.filter(step="index_confirmed", claims=0)


def index_confirmed(lease: Lease) -> None:
    """After a review or a new version: refresh the head of the queue, retrain if due, index."""
    running = Job.objects.filter(step=lease.job.step, free_at__gt=timezone.now()).exclude(holder="")
    if running.filter(pk__lt=lease.job.pk).exists():
        # Busy reviewers would otherwise keep every reader indexing, and none reading.
        with lease.finishing():
            schedule("index_confirmed", delay=timedelta(seconds=0.5))
        return
    head = queue_head()
    for pk in head:
        lease.progress()
        # The other reader may have been asked for this one.
        if not Job.objects.filter(step="refresh", document=pk).exclude(holder="").exists():
            refresh_if_stale(pk)
    retrain_where_due()
    unindexed = confirmed_for(CLASSIFIER).filter(summary=None)
    newest = unindexed.order_by("-pk").values_list("pk", flat=True)[:INDEXED_AT_ONCE]
    for key in _until_overtaken(lease, newest):
        summaries_of([key])
    for pk in _until_overtaken(lease, head):
        refresh_if_stale(pk, thorough=True)
    with lease.finishing():
        if not _NEWER.update(free_at=timezone.now()) and unindexed.exists():
            schedule_last("index_confirmed", "")


def _until_overtaken(lease: Lease, keys: Iterable[int]) -> Iterator[int]:
    """A newer approval may hold a correction, and its job does all the rest again."""
    for key in keys:
        if _NEWER.exists():
            return
        lease.progress()
        yield key


def refresh_document(lease: Lease) -> None:
    """A job, for a document that a reviewer is about to get."""
    refresh_if_stale(lease.document.pk)


def refresh_if_stale(pk: int, *, thorough: bool = False) -> bool:
    """Call outside any transaction. True if the stored values, and perhaps the type, changed."""
    stale = stale_among([pk], thorough=thorough)
    try:
        return pk in stale and _extract_again(pk, stale[pk])
    except MemoryChanged:
        return refresh_if_stale(pk, thorough=thorough)
    except Exception:
        # The earlier values will do. Otherwise one document could stop the whole queue.
        logger.exception("Document %s could not be refreshed.", pk)
        return False


def queue_head() -> list[int]:
    """The documents that are likely to be claimed next, and whose values may still change."""
    waiting = Review.objects.filter(Exists(refreshable().filter(pk=OuterRef("pk"))), is_open=True)
    in_order = waiting.order_by("-priority", "queued_at", "pk")
    return list(in_order.values_list("pk", flat=True)[:LOOK_AHEAD])


def _extract_again(pk: int, stale: Staleness) -> bool:
    related = refreshable().select_related("batch", "context", "document_type__current")
    if (document := related.filter(pk=pk).first()) is None:
        return False
    pages, document_type = load_pages(document), document.document_type
    if stale.of_type:
        choice = choose_type(document, pages, document.context)
        document_type = choice.document_type
        document.type_confidence, document.type_unsure = choice.confidence, choice.unsure
    assert document_type is not None
    values = extract_values(document, document_type, pages, document.context)
    with transaction.atomic():
        lock_families([document])
        if stored := store_values(document, values):
            mark_changed(document)
            if document.batch.is_real_work:
                note_keys(document, document_type.schema, values.record)
    return stored
