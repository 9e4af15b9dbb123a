import os
from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pypdfium2
import pytest
from django.utils import timezone

from accounts.first_admin import setup_path
from accounts.models import User
from documents.models import Batch, Document, State
from metrics.outcomes import stale_documents
from scoring.comparison import compare_records
from scoring.records import dump_record
from touchpoint.commands import CommandError
from touchpoint.commands.serve import FILLED_MARK, demo_folder
from touchpoint.demo.formats import as_ubl
from touchpoint.demo.history import Plan, fill
from touchpoint.demo.invoices import invent_invoice
from touchpoint.demo.senders import SENDERS
from verification.audits import keying
from verification.models import Decision


@pytest.mark.parametrize("sender", SENDERS, ids=lambda sender: sender.name)
def test_an_invoice_adds_up_and_prints_each_value_in_its_box(sender):
    invoice = invent_invoice(sender, 7, date(2026, 2, 9), Random(1))
    fields, rows = invoice.truth.fields, invoice.truth.tables["items"]
    subtotal, tax, total = (Decimal(fields[name].value) for name in ("subtotal", "tax", "total"))
    assert subtotal == sum(Decimal(row.cells["amount"].value) for row in rows)
    assert total == subtotal + tax

    page = pypdfium2.PdfDocument(invoice.content)[0]
    (width, height), text = page.get_size(), page.get_textpage()
    placed = [value for name, value in fields.items() if value and name not in ("currency", "kind")]
    for value in [*placed, *(cell for row in rows for cell in row.cells.values())]:
        left, top, right, bottom = value.box
        box = left * width, (1 - bottom) * height, right * width, (1 - top) * height
        assert text.get_text_bounded(*box).strip() == value.text


def test_an_e_invoice_holds_exactly_its_true_values(upload, manager):
    invoice = as_ubl(invent_invoice(SENDERS[1], 7, date(2026, 2, 9), Random(1)))
    gold = [dump_record(invoice.truth)]

    upload({invoice.truth.file: invoice.content}, document_type="invoice", gold=gold)

    machine = Document.objects.get().machine
    compared = compare_records(invoice.truth, machine.record, machine.schema)
    assert [path for path, tally in compared.by_field.items() if tally.edits] == []
    assert compared.tally.correct > 20


def test_a_short_history_is_simulated_dated_and_leaves_work_for_the_visitor(manager):
    plan, done = Plan(days=2, invoices_a_day=1, test_day=1, test_invoices=2), []
    fill(plan, done.append)

    assert sum(done) == plan.invoices == Document.objects.count() == 15
    assert not Batch.objects.filter(is_simulated=False).exists()
    assert stale_documents() == []
    approved = Document.objects.filter(state=State.APPROVED).order_by("pk")
    assert len(approved) == 6
    assert all(each.created_at < each.finished_at < timezone.now() for each in approved)
    assert approved[0].finished_at < timezone.now() - timedelta(days=1)
    # Two test invoices are no evidence for the target, so nothing went through unseen.
    assert set(Decision.objects.values_list("passed", flat=True)) == {False}

    assert manager.get("/api/v1/reviews/queue/").json()["waiting"] == 7
    assert keying.waiting(manager.user).count() == keying.disputed(manager.user).count() == 1
    assert "simulated" in manager.get("/reports/").content.decode().lower()

    simulated = User.objects.exclude(pk=manager.user.pk)
    assert simulated and not any(user.has_usable_password() for user in simulated)
    assert setup_path()


@pytest.fixture
def real(tmp_path, monkeypatch):
    """`real()` points the environment at a real installation's folder, and returns that."""

    def point():
        monkeypatch.setenv("TOUCHPOINT_DATA", str(tmp_path / "data"))
        return tmp_path / "data"

    monkeypatch.setattr(os, "environ", dict(os.environ))
    point()
    return point


def test_the_demo_keeps_out_of_the_real_installation(real, tmp_path):
    names = {"DATABASE_URL", "REDIS_URL", "TOUCHPOINT_S3_BUCKET"}
    os.environ.update(dict.fromkeys(names, "real"))
    with demo_folder() as folder:
        assert os.environ["TOUCHPOINT_DATA"] == str(folder) == str(tmp_path / "data-demo")
        assert not names & os.environ.keys()
    assert not real().exists()


@pytest.mark.parametrize("was_filled", [True, False])
def test_a_second_start_keeps_only_a_demo_that_was_filled(real, was_filled):
    with demo_folder() as folder:
        (folder / "files").mkdir()
        (folder / "files" / "invoice").touch()
        if was_filled:
            (folder / FILLED_MARK).touch()
    real()
    with demo_folder():
        assert (folder / "files" / "invoice").exists() == was_filled


def test_a_demo_that_is_being_filled_is_left_alone(real):
    with demo_folder() as folder:
        (folder / "half").touch()
        real()
        with pytest.raises(CommandError, match="already running"), demo_folder():
            pass
        assert (folder / "half").exists()


def test_a_folder_that_is_not_the_demos_is_left_alone(real, tmp_path):
    (tmp_path / "data-demo").mkdir()
    (tmp_path / "data-demo" / "mine").touch()
    with pytest.raises(CommandError, match="not the demo's"), demo_folder():
        pass
    assert [path.name for path in (tmp_path / "data-demo").iterdir()] == ["mine"]
