"""When training starts by itself: at the end of a teaching batch, and as reviews accumulate."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from documents.leases import Lease
from documents.models import Batch, DocumentType, Job
from extraction.confirmed import confirmed_for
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
    for model, missing in reviews_until_training(_models_of(_taught_types())).items():
        if not missing and _is_due(model):
            with transaction.atomic():
                lock_versions()
                if _is_due(model):
                    start_version(model, Trigger.REVIEWS)


def _models_of(types: QuerySet[DocumentType]) -> list[str]:
    """A type with no fields needs no extractor."""
    with_fields = [kind.name for kind in types.select_related("current") if kind.schema.fields]
    return [*with_fields, CLASSIFIER]


def reviews_until_training(models: Collection[str]) -> dict[str, int]:
    """How many more confirmed documents each model's next training waits for, at the fewest.

    Each type counts by itself, so that a new one need not wait for a large one to grow.
    """
    trained = ModelVersion.objects.filter(model__in=models, last_confirmed__gt=0)
    latest = trained.exclude(
        Exists(trained.filter(model=OuterRef("model"), number__gt=OuterRef("number")))
    )
    before = dict(latest.values_list("model", "confirmed_counts"))

    def since(model: str | OuterRef) -> dict[str, int]:
        mark = Coalesce(Subquery(latest.filter(model=model).values("last_confirmed")), 0)
        newer = confirmed_for(CLASSIFIER).filter(
            document_type=OuterRef("pk"), pk__gt=OuterRef("mark")
        )
        count = Subquery(newer.values("document_type").annotate(count=Count("pk")).values("count"))
        types = DocumentType.objects.annotate(mark=mark).annotate(count=count)
        return {name: count for name, count in types.values_list("name", "count") if count}

    def missing(before: dict[str, int], since: dict[str, int]) -> int:
        each = (_growth(before.get(name, 0)) - since.get(name, 0) for name in before | since)
        return max(0, min(each, default=FIRST_AT))

    own = since(OuterRef("name"))
    return {
        model: missing(
            before.get(model, {}),
            since(CLASSIFIER) if model == CLASSIFIER else {model: own.get(model, 0)},
        )
        for model in models
    }


def _growth(count: int) -> int:
    return max(FEWEST_NEW, min(count, SETTLED_AT) // 2, count // 10) if count else FIRST_AT


def _is_due(model: str) -> bool:
    if not policy_of(model).auto_train:
        return False
    if reviews_until_training([model])[model] or not can_train(model):
        return False
    is_pending = ModelVersion.objects.filter(model=model, status__in=PENDING).exists()
    return not is_pending and not Job.objects.filter(step="end_teaching").exists()


def _taught_types() -> QuerySet[DocumentType]:
    entries = confirmed_for(CLASSIFIER).filter(document_type=OuterRef("pk"))
    return DocumentType.objects.filter(Exists(entries))
