"""Whatever the accounting system answers, and whenever, its books end with each amount once."""

import pytest
from django.utils import timezone

from documents.models import Document, Job
from tests.verification.desk import Desk

LAYOUT = {"header": False, "encoding": "utf-8", "columns": [{"name": "Sum", "value": "{total}"}]}
REFUSED, DOWN = (422, {}, "The period is closed"), (503, {})


@pytest.fixture(autouse=True)
def layout(manager):
    manager.post("/api/v1/export-layouts/", {"name": "Books", "spec": LAYOUT})


@pytest.fixture
def answer(manager, work):
    def give(status):
        url = f"/api/v1/documents/{Document.objects.get().pk}/booking/"
        response = manager.post(url, {"status": status, "message": "The period is closed"})
        work()
        return response.status_code

    return give


@pytest.fixture
def correct(manager, work):
    def change(total, kind=None):
        desk = Desk(manager)
        desk.reopen(Document.objects.get().pk)
        if kind:
            desk.post("type", type=kind)
        assert desk.submit({"total": total}, reason="Checked").status_code == 200
        work()

    return change


@pytest.fixture
def admin(client_as):
    return client_as("admin")


@pytest.fixture
def hook(admin, receiver):
    def add(**options):
        hook = {"url": receiver.url, "allow_private": True, "layout": "Books", **options}
        return f"/api/v1/webhooks/{admin.post('/api/v1/webhooks/', hook).json()['id']}/"

    return add


@pytest.fixture
def later(work):
    """Give each waiting message its next try, the newest first."""

    def try_again():
        for job in Job.objects.filter(step="send_webhook").order_by("-subject"):
            Job.objects.filter(pk=job.pk).update(free_at=timezone.now())
            work()

    return try_again


def sums(receiver):
    return [[row["Sum"] for row in body["data"]["rows"]] for body in receiver.bodies]


@pytest.mark.parametrize("ending", ["corrected", "withdrawn"])
def test_a_refused_correction_leaves_the_booked_amount_to_be_reversed(
    approve, answer, correct, withdraw, export_new, ending
):
    approve("a.pdf"), export_new(), answer("booked")
    correct("6"), export_new(), answer("refused")

    correct("7") if ending == "corrected" else withdraw("a.pdf")

    rows = export_new("csv", layout="Books").decode().split()
    assert rows == (["-5.00", "7.00"] if ending == "corrected" else ["-5.00"])


def test_what_was_refused_and_never_booked_is_not_reversed(approve, answer, correct, export_new):
    approve("a.pdf"), export_new(), answer("refused"), correct("6")

    assert export_new("csv", layout="Books") == b"6.00\r\n"


def test_a_refused_document_that_is_booked_after_all_is_not_delivered_again(
    approve, answer, manager, export_new
):
    approve("a.pdf"), export_new(), answer("refused")

    assert answer("booked") == 200

    desk = Desk(manager)
    assert (desk.next(), desk.concerns()) == ("a.pdf", ["booked"])
    desk.submit()
    assert export_new() == b""


def test_a_receiver_s_refusal_reaches_a_person_and_undoes_nobody_else_s_copy(
    hook, receiver, approve, correct, work, manager, export_new
):
    hook()
    receiver.answers.append(REFUSED)
    approve("a.pdf"), export_new(), work()
    desk = Desk(manager)
    desk.next()
    assert "The period is closed" in desk.form["concerns"][0]["message"]

    correct("6")

    assert sums(receiver) == [["5.00"], ["6.00"]]
    assert export_new("csv", layout="Books").split() == [b"-5.00", b"6.00"]


def test_a_correction_that_a_receiver_refused_reversed_nothing(
    hook, receiver, approve, correct, work
):
    hook()
    receiver.answers += [(200, {}), REFUSED]

    approve("a.pdf"), work(), correct("6"), correct("7")

    assert sums(receiver) == [["5.00"], ["-5.00", "6.00"], ["-5.00", "7.00"]]


@pytest.mark.parametrize(("second", "rows"), [(REFUSED, ["6.00"]), ((200, {}), ["-5.00", "6.00"])])
def test_a_correction_waits_for_the_answer_to_what_it_would_reverse(
    hook, receiver, approve, correct, work, later, second, rows
):
    hook()
    receiver.answers += [DOWN, second]

    approve("a.pdf"), work(), correct("6"), later(), later()

    assert sums(receiver) == [["5.00"], ["5.00"], rows]


def test_a_failed_message_is_not_sent_again_after_its_correction(
    hook, admin, receiver, approve, correct, work, monkeypatch
):
    monkeypatch.setattr("delivery.sending.BACK_OFF_SECONDS", ())
    url = hook()
    receiver.answers.append(DOWN)
    approve("a.pdf"), work(), correct("6")

    assert admin.post(url + "resend/").status_code < 300
    work()

    assert sums(receiver) == [["5.00"], ["6.00"]]


def test_whoever_takes_one_type_hears_that_a_document_has_become_another(
    hook, receiver, approve, correct, work, manager
):
    def feed(kind):
        entries = manager.get("/api/v1/feed/", {"document_type": kind}).json()["results"]
        return [(each["type"], each["data"].get("type")) for each in entries]

    hook(document_types=["receipt"])
    approve("a.pdf"), work(), correct("6", "invoice")

    assert feed("receipt") == [("document.approved", "receipt"), ("document.rejected", None)]
    assert feed("invoice") == [("document.repaired", "invoice")]
    assert receiver.bodies[1]["type"] == "document.rejected"
    correct("7", "receipt")
    assert sums(receiver) == [["5.00"], ["-5.00"], ["7.00"]]


def test_narrowing_a_webhook_s_types_withdraws_nothing(
    hook, admin, receiver, approve, correct, work, later
):
    url = hook()
    receiver.answers.append(DOWN)
    approve("a.pdf"), work()
    assert admin.patch(url, {"document_types": ["invoice"]}).status_code == 200

    later(), correct("6")

    assert sums(receiver) == [["5.00"], ["5.00"]]
