"""The models that a person may see, how each stands, and a manager's controls over it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Conflict, Refused
from documents.models import Document
from documents.visibility import visible_types
from extraction.classifying import threshold
from extraction.confirmed import confirmed_for, count_by_type
from extraction.models import (
    CLASSIFIER,
    PENDING,
    ModelPolicy,
    ModelVersion,
    Status,
    TrainingSample,
    Trigger,
)
from extraction.versioning.results import Selection, mistakes_in
from extraction.versioning.retraining import reviews_until_training
from extraction.versioning.versions import (
    can_train,
    lock_versions,
    policy_of,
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
    policy: ModelPolicy
    published: ModelVersion | None
    pending: ModelVersion | None
    confirmed: int
    until_training: int | None

    @property
    def is_classifier(self) -> bool:
        return self.name == CLASSIFIER

    @property
    def versions(self) -> QuerySet[ModelVersion]:
        return ModelVersion.objects.filter(model=self.name).order_by("-number")

    @property
    def threshold(self) -> float | None:
        return threshold() if self.is_classifier else None

    def version(self, number: int) -> ModelVersion:
        return get_object_or_404(self.versions, number=number)


def visible_models(user: User) -> list[ModelEntry]:
    return _entries(_titles(user))


def visible_model(user: User, name: str) -> ModelEntry:
    if (title := _titles(user).get(name)) is None:
        raise Http404("There is no such model.")
    return _entries({name: title})[0]


def held_out(
    version: ModelVersion, documents: QuerySet[Document], selection: Selection
) -> list[TrainingSample]:
    """The test files among these documents that match, those with the most mistakes first."""
    samples = version.samples.filter(is_test=True, document__in=documents)
    samples = samples.select_related("document", "truth__definition").order_by("document__name")
    return sorted(filter(selection.holds, samples), key=mistakes_in, reverse=True)


@transaction.atomic
def train(entry: ModelEntry, *, author: User, seed: int | None = None) -> ModelVersion:
    lock_versions()
    if not entry.confirmed:
        raise Refused("There are no confirmed documents to learn from. Review or teach some first.")
    if not can_train(entry.name):
        raise Refused("The classifier needs confirmed documents of two types or more.")
    if pending := entry.versions.filter(status__in=PENDING).last():
        raise Conflict(f"Version {pending.number} has not finished training yet.")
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


def _titles(user: User) -> dict[str, str]:
    """The classifier's pages show documents of every type, so a limited manager has none."""
    kinds = (kind for kind in visible_types(user) if kind.schema.fields)
    extractors = {kind.name: f"{kind.schema.title} extractor" for kind in kinds}
    return extractors if user.type_limit else {CLASSIFIER: "Classifier", **extractors}


def _entries(titles: dict[str, str]) -> list[ModelEntry]:
    """In the same few queries, however many models there are."""
    versions = ModelVersion.objects.filter(model__in=titles).order_by("-number")
    in_use = {each.model: each for each in versions.filter(status=Status.PUBLISHED)}
    pending = {each.model: each for each in versions.filter(status__in=PENDING)}
    stored = ModelPolicy.objects.in_bulk(titles)
    policies = {name: stored.get(name, ModelPolicy(model=name)) for name in titles}
    confirmed = Counter(count_by_type(confirmed_for(CLASSIFIER)))
    confirmed[CLASSIFIER] = confirmed.total()
    missing = reviews_until_training(titles)
    return [
        ModelEntry(
            name,
            title,
            policies[name],
            published=in_use.get(name),
            pending=pending.get(name),
            confirmed=confirmed[name],
            until_training=missing[name] if policies[name].auto_train else None,
        )
        for name, title in titles.items()
    ]
