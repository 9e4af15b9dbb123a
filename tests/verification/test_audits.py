import random

import pytest

from documents.models import Document
from metrics.outcomes import stale_documents
from tests.samples import invoice_pdf
from tests.verification.desk import Desk
from verification.models import Audit

BILL = {
    "name": "bill",
    "fields": [
        {"name": "number", "type": "code"},
        {"name": "total", "type": "amount"},
        {
            "name": "items",
            "type": "table",
            "columns": [{"name": "what", "type": "text"}, {"name": "amount", "type": "amount"}],
        },
    ],
}
ROWS = [{"what": "Bolts", "amount": "20.00"}, {"what": "Nuts", "amount": "100.00"}]
DELIVERED = {"number": "ZX-4711", "total": "120.00", "items": ROWS}


@pytest.fixture
def approve(manager, client_as, upload):
    """Deliver documents through the reviewer `rita`, all drawn for audit unless a rate is given."""
    manager.post("/api/v1/document-types/", BILL)
    rita = client_as("reviewer", name="rita")

    def run(count=1, rate=1):
        manager.patch("/api/v1/document-types/bill/policy/", {"audit_rate": rate})
        files = {f"{number}.pdf": invoice_pdf(number=number) for number in range(count)}
        upload(
            files,
            document_type="bill",
            predictions=[{"file": name, "fields": DELIVERED} for name in files],
        )
        for _ in files:
            review = rita.post("/api/v1/reviews/next/").json()
            rita.post(f"/api/v1/reviews/{review['id']}/submit/", {"version": review["version"]})
        return review["id"]

    return run


@pytest.fixture
def otto(client_as):
    return client_as("reviewer", name="otto")


def key(client, fields, seconds=90):
    audit = client.post("/api/v1/audits/next/").json()
    answer = {"version": audit["version"], "fields": fields, "seconds": seconds}
    return client.post(f"/api/v1/audits/{audit['id']}/submit/", answer).json()


def events(manager):
    return [entry["type"] for entry in manager.get("/api/v1/feed/").json()["results"]]


def test_a_share_of_documents_is_drawn_and_delivery_does_not_wait(manager, approve):
    random.seed(3)

    approve(count=24, rate=0.25)

    assert 2 <= Audit.objects.count() <= 12
    assert events(manager) == ["document.approved"] * 24


def test_a_test_set_is_never_audited(manager, upload):
    manager.patch("/api/v1/document-types/invoice/policy/", {"audit_rate": 1})
    upload(
        {"a.pdf": invoice_pdf()},
        document_type="invoice",
        gold=[{"file": "a.pdf", "fields": {"total": "1"}}],
    )
    review = manager.post("/api/v1/reviews/next/").json()

    assert (
        manager.post(
            f"/api/v1/reviews/{review['id']}/submit/", {"version": review["version"]}
        ).status_code
        == 200
    )
    assert not Audit.objects.exists()


def test_nobody_audits_what_they_reviewed_or_looked_at(approve, client_as, manager):
    pk = approve()
    manager.get(f"/documents/{pk}/")

    for person in (client_as("reviewer", name="rita"), manager):
        assert person.post("/api/v1/audits/next/").status_code == 204
        assert person.post(f"/api/v1/audits/{pk}/claim/").status_code == 404


@pytest.mark.parametrize("role", ["reviewer", "manager"])
@pytest.mark.parametrize(
    "place",
    [
        "/documents/{}/",
        "/api/v1/documents/{}/",
        "/api/v1/documents/{}/history/",
        "/api/v1/touch-points/?document={}",
    ],
)
def test_values_seen_before_the_draw_rule_a_person_out(
    send_bills, manager, ann, client_as, role, place
):
    manager.patch("/api/v1/document-types/bill/policy/", {"audit_rate": 1})
    send_bills({"a": {}})
    ann.next()
    ann.edit({"field": "supplier", "value": "Acme"})
    onlooker = client_as(role, name="onlooker")

    seen = onlooker.get(place.format(ann.form["id"]))
    ann.submit()

    assert "Acme" in seen.text or "Northwind" in seen.text
    assert onlooker.post("/api/v1/audits/next/").status_code == 204
    assert client_as(role, name="stranger").post("/api/v1/audits/next/").status_code == 200


