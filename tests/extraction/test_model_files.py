import os
import time

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from documents.jobs import schedule
from extraction.models import ConfirmedDocument, ModelVersion
from extraction.versioning.model_files import read_model
from tests.extraction.papers import (
    MODEL,
    machine_records,
    statuses,
    stored,
    version,
)


def damage(name, monkeypatch):
    with default_storage.open(name, "ab") as file:
        file.write(b"x")


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (damage, "damaged"),
        (lambda name, monkeypatch: default_storage.delete(name), "missing"),
        (lambda name, patch: patch.setattr("extraction.engine.model.FORMAT", -1), "cannot read"),
    ],
)
def test_an_unreadable_version_is_retrained_while_extraction_goes_on(
    manager, send, teach, work, monkeypatch, harm, cause
):
    teach([1, 2])
    manager.patch(MODEL, {"auto_train": False, "auto_publish": False})
    harm(stored(1).file, monkeypatch)
    read_model.cache_clear()
    ConfirmedDocument.objects.update(summary=b"of an earlier format")
    monkeypatch.setattr("workflow.refreshing.INDEXED_AT_ONCE", 1)

    (record,) = machine_records(manager, send([7], mode="machine_only"))

    assert record["fields"]["ticket"]["value"] == "EF-5091"
    assert statuses(manager) == {1: "failed", 2: "published"}
    assert cause in version(manager, 1)["note"]
    assert all(b"EF-50" in bytes(entry.summary) for entry in ConfirmedDocument.objects.all())


def test_training_removes_the_old_files_that_no_version_can_use(teach):
    teach([1])
    teach([2])
    ModelVersion.objects.filter(pk=stored(1).pk).update(status="failed")
    abandoned = default_storage.save("models/abandoned", ContentFile(b"x"))
    two_days_ago = time.time() - 2 * 24 * 3600
    for name in (stored(1).file, stored(2).file, abandoned):
        os.utime(default_storage.path(name), (two_days_ago, two_days_ago))
    being_trained = default_storage.save("models/being-trained", ContentFile(b"x"))

    teach([3])

    names = (stored(1).file, abandoned, stored(2).file, being_trained, stored(3).file)
    assert list(map(default_storage.exists, names)) == [False, False, True, True, True]


def test_a_version_of_an_earlier_release_gets_one_successor(manager, teach, work, monkeypatch):
    teach([1, 2])
    manager.patch(MODEL, {"auto_publish": False})
    monkeypatch.setattr("extraction.versioning.renewal.is_stale", lambda model: True)

    for _ in range(2):
        schedule("renew_versions")
        work()

    assert (statuses(manager), stored(2).trigger) == ({1: "published", 2: "complete"}, "outdated")
