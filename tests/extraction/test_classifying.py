from documents.models import Document
from extraction.models import ModelVersion
from tests.extraction.papers import approve, claim, letters, machine_records, orders, statuses
from tests.samples import email, invoice_pdf, text_pdf

CLASSIFIER = "/api/v1/models/_classifier/"
RECEIPT = text_pdf(
    ["Corner Shop", "RECEIPT", "Cashier: Ann", "Total 4.20", "Cash 5.00", "Change 0.80"]
)
STRANGE = email("Zxqv lorem plorth quuxly 0x77 0x78", subject="zzz", sender="q@q.example")


def sorted_as(batch):
    documents = Document.objects.filter(batch=batch["id"])
    return {each.name: (each.document_type.name, each.type_unsure) for each in documents}


def test_hints_tell_the_built_in_types_apart_before_any_teaching(upload):
    batch = upload({"a.pdf": invoice_pdf(), "b.pdf": RECEIPT, "c.eml": STRANGE})

    found = sorted_as(batch)

    assert (found["a.pdf"][0], found["b.pdf"][0], found["c.eml"][1]) == ("invoice", "receipt", True)
    invoice = Document.objects.get(name="a.pdf")
    assert invoice.machine.record.fields["total"].value == "120.00"
    assert invoice.machine.type_confidence == invoice.type_confidence > 0.5


def test_taught_types_are_chosen_and_need_no_extractor(manager, upload, teach_letters):
    assert teach_letters({"complaint": 10, "enquiry": 10})["ready"]
    files, records = letters({"complaint": 2, "enquiry": 2}, start=40)

    batch = upload(files, mode="machine_only")

    found = {record["file"]: record["type"] for record in machine_records(manager, batch)}
    assert found == {record["file"]: record["type"] for record in records}
    assert list(ModelVersion.objects.values_list("model", "status")) == [
        ("_classifier", "published")
    ]


def test_a_document_like_nothing_known_goes_to_a_person(upload, teach_letters):
    teach_letters({"complaint": 10, "enquiry": 10})

    found = sorted_as(
        upload({"odd.pdf": text_pdf(["Zxqv plorth 77"]), **letters({"enquiry": 1}, 40)[0]})
    )

    assert found["odd.pdf"][1]
    assert found["enquiry40.eml"] == ("enquiry", False)


def test_a_manager_sets_how_sure_the_classifier_must_be(manager, upload, teach_letters):
    teach_letters({"complaint": 10, "enquiry": 10})
    assert manager.patch(CLASSIFIER, {"threshold": 0.99}).json()["threshold"] == 0.99

    assert sorted_as(upload(letters({"enquiry": 1}, 40)[0])) == {"enquiry40.eml": ("enquiry", True)}
    assert manager.patch(CLASSIFIER, {"threshold": 80}).status_code == 400
    assert manager.patch("/api/v1/models/invoice/", {"threshold": 0.5}).status_code == 400


def test_each_type_has_its_share_of_the_test_files(manager, teach_letters):
    teach_letters({"complaint": 15, "enquiry": 5})

    figures = manager.get(f"{CLASSIFIER}versions/1/").json()["figures"]

    assert (figures["labels"], figures["confusion"]) == (["complaint", "enquiry"], [[3, 0], [0, 1]])
    assert (figures["accuracy"], figures["baseline"]["accuracy"]) == (1, 0.75)
    cell = f"{CLASSIFIER}versions/1/test-files/?actual=complaint&predicted="
    assert [manager.get(cell + kind).json()["count"] for kind in figures["labels"]] == [3, 0]


def test_a_classifier_that_would_know_one_answer_is_not_trained(manager, upload, teach_letters):
    assert teach_letters({"complaint": 30})["ready"]

    assert statuses(manager, "_classifier") == {}
    assert "two types" in manager.post(f"{CLASSIFIER}versions/").json()["detail"]
    assert sorted_as(upload({"a.pdf": invoice_pdf()}))["a.pdf"][0] == "invoice"


def test_a_changed_type_reaches_the_next_similar_document(manager, upload, order_type, work):
    upload(orders([1, 2]))
    first = claim(manager)
    assert Document.objects.get(name="2.pdf").document_type.name == "order"
    change = {"version": first["version"], "type": "invoice"}
    changed = manager.post(f"/api/v1/reviews/{first['id']}/type/", change).json()

    approve(manager, changed, {"invoice_number": "EF-5013"})
    work()

    second = claim(manager)
    assert (second["type"], second["fields"]["invoice_number"]["value"]) == ("invoice", "EF-5026")
    assert statuses(manager, "_classifier") == {}


def test_an_unsure_type_is_sorted_again_by_a_new_classifier(manager, upload, teach_letters):
    upload(letters({"enquiry": 1}, 40)[0])

    teach_letters({"complaint": 10, "enquiry": 10})

    assert claim(manager)["type"] == "enquiry"


def test_a_type_that_was_given_is_never_changed(manager, upload, teach):
    upload(orders([2]), document_type="invoice")

    teach([1])

    assert claim(manager)["type"] == "invoice"


def test_a_test_set_is_sorted_again_by_the_version_asked_for(manager, upload, teach_letters, work):
    files, records = letters({"enquiry": 1}, 40)
    test_set = upload(files, mode="machine_only", gold=records)
    teach_letters({"complaint": 3, "enquiry": 3})

    teach_letters({"enquiry": 3}, start=3)
    rerun = f"/api/v1/batches/{test_set['id']}/rerun/"
    runs = [manager.post(rerun, {"version": number}).json() for number in (1, 2)]
    work()

    copies = [Document.objects.get(batch=run["id"]) for run in runs]
    assert [copy.context.classifier.number for copy in copies] == [1, 2]
    assert copies[1].document_type.name == "enquiry"


def test_five_reviews_of_a_new_type_retrain_the_classifier(
    manager, upload, teach, teach_letters, work
):
    teach([1])
    teach_letters({"complaint": 30})
    upload(letters({"enquiry": 5})[0], document_type="enquiry")

    for _ in range(5):
        assert statuses(manager, "_classifier") == {1: "published"}
        approve(manager, claim(manager))
        work()

    assert statuses(manager, "_classifier") == {1: "complete", 2: "published"}
