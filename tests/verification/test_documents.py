from datetime import UTC, datetime

import pytest

from documents.models import Document, SearchEntry
from extraction.models import CLASSIFIER, ExtractionContext, ModelVersion
from tests.samples import invoice_pdf, text_pdf
from tests.verification.desk import ROWS
from verification.models import Audit


@pytest.fixture
def found(send_bills, upload, ann, manager):
    send_bills({"one": {"invoice_number": "A-77"}, "two": {"supplier": "Müller & Söhne"}})
    upload({"till.pdf": text_pdf(["Cafe"])}, document_type="receipt", reference="ERP-5")
    ann.next()
    ann.submit({"invoice_number": "B-88"})

    def find(**filters):
        listed = manager.get("/api/v1/documents/", filters).json()["results"]
        page = manager.get("/documents/", filters).context["page"]
        assert [document.name for document in page] == [each["file"] for each in listed]
        return [each["file"] for each in listed]

    return find


def test_documents_are_found_by_name_reference_and_current_value(found):
    assert found(q="TILL") == found(q="erp-5") == ["till.pdf"]
    assert (found(q="b-88"), found(q="A-77")) == (["one.pdf"], [])
    assert found(q="Müller & Söhn") == ["two.pdf"]
    assert found(q="invoice_number") == found(q="%") == found(q='(["') == []


def test_documents_are_filtered(found):
    assert found() == found(**{"from": "2020-01-01"}) == ["till.pdf", "two.pdf", "one.pdf"]
    assert found(type="bill", state="review") == ["two.pdf"]
    assert found(document_type="receipt") == found(reference="ERP-5") == ["till.pdf"]
    assert found(reference="ERP") == []
    assert found(reviewer="ann") == ["one.pdf"]
    assert found(to="2020-01-01") == found(batch=99) == []


def test_a_bad_filter_is_named(manager):
    for name, value in (("from", "soon"), ("to", "01/02/2024"), ("type", "nope")):
        assert list(manager.get("/api/v1/documents/", {name: value}).json()) == [name]
    assert "From: Enter a valid date" in manager.get("/documents/?from=soon").text
    assert manager.get(f"/documents/?batch={10**30}").status_code == 200


def test_only_managers_see_the_truth(send_bills, ann, manager):
    gold = [{"file": "a.pdf", "fields": {"invoice_number": "TRUE-1"}}]
    send_bills({"a": {"invoice_number": "X"}}, gold=gold)
    ann.next()
    pk = ann.form["id"]

    assert "TRUE-1" not in str(ann.form)
    for url in (f"/documents/{pk}/", f"/api/v1/documents/{pk}/"):
        assert "TRUE-1" in manager.get(url).text
        assert "TRUE-1" not in ann.client.get(url).text
    assert ann.client.get("/api/v1/documents/?q=TRUE-1").json()["results"] == []


def test_gold_machine_and_final_rows_stand_side_by_side(send_bills, ann, manager):
    gold = [{"file": "a.pdf", "fields": {"items": [ROWS[1], ROWS[0] | {"amount": "81"}]}}]
    send_bills({"a": {"items": ROWS}}, gold=gold)
    ann.next()
    paper, stapler = ann.row_ids()
    ann.submit({"items": [{"_id": paper, "amount": "81.00"}, {"_id": stapler}]})

    lines = manager.get(f"/documents/{ann.form['id']}/?field=items.amount").context["lines"]

    amounts = [line.values for line in lines if line.path == "items.amount"]
    assert [[(shown.value.value, shown.differs) for shown in row] for row in amounts] == [
        [("20.00", False), ("20.00", False), ("20.00", False)],
        [("81", False), ("80.00", True), ("81.00", False)],
    ]
    assert [line.path for line in lines if line.differs] == ["items.amount"]


