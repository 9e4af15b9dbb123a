"""The models that a person may see, how each stands, and a manager's controls over it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Conflict, Refused
from documents.visibility import visible_types
from extraction.classifying import threshold
from extraction.confirmed import confirmed_for
from extraction.models import CLASSIFIER, PENDING, ModelPolicy, ModelVersion, Trigger
from extraction.versioning.retraining import reviews_until_training
from extraction.versioning.versions import (
    can_train,
    lock_versions,
    policy_of,
    published,
    start_version,
)

_SETTINGS = {
    "auto_train": "automatic training",
    "auto_publish": "automatic publishing",
    "threshold": "the confidence threshold",
}


@dataclass(frozen=True)
class ModelEntry:
    """A type's extractor, or the classifier."""

    name: str
    title: str

    @property
    def is_classifier(self) -> bool:
        return self.name == CLASSIFIER

    @property
    def versions(self) -> QuerySet[ModelVersion]:
        return ModelVersion.objects.filter(model=self.name).order_by("-number")

    @cached_property
    def published(self) -> ModelVersion | None:
        return published(self.name)

    @cached_property
    def pending(self) -> ModelVersion | None:
        return self.versions.filter(status__in=PENDING).last()

    @cached_property
    def policy(self) -> ModelPolicy:
        return policy_of(self.name)

    @cached_property
    def confirmed(self) -> int:
        return confirmed_for(self.name).count()

    @cached_property
    def until_training(self) -> int | None:
        return reviews_until_training(self.name) if self.policy.auto_train else None

    @property
    def threshold(self) -> float | None:
        return threshold() if self.is_classifier else None

    def version(self, number: int) -> ModelVersion:
        return get_object_or_404(self.versions, number=number)


def visible_models(user: User) -> list[ModelEntry]:
    """The classifier's pages show documents of every type, so a limited manager has none."""
    extractors = [
        ModelEntry(kind.name, f"{kind.schema.title} extractor")
        for kind in visible_types(user)
        if kind.schema.fields
    ]
    return extractors if user.type_limit else [ModelEntry(CLASSIFIER, "Classifier"), *extractors]


def visible_model(user: User, name: str) -> ModelEntry:
    for entry in visible_models(user):
        if entry.name == name:
            return entry
    raise Http404("There is no such model.")


@transaction.atomic
def train(entry: ModelEntry, *, author: User, seed: int | None = None) -> ModelVersion:
    lock_versions()
    if not entry.confirmed:
        raise Refused("There are no confirmed documents to learn from. Review or teach some first.")
    if not can_train(entry.name):
        raise Refused("The classifier needs confirmed documents of two types or more.")
    if entry.pending:
        raise Conflict(f"Version {entry.pending.number} has not finished training yet.")
    version = start_version(entry.name, Trigger.MANAGER, seed=seed, author=author)
    log_change(author, f"Started training {version}")
    return version


@transaction.atomic
def change_policy(entry: ModelEntry, changes: dict[str, Any], *, author: User) -> None:
    if "threshold" in changes and not entry.is_classifier:
        raise Refused("Only the classifier has a threshold.")
    lock_versions()
    policy = policy_of(entry.name)
    for name, value in changes.items():
        if value != (entry.threshold if name == "threshold" else getattr(policy, name)):
            setattr(policy, name, value)
            shown = ("off", "on")[value] if isinstance(value, bool) else value
            shown = "its default" if shown is None else shown
            log_change(author, f"{entry.title}: set {_SETTINGS[name]} to {shown}")
    policy.save()
