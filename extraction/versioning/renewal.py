"""Replacing versions that learned from a deleted document, or that an earlier release trained."""

from contextlib import suppress

from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet

from documents.jobs import schedule_once
from documents.leases import Lease
from documents.models import Document, Mode, Stage
from extraction.confirmed import lock_confirmed
from extraction.engine.model import is_stale
from extraction.models import CLASSIFIER, PENDING, ModelVersion, Status, Trigger
from extraction.versioning.model_files import UnreadableVersion
from extraction.versioning.versions import (
    can_train,
    fitted,
    lock_versions,
    policy_of,
    retire,
    start_version,
)

_CAUSE = "It had learned from a document that has since been deleted."


def versions_taught_by(document: Document) -> QuerySet[ModelVersion]:
    """Goes by dates, since a document that was unlearned earlier has left no sample behind."""
    stage = Stage.TRUTH if document.batch.mode == Mode.TEACH else Stage.FINAL
    confirmed = document.value_sets.filter(stage=stage).exclude(source="auto")
    first = confirmed.order_by("pk").first()
    if first is None or document.batch.is_test:
        return ModelVersion.objects.none()
    types = confirmed.values("definition__document_type__name")
    return ModelVersion.objects.filter(
        Q(model=CLASSIFIER) | Q(model__in=types),
        Q(created_at__gte=first.created_at)
        | Q(status=Status.TRAINING)
        | Q(samples__document=document),
    ).exclude(status__in=[Status.DRAFT, Status.FAILED])


def replace_versions_taught_by(document: Document) -> None:
    """Call in the transaction that erases it, while it still has its values."""
    if keys := set(versions_taught_by(document).values_list("pk", flat=True)):
        lock_confirmed()
        lock_versions()
        ModelVersion.objects.filter(pk__in=keys).update(learned_from_erased=True)
        schedule_once("renew_versions", subject="")


def renew_versions(lease: Lease) -> None:
    """A published version stays in use until its replacement is ready. The others go at once."""
    outdated = _outdated()
    with lease.finishing():
        lock_versions()
        for version in outdated:
            if not ModelVersion.objects.filter(model=version.model, status__in=PENDING).exists():
                start_version(version.model, Trigger.OUTDATED)
        marked = ModelVersion.objects.filter(learned_from_erased=True).exclude(file="")
        for version in marked.order_by("pk"):
            if version.status != Status.PUBLISHED or not _is_being_replaced(version):
                retire(version, _CAUSE)
                for name in filter(None, (version.file, version.trial_file)):
                    default_storage.delete(name)
                marked.filter(pk=version.pk).update(file="", trial_file="")


def _outdated() -> list[ModelVersion]:
    """Published extractors of an earlier release, where no successor has been tried yet."""
    found = []
    for version in ModelVersion.objects.filter(status=Status.PUBLISHED).exclude(model=CLASSIFIER):
        later = ModelVersion.objects.filter(model=version.model, number__gt=version.number)
        if later.filter(trigger=Trigger.OUTDATED).exists() or version.learned_from_erased:
            continue
        with suppress(UnreadableVersion):
            is_wanted = policy_of(version.model).auto_train and can_train(version.model)
            if is_wanted and is_stale(fitted(version)):
                found.append(version)
    return found


def _is_being_replaced(version: ModelVersion) -> bool:
    """Starts the replacement where there can be one."""
    versions = ModelVersion.objects.filter(model=version.model)
    latest = versions.latest("number")
    if versions.filter(status__in=PENDING).exists() or latest.awaits_judging:
        return True
    has_failed = latest.trigger == Trigger.ERASURE and latest.status == Status.FAILED
    if (has_failed and not latest.learned_from_erased) or not can_train(version.model):
        return False
    start_version(version.model, Trigger.ERASURE)
    return True
