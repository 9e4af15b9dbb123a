"""When training starts by itself: at the end of a teaching batch, and as reviews accumulate."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from documents.leases import Lease
from documents.models import Batch, DocumentType, Job
from extraction.confirmed import confirmed_for, count_by_type
from extraction.models import CLASSIFIER, PENDING, ConfirmedDocument, ModelVersion, Trigger
from extraction.versioning.versions import (
    can_train,
    lock_versions,
    policy_of,
    schedule_last,
    start_version,
)

FIRST_AT = 5
FEWEST_NEW = 10
# The next version waits for half as many documents again as the last. Past this, for a tenth.
SETTLED_AT = 500
_LOOK_AGAIN = timedelta(seconds=0.5)


def train_after_teaching(batch: Batch) -> None:
    """Call in the transaction that teaches one of the batch's documents."""
    lock_versions()
    if not Job.objects.filter(step="end_teaching", batch=batch).exists():
        schedule_last("end_teaching", str(batch.pk), batch)


def end_teaching(lease: Lease) -> None:
    """Wait for the batch's last document, then train every model that it has taught."""
    batch = Batch.objects.get(pk=int(lease.job.subject))
    with lease.finishing():
        lock_versions()
        if batch.jobs.filter(document__isnull=False).exists():
            schedule_last("end_teaching", str(batch.pk), batch, delay=_LOOK_AGAIN)
            return
        taught = ConfirmedDocument.objects.filter(document__batch=batch).values("document_type")
        for model in _models_of(DocumentType.objects.filter(pk__in=taught)):
            if can_train(model):
                start_version(model, Trigger.TEACHING, author=batch.created_by, batch=batch)


def retrain_where_due() -> None:
    for model in _models_of(_taught_types()):
        if _is_due(model):
            with transaction.atomic():
                lock_versions()
                if _is_due(model):
                    start_version(model, Trigger.REVIEWS)


def _models_of(types: QuerySet[DocumentType]) -> list[str]:
    """A type with no fields needs no extractor."""
    with_fields = [kind.name for kind in types.select_related("current") if kind.schema.fields]
    return [*with_fields, CLASSIFIER]


def reviews_until_training(model: str) -> int:
    """How many more confirmed documents the next automatic training waits for, at the fewest.

    Each type counts by itself, so that a new one need not wait for a large one to grow.
    """
    trained = ModelVersion.objects.filter(model=model, last_confirmed__gt=0).order_by("-number")
    last_confirmed, before = trained.values_list("last_confirmed", "confirmed_counts").first() or (
        0,
        {},
    )
    since = count_by_type(confirmed_for(model).filter(pk__gt=last_confirmed))
    missing = (_growth(before.get(name, 0)) - since.get(name, 0) for name in before | since)
    return max(0, min(missing, default=FIRST_AT))


def _growth(count: int) -> int:
    return max(FEWEST_NEW, min(count, SETTLED_AT) // 2, count // 10) if count else FIRST_AT


def _is_due(model: str) -> bool:
    if not policy_of(model).auto_train:
        return False
    if reviews_until_training(model) or not can_train(model):
        return False
    is_pending = ModelVersion.objects.filter(model=model, status__in=PENDING).exists()
    return not is_pending and not Job.objects.filter(step="end_teaching").exists()


def _taught_types() -> QuerySet[DocumentType]:
    entries = confirmed_for(CLASSIFIER).filter(document_type=OuterRef("pk"))
    return DocumentType.objects.filter(Exists(entries))
