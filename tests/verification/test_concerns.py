from documents.models import Document, ValueSet
from tests.samples import invoice_pdf, text_pdf
from tests.verification.desk import NEW_IBAN, OLD_IBAN, stops


def test_the_later_of_two_with_one_supplier_and_number_links_to_the_first(send_bills, ann, bob):
    send_bills(
        {"a": {"invoice_number": "A-1"}, "b": {"supplier": "NORTHWIND.", "invoice_number": "a 1"}}
    )
    ann.next()
    bob.next()

    assert ann.concerns() == []
    assert [(c["kind"], c["document"]) for c in bob.form["concerns"]] == [
        ("duplicate", ann.form["id"])
    ]
    bob.edit({"field": "invoice_number", "value": "A-2"})
    assert bob.concerns() == []


def test_another_supplier_makes_no_duplicate_and_a_rejected_copy_is_named(send_bills, ann):
    number = {"invoice_number": "1"}
    send_bills({"rejected": number, "other": {"supplier": "Contoso", **number}, "c": number})
    ann.next()
    ann.post("reject", reason="Unreadable")
    ann.next()
    ann.submit()

    assert (ann.next(), ann.concerns()) == ("c.pdf", ["rejected_before"])


def test_a_known_supplier_s_new_iban_is_flagged(send_bills, ann):
    same = OLD_IBAN.replace(" ", "")
    send_bills({"a": {"iban": OLD_IBAN}, "b": {"iban": same}, "c": {"iban": NEW_IBAN}})
    seen = []
    while ann.next():
        seen.append(ann.concerns())
        ann.submit(reason="Phoned them")

    assert seen == [["new_account"], [], ["changed_iban"]]


def test_a_taught_supplier_is_a_known_one(send_bills, upload, ann):
    gold = [{"file": "old.pdf", "fields": {"supplier": "Northwind", "iban": OLD_IBAN}}]
    upload({"old.pdf": invoice_pdf()}, document_type="bill", mode="teach", gold=gold)
    send_bills({"a": {"iban": NEW_IBAN}})
    ann.next()

    assert ann.concerns() == ["changed_iban"]


def test_a_document_like_nothing_known_goes_to_a_person_to_confirm(upload, ann):
    upload({"poem.pdf": text_pdf(["The sea is calm tonight", "The tide is full"])})
    ann.next()

    assert "unsure_type" in ann.concerns()
    assert ann.submit().status_code == 200
    assert not Document.objects.get().type_unsure


def test_a_notice_on_the_machine_values_is_a_concern(send_bills, ann):
    send_bills({"a": {}})
    notice = {"kind": "word_limit", "message": "Only 4,000 words were searched."}
    ValueSet.objects.update(notices=[notice])

    ann.next()

    (concern,) = ann.form["concerns"]
    assert (concern["label"], concern["message"]) == ("Word limit", notice["message"])
    assert ann.submit().status_code == 200


def test_an_invoice_without_a_total_is_a_concern_that_a_person_can_pass(upload, manager, ann):
    policy = {"auto_approval": "fixed", "thresholds": {"*": 0.9}}
    manager.patch("/api/v1/document-types/invoice/policy/", policy)
    sure = {"file": "a.pdf", "fields": {"supplier": {"value": "Northwind", "confidence": 1}}}
    upload({"a.pdf": invoice_pdf()}, document_type="invoice", predictions=[sure])
    assert stops(Document.objects.get()) == ["no_total"]

    ann.next()
    ann.edit({"field": "total", "value": "120.00"})
    assert ann.concerns() == []
    ann.edit({"field": "total", "value": None})

    assert (ann.concerns(), ann.submit().status_code) == (["no_total"], 200)