def test_the_touch_point_list_costs_a_manager_only_the_audits_that_it_shows(
    send_bills, manager, ann
):
    manager.patch("/api/v1/document-types/bill/policy/", {"audit_rate": 1})
    send_bills({"edited": {}, "untouched": {}})
    for fields in ({"supplier": "Acme"}, {}):
        ann.next()
        ann.submit(fields)
    assert manager.get("/api/v1/audits/queue/").json()["waiting"] == 2

    manager.get("/api/v1/touch-points/")

    assert manager.get("/api/v1/audits/queue/").json()["waiting"] == 1
    assert manager.post("/api/v1/audits/next/").json()["file"] == "untouched.pdf"


@pytest.mark.parametrize("role", ["reviewer", "manager"])
def test_the_auditor_finds_no_earlier_value_anywhere(approve, client_as, role):
    pk = approve()
    auditor = client_as(role, name="auditor")

    form = auditor.post("/api/v1/audits/next/").json()

    assert form["fields"] == {"number": None, "total": None, "items": []}
    places = [
        f"/documents/{pk}/",
        f"/api/v1/documents/{pk}/",
        "/api/v1/documents/",
        "/api/v1/touch-points/",
    ]
    assert not any(b"ZX-4711" in auditor.get(place).content for place in places)
    assert b"ZX-4711" in client_as("admin").get(places[1]).content
    assert auditor.post(f"/api/v1/reviews/{pk}/reopen/").status_code == 404


def test_an_audit_that_agrees_is_truth_and_its_time_is_audit_time(approve, otto, manager):
    approve()

    keyed = key(otto, {"number": "zx-4711", "total": "120", "items": ROWS[::-1]})

    assert keyed == {"disputed": False}
    final = manager.get("/api/v1/reports/summary/").json()["machine_plus_human"]
    assert (final["tp"], final["fp"], final["fn"], final["truth"]) == (6, 0, 0, "audit")
    assert manager.get("/api/v1/reports/roi/").json()["audit_seconds"] == 90
    assert events(manager) == ["document.approved"]


def test_a_settled_dispute_repairs_the_delivery_and_still_counts_the_errors(approve, otto, manager):
    pk = approve()
    key(
        otto,
        {
            "number": "ZX-4712",
            "total": "125.00",
            "items": [ROWS[0], {"what": "Nuts", "amount": "1"}, {"what": "Oil", "amount": "5"}],
        },
    )
    assert manager.get("/api/v1/reports/summary/").json()["machine_plus_human"] is None
    (disputed,) = manager.get("/api/v1/audits/disputed/").json()["results"]
    assert [(each["key"], each["delivered"], each["audit"]) for each in disputed["disputes"]] == [
        ("number", "ZX-4711", "ZX-4712"),
        ("total", "120.00", "125.00"),
        ("items.2.amount", "100.00", "1"),
        ("items.3", None, "Oil · 5"),
    ]

    rulings = {
        "number": "delivered",
        "total": "audit",
        "items.2.amount": {"value": "1,000.00"},
        "items.3": "audit",
    }
    settled = manager.post(f"/api/v1/audits/{pk}/settle/", {"rulings": rulings})

    assert settled.json() == {"repaired": True}
    repair = manager.get("/api/v1/feed/").json()["results"][1]
    assert repair["type"] == "document.repaired"
    assert repair["data"]["fields"]["total"]["value"] == "125.00"
    assert [row["amount"]["value"] for row in repair["data"]["fields"]["items"]] == [
        "20.00",
        "1000.00",
        "5",
    ]
    # Delivered: 4 right, the total and one amount wrong, and the 2 cells of a row missed.
    final = manager.get("/api/v1/reports/summary/").json()["machine_plus_human"]
    assert (final["tp"], final["fp"], final["fn"]) == (4, 2, 4)
    assert Audit.objects.get().own_errors == 2
    assert stale_documents() == []
    assert manager.post(f"/api/v1/audits/{pk}/settle/", {"rulings": rulings}).status_code == 409


