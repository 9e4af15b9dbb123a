"""A bank account passes unseen only if a person has confirmed it for that sender."""

import hashlib
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import transaction
from django.utils import timezone

from documents.models import Document
from lists.models import ConfirmedAccount, DocumentKeys, Sender
from lists.senders import sender_of
from tests.reading.einvoices.samples import IBAN, ubl
from tests.samples import invoice_pdf
from tests.verification.desk import NEW_IBAN, OLD_IBAN, fresh, stops
from verification.erasing import erase_review_data
from verification.models import Evidence

ACME_TAX_ID, OTHER_TAX_ID = "GB123456782", "DE136695976"


def test_a_first_account_stops_until_a_person_approves_it(arrive, ann):
    assert stops(arrive()) == stops(arrive()) == ["new_account"]
    ann.next()
    assert ann.submit().status_code == 200

    assert stops(arrive(supplier="ACME LIMITED", iban=OLD_IBAN.replace(" ", ""))) == []
    assert stops(arrive(supplier="Acme Limited", iban=NEW_IBAN)) == ["changed_iban"]
    assert stops(arrive(supplier="Contoso")) == ["new_account"]
    assert "new_account" in stops(arrive(supplier=None))


def test_a_changed_account_takes_a_reason_and_only_then_is_trusted(approved, arrive, ann):
    arrive(iban=NEW_IBAN)
    ann.next()

    refusal = ann.submit()
    (concern,) = refusal.json()["concerns"]
    assert (refusal.status_code, concern["document"]) == (400, approved.pk)
    assert stops(arrive(iban=NEW_IBAN)) == ["changed_iban"]
    assert ann.submit(reason="Confirmed by phone").status_code == 200
    assert stops(arrive(iban=NEW_IBAN)) == stops(arrive()) == []


def test_emptying_the_supplier_is_no_way_round_the_reason(approved, arrive, ann):
    arrive(iban=NEW_IBAN)
    ann.next()

    assert ann.submit({"supplier": None}).status_code == 400
    assert ann.submit({"supplier": None}, reason="Confirmed by phone").status_code == 200


def test_typing_another_account_into_a_submit_takes_a_reason_too(approved, arrive, ann):
    arrive(total="lots")
    ann.next()

    assert ann.submit({"total": "5", "iban": NEW_IBAN}).status_code == 400


@pytest.mark.parametrize(
    "printed",
    [
        {"supplier": "Acme Ltd", "supplier_tax_id": OTHER_TAX_ID},
        {"supplier": "Stranger", "supplier_tax_id": ACME_TAX_ID},
        {"supplier": "Stranger", "supplier_tax_id": "123 4567 82"},
    ],
)
def test_a_known_name_or_tax_id_lends_nothing_to_a_stranger_s_account(arrive, ann, printed):
    arrive(supplier_tax_id=ACME_TAX_ID)
    arrive(supplier="Stranger", supplier_tax_id=OTHER_TAX_ID, iban=NEW_IBAN)
    while ann.next():
        ann.submit()

    assert stops(arrive(iban=NEW_IBAN, **printed)) == ["changed_iban"]


@pytest.mark.parametrize(
    ("by_retention", "kinds"), [(True, ["duplicate", "changed_iban"]), (False, ["new_account"])]
)
def test_retention_keeps_what_is_known_of_a_sender(approved, arrive, by_retention, kinds):
    with transaction.atomic():
        erase_review_data(approved, by_retention=by_retention)
    Document.objects.update(erased_at=timezone.now())

    assert stops(arrive(invoice_number="N1", iban=NEW_IBAN)) == kinds


@pytest.mark.parametrize("slip", ["withdrawn", "corrected"])
def test_taking_back_an_approval_takes_back_its_account(approved, arrive, boss, slip):
    if slip == "withdrawn":
        boss.move(approved, "withdraw", reason="Fraud")
    else:
        boss.reopen(approved.pk)
        boss.submit({"iban": NEW_IBAN}, reason="Misread")

    assert stops(arrive()) == ["new_account" if slip == "withdrawn" else "changed_iban"]


def test_a_rejected_invoice_stops_when_it_comes_again(approved, arrive, boss):
    fraud = arrive(invoice_number="F-1", total="900.00")
    boss.move(fraud, "withdraw", reason="Fraud")

    for changes in ({"invoice_number": "F 1"}, {"total": "900"}):
        again = arrive(**changes)
        assert stops(again) == ["rejected_before"]
    assert stops(arrive()) == []
    Document.objects.filter(pk=fraud.pk).update(finished_at=timezone.now() - timedelta(days=91))
    assert stops(arrive(total="900.00")) == []


def test_a_second_copy_of_a_receipt_stops(arrive):
    receipt = {"merchant": "Corner Shop", "date": "2026-03-01", "total": "4.50"}

    assert stops(arrive("receipt", **receipt)) == []
    assert stops(arrive("receipt", **receipt | {"total": "4.5"})) == ["duplicate"]
    assert stops(arrive("receipt", **receipt | {"date": "2026-03-02"})) == []
    assert stops(arrive("receipt", **receipt | {"merchant": "Bakery"})) == []


def test_two_invoices_of_one_day_and_total_are_told_apart_by_number(approved, arrive):
    assert stops(arrive(total="11.00")) == []


