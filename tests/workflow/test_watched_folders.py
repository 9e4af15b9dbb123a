import sys

import pytest
from django.utils import timezone

from documents.jobs import schedule
from documents.models import Document, Job
from tests.samples import invoice_pdf
from workflow.inboxes import folders
from workflow.inboxes.checking import failing_inboxes
from workflow.models import WatchedFolder

PDF = invoice_pdf()


@pytest.fixture
def watch(client_as, settings, tmp_path):
    settings.WATCH_ROOT = tmp_path / "watched"
    form = {"name": "Scanner", "priority": 0, "is_active": "on"}
    return lambda path: client_as("admin").post(
        "/mailboxes/folders/new/", form | {"path": path}, "multipart"
    )


@pytest.fixture
def folder(watch, settings):
    watch("scanner")
    return settings.WATCH_ROOT / "scanner"


@pytest.fixture
def look(work):
    """Check the folder, as if `seconds` had passed since the last time."""

    def look_after(seconds=folders.QUIET_SECONDS):
        earlier = {key: at - seconds for key, at in WatchedFolder.objects.get().first_seen.items()}
        WatchedFolder.objects.update(first_seen=earlier, next_check_at=timezone.now())
        schedule("check_due_inboxes")
        work()
        return list(Document.objects.order_by("pk").values_list("name", "state"))

    return look_after


def test_a_file_is_taken_only_once_it_is_whole(folder, look):
    scan = folder / "scan.pdf"
    scan.write_bytes(PDF[:500])
    assert look() == look() == []

    scan.write_bytes(PDF)

    assert look() == look(1) == []
    assert look() == look() == [("scan.pdf", "review")]
    assert [path.read_bytes() for path in folder.glob("taken/*/scan.pdf")] == [PDF]
    assert not scan.exists()


def test_a_file_that_never_becomes_whole_is_listed_in_the_end(folder, look):
    (folder / "cut.pdf").write_bytes(PDF[:60])
    look()

    assert look(folders.PATIENCE_SECONDS + 1) == [("cut.pdf", "failed")]


def test_a_scanner_may_use_one_name_again_and_again(folder, look):
    for number in ("A-1", "B-2"):
        (folder / "scan.pdf").write_bytes(invoice_pdf(number=number))
        look()
        taken = look()

    assert taken == [("scan.pdf", "review"), ("scan (2).pdf", "review")]
    assert len(list(folder.glob("taken/*/*"))) == 2


def test_links_system_files_and_drafts_are_left(folder, look, tmp_path):
    (tmp_path / "private.pdf").write_bytes(PDF)
    (folder / "link.pdf").symlink_to(tmp_path / "private.pdf")
    (folder / "linked").symlink_to(tmp_path)
    (folder / "May").mkdir()
    for name in ("Thumbs.db", "b.pdf.part", ".hidden.pdf", "May/a.pdf"):
        (folder / name).write_bytes(PDF)
    look()

    assert look() == [("May/a.pdf", "review")]


def test_a_crash_before_the_file_is_moved_repeats_nothing(folder, look, monkeypatch):
    (folder / "scan.pdf").write_bytes(PDF)
    look()
    with monkeypatch.context() as crashing, pytest.raises(SystemExit):
        crashing.setattr(folders, "_move", lambda *given: sys.exit())
        look()

    Job.objects.update(free_at=timezone.now())

    assert look() == [("scan.pdf", "review")]
    assert not (folder / "scan.pdf").exists()


def test_a_folder_that_has_gone_is_failing(folder, look):
    folder.rmdir()

    look()

    assert "is missing" in failing_inboxes()[0].problem


@pytest.mark.parametrize("path", ["..", "scanner/../../files", "scanner/May", ".", "taken"])
def test_a_folder_outside_the_root_or_watched_already_is_refused(folder, watch, path):
    assert watch(path).status_code == 200
    assert WatchedFolder.objects.count() == 1
