"""A model's numbered versions: starting one, publishing one, and which one is in use."""

import logging
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Conflict
from documents.jobs import schedule, schedule_once
from documents.locks import take_turns
from documents.models import Batch, Job
from extraction.confirmed import confirmed_for, count_by_type, lock_confirmed
from extraction.models import CLASSIFIER, ModelPolicy, ModelVersion, Status, Trigger
from extraction.versioning.model_files import UnreadableVersion, read_model

logger = logging.getLogger(__name__)

FIRST_SEED = 1
_LAST_RANKS = 2**40


def lock_versions() -> None:
    """Be the only one to number, publish or retire versions until commit.

    Where both are needed, `lock_confirmed` comes first.
    """
    take_turns("model versions")


def policy_of(model: str) -> ModelPolicy:
    return ModelPolicy.objects.filter(pk=model).first() or ModelPolicy(model=model)


def published(model: str) -> ModelVersion | None:
    versions = ModelVersion.objects.filter(model=model, status=Status.PUBLISHED)
    return versions.defer("figures").first()


def can_train(model: str) -> bool:
    """A classifier that knows one answer would be right on every test file, and prove nothing."""
    return len(count_by_type(confirmed_for(model))) >= (2 if model == CLASSIFIER else 1)


def in_use(model: str, batch: Batch | None = None) -> tuple[ModelVersion | None, Any]:
    """The version for a batch and its fitted model. With neither, hints and memory do the work.

    Raises UnreadableVersion only for a version that the batch insists on.
    """
    if batch and batch.pinned_version:
        pinned = ModelVersion.objects.filter(pk=batch.pinned_version, model=model).first()
        if pinned:
            return pinned, fitted(pinned)
    version = published(model)
    try:
        return version, version and fitted(version)
    except UnreadableVersion:
        return None, None


def fitted(version: ModelVersion, *, trial: bool = False) -> Any:
    """Load a version, or with `trial` its fit on the training files. A bad file retires it."""
    try:
        name = (trial and version.trial_file) or version.file
        return read_model(name, is_classifier=version.is_classifier)
    except UnreadableVersion as error:
        logger.warning("Retired %s. %s", version, error)
        _replace_unreadable(version, str(error))
        raise


@transaction.atomic
def start_version(
    model: str,
    trigger: Trigger,
    *,
    seed: int | None = None,
    author: User | None = None,
    batch: Batch | None = None,
) -> ModelVersion:
    """Add a draft and queue its training, which `batch` then waits for."""
    lock_versions()
    versions = ModelVersion.objects.filter(model=model)
    if seed is None:
        # The same seed keeps the same documents for testing, so versions stay comparable.
        current = published(model)
        seed = current.seed if current else FIRST_SEED
    version = ModelVersion.objects.create(
        model=model,
        number=(versions.aggregate(last=Max("number"))["last"] or 0) + 1,
        trigger=trigger,
        seed=seed,
        created_by=author,
    )
    schedule_last("train", str(version.pk), batch)
    return version


def schedule_renewal() -> None:
    """Call when a version has been judged or has failed, since another may be waiting to go."""
    if ModelVersion.objects.filter(learned_from_erased=True).exclude(file="").exists():
        schedule_once("renew_versions", subject="")


def schedule_last(
    step: str, subject: str, batch: Batch | None = None, delay: timedelta = timedelta(0)
) -> None:
    """Add a job behind all others, so that versions are trained and judged in their order."""
    schedule(step, subject=subject, batch=batch, delay=delay)
    last = Job.objects.aggregate(rank=Max("rank"))["rank"]
    Job.objects.filter(step=step, subject=subject, claims=0).update(rank=max(last, _LAST_RANKS) + 1)


@transaction.atomic
def publish(version: ModelVersion, note: str, *, author: User | None) -> None:
    lock_versions()
    version.refresh_from_db()
    if version.status == Status.PUBLISHED:
        return
    if version.status != Status.COMPLETE:
        raise Conflict(
            f"Version {version.number} cannot be published: its status is "
            f"“{version.get_status_display()}”."
        )
    if version.is_classifier and len(version.confirmed_counts) < 2:
        raise Conflict(f"Version {version.number} knows only one type, so it cannot be published.")
    version.succeeded = published(version.model)
    _put_in_use(version, note)
    log_change(author, f"Published {version}")


@transaction.atomic
def roll_back(model: str, *, author: User, to: int | None = None) -> ModelVersion:
    """Return to the version that was published before the current one, which must be `to`."""
    lock_versions()
    current = published(model)
    earlier = current and version_before(current)
    if current and current.number == to:
        return current
    if not current or not earlier:
        raise Conflict("No usable version was published before the current one.")
    if to not in (None, earlier.number):
        raise Conflict(
            f"Version {current.number} is in use now, and rolling back would return to version "
            f"{earlier.number}, not {to}.",
            cause="stale",
        )
    _put_in_use(earlier, f"{author} rolled back to it from version {current.number}.")
    log_change(author, f"Rolled back from version {current.number} to {earlier}")
    return earlier


def version_before(current: ModelVersion) -> ModelVersion | None:
    seen = {current.pk}
    earlier = current.succeeded
    while earlier and earlier.pk not in seen:
        if earlier.is_usable:
            return earlier
        seen.add(earlier.pk)
        earlier = earlier.succeeded
    return None


def retire(version: ModelVersion, cause: str) -> None:
    """Take a version out of use for good. Call it under `lock_versions`."""
    if not version.is_usable:
        return
    if version.status == Status.PUBLISHED:
        log_change(None, f"Took {version} out of use. {cause}")
    version.status, version.note = Status.FAILED, cause
    version.save(update_fields=["status", "note"])


@transaction.atomic
def _replace_unreadable(version: ModelVersion, cause: str) -> None:
    lock_confirmed()
    lock_versions()
    version.refresh_from_db()
    if version.status == Status.PUBLISHED and can_train(version.model):
        replacement = start_version(version.model, Trigger.UNREADABLE)
        cause += f" Version {replacement.number} replaces it."
        if not version.is_classifier:
            # The upgrade that outdated the model may have outdated the summaries too.
            confirmed_for(version.model).update(summary=None)
            schedule_once("index_confirmed", subject="")
    retire(version, cause)


def _put_in_use(version: ModelVersion, note: str) -> None:
    ModelVersion.objects.filter(model=version.model, status=Status.PUBLISHED).update(
        status=Status.COMPLETE, note=f"It was published until version {version.number} took over."
    )
    version.status, version.note, version.published_at = Status.PUBLISHED, note, timezone.now()
    version.save(update_fields=["status", "note", "published_at", "succeeded"])
    schedule_once("index_confirmed", subject="")