def test_the_history_says_who_changed_what_and_keeps_their_text_as_text(send_bills, ann, bob):
    send_bills({"a": {}})
    ann.next()
    ann.edit({"field": "supplier", "value": "<b>Acme</b>"})
    ann.post("skip")
    bob.next()
    bob.submit()
    pk = ann.form["id"]

    history = bob.client.get(f"/api/v1/documents/{pk}/history/").json()

    assert [(entry["person"], entry["action"], entry["new"]) for entry in history] == [
        ("manager", "uploaded", None),
        ("ann", "claimed", None),
        ("ann", "update", "<b>Acme</b>"),
        ("ann", "skipped", None),
        ("bob", "claimed", None),
        ("bob", "approved", None),
    ]
    assert "<ins>&lt;b&gt;Acme&lt;/b&gt;</ins>" in bob.client.get(f"/documents/{pk}/").text


def test_a_document_is_hidden_from_those_who_may_not_see_it(send_bills, ann, client_as):
    send_bills({"a": {}})
    ann.next()
    pk = ann.form["id"]

    for client in (client_as("uploader"), client_as("reviewer", only_types=["receipt"])):
        assert client.get("/api/v1/documents/").json()["results"] == []
        for url in (f"/documents/{pk}/", f"/api/v1/documents/{pk}/"):
            assert client.get(url).status_code == 404
        assert client.get(f"/api/v1/documents/{pk}/search/?q=a").status_code == 404
    assert ann.client.delete(f"/api/v1/documents/{pk}/").status_code == 403


def test_a_failed_file_s_page_gives_the_cause(upload, manager):
    (problem,) = upload({"empty.pdf": b""}, document_type="invoice")["problems"]

    assert problem["reason"] in manager.get(f"/documents/{problem['document']}/").text


def test_text_is_found_across_words_and_pages_whatever_its_accents(upload, ann):
    upload({"a.pdf": text_pdf(["Cafe Noir"], ["Tea"], ["CAFÉ NOIR"])}, document_type="receipt")
    ann.next()

    hits = ann.client.get(f"/api/v1/documents/{ann.form['id']}/search/?q=cafe no").json()["hits"]

    assert [hit["page"] for hit in hits] == [1, 3]


def test_ocr_reads_a_drawn_box(upload, ann):
    upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    ann.next()

    url = f"/api/v1/documents/{ann.form['id']}/pages/1/read/"
    words = ann.client.post(url, {"box": [0.08, 0.075, 0.5, 0.103]}).json()["words"]

    assert [word["text"] for word in words] == ["Northwind", "Supplies", "Ltd"]


def test_a_date_or_an_amount_is_found_in_any_spelling(upload, ann):
    pdf = text_pdf(["Total 250.00 on 03/16/24"], ["March 15, 2024"], ["$1,250.00"], ["03/15/24"])
    upload({"a.pdf": pdf}, document_type="invoice")
    ann.next()

    def pages(field, value):
        asked = {"q": value, "type": "invoice", "field": field}
        found = ann.client.get(f"/api/v1/documents/{ann.form['id']}/search/", asked)
        return [hit["page"] for hit in found.json()["hits"]]

    assert (pages("due_date", "2024-03-15"), pages("items.amount", "1250")) == ([2, 4], [3])


def test_the_page_says_when_a_search_is_cut_short(send_bills, manager, monkeypatch):
    monkeypatch.setattr("verification.views.documents.MOST_FOUND", 2)
    send_bills({"a": {}, "b": {}, "c": {}})

    response = manager.get("/documents/?q=northwind")

    assert [document.name for document in response.context["page"]] == ["c.pdf", "b.pdf"]
    assert "The newest 2 documents found." in response.text
    assert manager.get("/api/v1/documents/?q=northwind").json()["count"] == 3