def test_a_dispute_left_without_a_ruling_settles_nothing(approve, otto, manager):
    pk = approve()
    key(otto, DELIVERED | {"number": None, "total": "7"})

    response = manager.post(f"/api/v1/audits/{pk}/settle/", {"rulings": {"total": "audit"}})

    assert (response.status_code, response.json()["detail"]) == (400, "Number needs a ruling.")
    assert Audit.objects.get().settled_at is None


def test_an_auditor_can_find_the_type_wrong(approve, otto, manager):
    pk = approve()
    audit = otto.post("/api/v1/audits/next/").json()
    otto.post(f"/api/v1/audits/{pk}/type/", {"version": audit["version"], "type": "receipt"})
    key(otto, {"merchant": "Corner Shop"})

    manager.post(f"/audits/{pk}/settle/", {"_type": "audit"}, format="multipart")

    final = Document.objects.get().final.record
    assert (final.type, final.fields["merchant"].value) == ("receipt", "Corner Shop")


def test_erasure_takes_the_keyed_values_too(approve, otto, manager):
    pk = approve()
    key(otto, {"number": "SECRET"})

    manager.post(f"/documents/{pk}/delete/")

    assert Audit.objects.values_list("fields", "seconds").get() == (None, 90)
    assert manager.get("/api/v1/audits/disputed/").json()["results"] == []


def test_a_team_of_one_is_told_what_it_needs(manager):
    assert b"gold data, or add a second person" in manager.get("/audits/").content


def test_a_withheld_document_s_page_says_why(approve, otto):
    response = otto.get(f"/documents/{approve()}/")

    assert response.status_code == 403
    assert "waiting for a blind audit" in response.text


def test_a_document_that_is_reopened_and_rejected_is_not_audited(approve, otto, client_as):
    pk, rita = approve(), Desk(client_as("reviewer", name="rita"))
    rita.form = {"id": pk}
    rita.reopen()

    rita.post("reject", reason="Not ours")

    assert otto.post("/api/v1/audits/next/").status_code == 204


def test_the_audit_starts_on_the_type_that_was_delivered_last(approve, otto, client_as):
    pk, rita = approve(), Desk(client_as("reviewer", name="rita"))
    rita.form = {"id": pk}
    rita.reopen()
    rita.post("type", type="receipt")
    rita.submit(reason="As printed")

    assert otto.post("/api/v1/audits/next/").json()["type"] == "receipt"


def test_the_history_says_who_audited_and_who_settled(approve, otto, manager):
    pk = approve()
    key(otto, DELIVERED | {"total": "7"})
    manager.post(f"/api/v1/audits/{pk}/settle/", {"rulings": {"total": "delivered"}})

    history = manager.get(f"/api/v1/documents/{pk}/history/").json()

    last = [(entry["person"], entry["action"]) for entry in history[-2:]]
    assert last == [("otto", "audited"), ("manager", "settled")]


@pytest.mark.parametrize("route", ["feed/", "batches/{}/export.csv"])
def test_whoever_was_delivered_a_document_is_not_offered_its_audit(approve, manager, route):
    batch = Document.objects.get(pk=approve()).batch_id
    assert manager.get("/api/v1/audits/queue/").json()["waiting"] == 1

    manager.get("/api/v1/" + route.format(batch)).getvalue()

    assert manager.post("/api/v1/audits/next/").status_code == 204


def test_neither_with_an_empty_box_settles_nothing(approve, otto, manager):
    pk = approve()
    key(otto, DELIVERED | {"total": "7"})

    page = manager.post(f"/audits/{pk}/settle/", {"total": "other"}, format="multipart")
    assert "type the right value" in page.text
    manager.post(f"/audits/{pk}/settle/", {"total": "empty"}, format="multipart")

    assert Document.objects.get().final.record.fields["total"] is None
