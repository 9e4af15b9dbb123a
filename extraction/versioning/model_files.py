"""Trained models on disk: plain data, checked against its checksum and its shape when loaded."""

import hashlib
import uuid
from collections.abc import Container
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from importlib.metadata import version as installed_version
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from extraction.engine.classification import dump_classifier, load_classifier
from extraction.engine.model import UnreadableModel, dump_model, load_model

_FOLDER = "models"
# A file is written before its version names it, so a new one may belong to a running training.
_GRACE = timedelta(days=1)


class UnreadableVersion(Exception):
    """The message is the cause, in plain words."""


def save_model(fitted: Any, *, is_classifier: bool) -> str:
    """Store a fitted model, and return the file's name."""
    content = dump_classifier(fitted) if is_classifier else dump_model(fitted)
    name = f"{_FOLDER}/{uuid.uuid4().hex[:12]}-{hashlib.sha256(content).hexdigest()}"
    return default_storage.save(name, ContentFile(content))


@lru_cache(maxsize=32)
def read_model(name: str, *, is_classifier: bool) -> Any:
    try:
        with default_storage.open(name) as file:
            content = file.read()
    except FileNotFoundError as error:
        raise UnreadableVersion("Its file is missing.") from error
    if not name.endswith(hashlib.sha256(content).hexdigest()):
        raise UnreadableVersion("Its file has been damaged or changed since it was written.")
    try:
        return load_classifier(content) if is_classifier else load_model(content)
    except UnreadableModel as error:
        raise UnreadableVersion("This release of Touchpoint cannot read its file.") from error


def remove_files_but(kept: Container[str]) -> None:
    try:
        _, files = default_storage.listdir(_FOLDER)
    except FileNotFoundError:
        return
    for name in (f"{_FOLDER}/{file}" for file in files):
        # Another worker may be removing the same file.
        with suppress(FileNotFoundError):
            if (
                name not in kept
                and default_storage.get_modified_time(name) < timezone.now() - _GRACE
            ):
                default_storage.delete(name)


def library_versions() -> dict[str, str]:
    return {name: installed_version(name) for name in ("touchpoint-idp", "numpy", "scikit-learn")}