def test_a_day_is_the_service_s_own(send_bills, manager, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    send_bills({"a": {}})
    # Half past midnight on the 16th in Tokyo.
    Document.objects.update(created_at=datetime(2024, 3, 15, 15, 30, tzinfo=UTC))

    def count(first, last):
        return manager.get("/api/v1/documents/", {"from": first, "to": last}).json()["count"]

    assert (count("2024-03-16", "2024-03-16"), count("0001-01-01", "9999-12-31")) == (1, 1)
    assert (count("2024-03-15", "2024-03-15"), count("2024-03-17", "2024-03-17")) == (0, 0)


def test_the_page_says_what_sorted_the_document(upload, manager):
    upload({"a.pdf": invoice_pdf()})
    upload({"b.pdf": invoice_pdf(number="B")}, document_type="invoice")
    sorted_, given = Document.objects.order_by("pk")
    Document.objects.filter(pk=sorted_.pk).update(type_confidence=0.896)

    assert "Untrained classifier, 89% sure" in manager.get(f"/documents/{sorted_.pk}/").text
    version = ModelVersion.objects.create(model=CLASSIFIER, number=3, seed=1)
    ExtractionContext.objects.update(classifier=version)
    assert "Classifier version 3, 89% sure" in manager.get(f"/documents/{sorted_.pk}/").text
    assert "Sorted by" not in manager.get(f"/documents/{given.pk}/").text


def test_documents_sort_by_their_values_with_the_empty_ones_last(upload, manager):
    values = {"a": ("B-2", "2024-01-31", "900.00"), "b": ("A-1", "2024-02-01", "1000"), "c": ()}
    names = ("invoice_number", "issue_date", "total")
    upload(
        {f"{name}.pdf": invoice_pdf(number=name) for name in values},
        document_type="invoice",
        predictions=[
            {"file": f"{name}.pdf", "fields": dict(zip(names, given, strict=False))}
            for name, given in values.items()
        ],
    )

    def order(key):
        listed = manager.get("/api/v1/documents/", {"sort": key}).json()["results"]
        return "".join(each["file"][0] for each in listed)

    assert [order(key) for key in ("total", "date", "-number")] == ["abc"] * 3
    assert [order(key) for key in ("-total", "-date", "number")] == ["bac"] * 3
    assert "1,000" in manager.get("/documents/").text


def test_the_list_hides_values_from_a_manager_who_could_audit_them(send_bills, ann, manager):
    send_bills({"a": {"invoice_number": "A-77"}})
    ann.next()
    ann.submit()
    defaults = {"definition": Document.objects.get().final.definition, "rate": 1}
    Audit.objects.get_or_create(document_id=ann.form["id"], defaults=defaults)

    for url in ("/documents/", "/api/v1/documents/"):
        assert "A-77" not in manager.get(url).text
        assert "A-77" in ann.client.get(url).text


def test_erasure_removes_a_document_from_the_index(send_bills, manager):
    send_bills({"a": {}})
    assert SearchEntry.objects.exists()

    manager.delete(f"/api/v1/documents/{Document.objects.get().pk}/")

    assert not SearchEntry.objects.exists()


def test_rows_are_named_by_their_place_on_the_review_screen(send_bills, ann):
    send_bills({"a": {"items": ROWS}})
    ann.next()
    paper, stapler = ann.row_ids()
    ann.edit(
        {"field": "items", "operation": "delete_row", "row": paper},
        {"field": "items.amount", "row": stapler, "value": "21"},
        {"field": "items", "operation": "add_row", "row": "new"},
        {"field": "items.description", "row": "new", "value": "Ink"},
    )
    url = f"/documents/{ann.form['id']}/"

    def titles():
        return [
            each["title"] for each in ann.client.get(f"/api/v1{url}history/").json() if each["row"]
        ]

    named = [
        "Amount, a deleted row of Items",
        "Amount, row 1 of Items",
        "Description, row 2 of Items",
    ]
    assert titles()[1:] == named
    ann.submit()
    assert titles()[1:] == named
    sections = dict.fromkeys(line.section for line in ann.client.get(url).context["lines"])
    assert list(sections)[1:] == [
        "Items, row 1",
        "Items, row 2",
        "Items, machine row 1, deleted",
    ]


def test_a_long_table_is_paged_and_opens_where_the_field_differs(send_bills, ann):
    send_bills({"a": {"items": [{"quantity": str(number)} for number in range(1, 121)]}})
    ann.next()
    ann.edit({"field": "items.quantity", "row": ann.row_ids()[110], "value": "7"})
    ann.submit()

    def shown(**query):
        lines = ann.client.get(f"/documents/{ann.form['id']}/", query).context["lines"]
        sections = [line.section for line in lines if line.section]
        return sections[0], len(sections)

    assert shown() == ("Items, row 1", 50)
    assert shown(field="items.quantity") == shown(rows=3) == ("Items, row 101", 20)