@pytest.mark.parametrize("names", [("vendor_address", "vendor_name"), ("customer", "company")])
def test_the_checks_use_the_supplier_whatever_comes_first(manager, arrive, ann, names):
    other, supplier = names
    fields = [{"name": name, "type": "text"} for name in (*names, "iban")]
    manager.post("/api/v1/document-types/", {"name": "own", "fields": fields})
    arrive("own", iban=OLD_IBAN, **{other: "First", supplier: "Acme"})
    ann.next()
    ann.submit()

    assert stops(arrive("own", iban=OLD_IBAN, **{other: "Second", supplier: "Acme"})) == []
    assert stops(arrive("own", iban=OLD_IBAN, **{other: "First", supplier: "Other"})) != []


def test_amounts_that_do_not_add_up_stop_and_take_no_reason(approved, arrive, ann):
    assert stops(arrive(subtotal="87.39", tax="16.61", total="250000")) == ["sums"]
    ann.next()

    assert ann.submit().status_code == 200


@pytest.mark.parametrize(
    "ruling",
    [{"issue_date": {"value": "2027-01-01"}}, {"iban": "audit"}],
)
def test_settling_obeys_the_concerns(manager, approved, arrive, bob, ruling):
    manager.patch("/api/v1/document-types/invoice/policy/", {"audit_rate": 1})
    document = arrive(due_date="2026-04-01")
    audit = bob.client.post(f"/api/v1/audits/{document.pk}/claim/").json()
    keyed = {name: it and it.value for name, it in document.final.record.fields.items()}
    keyed |= {"total": "7", "issue_date": "2026-03-02", "iban": NEW_IBAN}
    url = f"/api/v1/audits/{document.pk}/"
    bob.client.post(f"{url}submit/", {"version": audit["version"], "fields": keyed})
    rulings = dict.fromkeys(["total", "issue_date", "iban"], "delivered") | ruling

    assert manager.post(f"{url}settle/", {"rulings": rulings}).status_code == 400
    assert fresh(document).truth is None
    settled = manager.post(f"{url}settle/", {"rulings": rulings, "reason": "As printed"})
    assert settled.json() == {"repaired": True}


def test_a_digest_cannot_be_guessed_without_the_secret(approved, arrive, settings):
    assert Sender.objects.get().name not in hashlib.sha256(b"acme").hexdigest()
    settings.SECRET_KEY = "another"

    assert not Sender.objects.filter(name=sender_of(*values_of(approved)).name).exists()


def values_of(document):
    return document.final.schema, document.final.record


def test_the_migration_works_out_what_the_service_would_have_stored(approved, arrive, ann):
    arrive()
    arrive(iban=NEW_IBAN)
    ann.next()
    ann.submit({"total": "1"}, reason="Phoned")
    arrive(supplier="Contoso")
    tables = {
        ConfirmedAccount: ("sender", "account", "document"),
        DocumentKeys: ("document", "sender", "number", "day", "total"),
        Evidence: ("document", "sender", "basis", "confidences", "counts", "reviewer_counts"),
    }

    def stored():
        return [list(it.objects.order_by("document").values(*tables[it])) for it in tables]

    before = stored()
    for model in (*tables, Sender):
        model.objects.all().delete()
    import_module("verification.migrations.0004_fill_senders_and_evidence").fill(apps, None)

    assert stored() == before
    assert list(map(len, before)) == [2, 4, 2]


def test_an_e_invoice_from_a_confirmed_sender_passes_once_a_manager_allows_it(manager, upload, ann):
    def send(number, content=None):
        xml = (content or ubl()).replace(b"E-17", number.encode())
        upload({f"{number}.xml": xml}, document_type="invoice")
        return Document.objects.latest("pk")

    assert send("E-1").state == "review"
    manager.patch("/api/v1/document-types/invoice/policy/", {"trust_e_invoices": True})
    assert stops(send("E-2")) == ["new_account", "sender"]
    ann.next()
    ann.submit()

    assert stops(send("E-3")) == []
    assert stops(send("E-3", ubl() + b" ")) == ["duplicate"]
    assert stops(send("E-4", ubl(total="5000.00"))) == ["e-invoice"]
    other_account = ubl().replace(IBAN.encode(), NEW_IBAN.encode())
    assert stops(send("E-5", other_account)) == ["changed_iban"]
    upload({"plain.pdf": invoice_pdf()}, document_type="invoice")
    assert Document.objects.latest("pk").state == "review"


def test_an_e_invoice_passes_with_its_usual_codes_and_not_without_them(manager, upload, work, ann):
    kinds = {"description": "text", "amount": "amount", "ledger": "code"}
    columns = [{"name": name, "type": kind} for name, kind in kinds.items()]
    fields = [
        {"name": "supplier", "type": "text"},
        {"name": "invoice_number", "type": "code"},
        {"name": "iban", "type": "code"},
        {"name": "items", "type": "table", "role": "line_items", "columns": columns},
    ]
    manager.post("/api/v1/document-types/", {"name": "coded", "fields": fields})
    manager.patch("/api/v1/document-types/coded/policy/", {"trust_e_invoices": True})

    def send(number, line=b"Brake pads", code="5400"):
        xml = ubl().replace(b"E-17", number).replace(b"Brake pads", line)
        upload({"a.xml": xml}, document_type="coded")
        document = Document.objects.latest("pk")
        if ann.next():
            ann.edit({"field": "items.ledger", "row": ann.row_ids()[0], "value": code})
            assert ann.submit().status_code == 200
            work()
        return document

    send(b"E-1")
    assert "is empty" in send(b"E-2", b"Window cleaning", "6330").decision.reasons[0]["message"]
    assert stops(send(b"E-3")) == ["confidence"]

    passed = send(b"E-4")
    assert passed.state == "auto_approved"
    assert passed.final.record.tables["items"][0].cells["ledger"].value == "5400"
