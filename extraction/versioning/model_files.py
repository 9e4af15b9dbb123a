"""Trained models on disk: plain data, checked against its checksum and its shape when loaded."""

import hashlib
import uuid
from functools import lru_cache
from importlib.metadata import version as installed_version
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage


class UnreadableVersion(Exception):
    """The message is the cause, in plain words."""


def save_model(fitted: Any, *, is_classifier: bool) -> str:
    """Store a fitted model, and return the file's name."""
    from extraction.engine.classification import dump_classifier
    from extraction.engine.model import dump_model

    content = dump_classifier(fitted) if is_classifier else dump_model(fitted)
    name = f"models/{uuid.uuid4().hex[:12]}-{hashlib.sha256(content).hexdigest()}"
    return default_storage.save(name, ContentFile(content))


@lru_cache(maxsize=32)
def read_model(name: str, *, is_classifier: bool) -> Any:
    from extraction.engine.classification import load_classifier
    from extraction.engine.model import UnreadableModel, load_model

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


def library_versions() -> dict[str, str]:
    return {name: installed_version(name) for name in ("touchpoint-idp", "numpy", "scikit-learn")}
