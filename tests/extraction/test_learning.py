import threading
from contextlib import suppress
from dataclasses import replace

import pytest
from django.db import connection, transaction

from documents.models import Document, DocumentType, Job
from extraction.learning import forget, learn_from
from extraction.memories import memory_of
from extraction.models import ConfirmedDocument, TrainingSample
from extraction.proposals import propose
from tests.extraction.papers import (
    ORDER,
    approve,
    attach_gold,
    claim,
    gold,
    machine_records,
    order_values,
    orders,
    review_orders,
    statuses,
)
from tests.samples import invoice_pdf
from workflow.refreshing import refresh_if_stale


def ticket(name):
    return Document.objects.filter(name=name).latest("pk").machine.record.fields["ticket"].value


def remembered():
    return len(memory_of(DocumentType.objects.get(name="order").pk))


def test_a_worker_refreshes_waiting_documents_without_making_the_batch_unready(manager, send, work):
    batch = send([1, 2, 3])
    review_orders(manager, 1)
    assert Job.objects.filter(step="index_confirmed").exists()
    assert manager.get(f"/api/v1/batches/{batch['id']}/").json()["ready"]

    work()

    assert (ticket("2.pdf"), ticket("3.pdf")) == ("EF-5026", "EF-5039")
    assert ticket("1.pdf") == "AB-1001"
    assert not refresh_if_stale(Document.objects.get(name="2.pdf").pk)


def test_values_that_a_reviewer_has_seen_are_never_refreshed(manager, client_as, send, work):
    send([1, 2])
    first = claim(manager)
    claim(client_as("reviewer"))

    approve(manager, first, order_values(1))
    work()

    assert not refresh_if_stale(Document.objects.get(name="2.pdf").pk)
    assert ticket("2.pdf") == "AB-1002"


def test_supplied_predictions_are_learned_from_but_never_refreshed(manager, send, work):
    send([1, 2], predictions=gold([1, 2], ticket="theirs"))

    review_orders(manager, 1)
    work()

    assert remembered() == 1
    assert claim(manager)["fields"]["ticket"]["value"] == "theirs"


def test_another_senders_review_costs_a_waiting_document_nothing(manager, upload, send, teach):
    teach([5])
    upload(orders([9], "Brook Marine Stores"), document_type="order")
    send([1])
    approve(manager, claim(manager), {"ticket": "CD-3063"})

    assert not refresh_if_stale(Document.objects.get(name="1.pdf").pk)


def test_an_approval_with_no_change_is_left_to_the_worker(manager, send, work):
    send([1, 2])
    waiting = Document.objects.get(name="2.pdf")
    before = waiting.machine.record.fields["ticket"].confidence
    approve(manager, claim(manager))

    assert not refresh_if_stale(waiting.pk)
    work()

    assert Document.objects.get(name="2.pdf").machine.record.fields["ticket"].confidence > before


@pytest.mark.parametrize("part", ["confirmed.remember", "proposals.extract"])
def test_a_fault_in_learning_does_not_stop_the_queue(manager, send, work, monkeypatch, part):
    send([1, 2])
    review_orders(manager, 1)
    monkeypatch.setattr(f"extraction.{part}", lambda *given: 1 / 0)

    work()

    assert claim(manager)["fields"]["ticket"]["value"] == "AB-1002"
    assert not ConfirmedDocument.objects.filter(summary=None).exists()


def test_a_changed_type_refreshes_waiting_documents(manager, send):
    send([1])
    route = {"name": "route", "type": "code"}
    manager.put("/api/v1/document-types/order/", ORDER | {"fields": [*ORDER["fields"], route]})

    assert refresh_if_stale(Document.objects.get().pk)
    assert claim(manager)["fields"]["route"]["value"] == "CD-3007"


def test_a_newly_published_version_refreshes_waiting_documents(manager, send, teach, work):
    teach([1, 2])
    send([3])
    manager.post("/api/v1/models/order/versions/")
    work()

    assert Document.objects.get(pk=claim(manager)["id"]).machine.model_version == 2


def test_nothing_is_learned_from_a_test_set_or_from_unchecked_output(manager, send, work):
    send([3], mode="machine_only")
    send([1, 2], gold=gold([1, 2]))

    review_orders(manager, 1)
    work()

    assert remembered() == 0
    assert claim(manager)["fields"]["ticket"]["value"] == "AB-1002"


def test_an_automatic_approval_teaches_nothing(manager, send):
    send([1])
    review_orders(manager, 1)
    document = Document.objects.get()
    forget(document)
    document.final.source = "auto"

    learn_from(document)

    assert remembered() == 0


def test_learning_a_document_again_replaces_what_it_taught(manager, send, work):
    send([1, 2])
    first = claim(manager)
    approve(manager, first, {"ticket": "CD-3007"})
    assert remembered() == 1
    assert manager.post(f"/api/v1/reviews/{first['id']}/reopen/").status_code < 300

    again = manager.post(f"/api/v1/reviews/{first['id']}/claim/").json()
    approve(manager, again, order_values(1))
    work()

    assert remembered() == 1
    assert claim(manager)["fields"]["ticket"]["value"] == "EF-5026"


def test_gold_attached_later_leaves_what_was_learned(manager, send, work):
    batch = send(range(5))
    review_orders(manager, 5)
    work()

    attach_gold(manager, batch, gold(range(5)))
    work()

    assert remembered() == 5
    assert statuses(manager) == {1: "published"}


def test_forgetting_leaves_none_of_a_documents_values(teach):
    teach(range(10))
    document = TrainingSample.objects.filter(is_test=True).first().document
    total = document.truth.record.fields["total"].value

    def stored():
        return repr([list(TrainingSample.objects.values()), [bytes(d or b"") for d in summaries]])

    summaries = ConfirmedDocument.objects.values_list("summary", flat=True)
    assert total in stored()
    forget(document)
    summaries = summaries.all()

    assert total not in stored()
    assert remembered() == 9


def test_memory_drops_confirmations_that_were_rolled_back(manager, send, work):
    send([1, 2])
    with suppress(ZeroDivisionError), transaction.atomic():
        approve(manager, claim(manager), {"ticket": "CD-3007"})
        refresh_if_stale(Document.objects.get(name="2.pdf").pk)
        assert ticket("2.pdf") == "CD-3014"
        raise ZeroDivisionError

    review_orders(manager, 1)
    work()

    assert remembered() == 1
    assert claim(manager)["fields"]["ticket"]["value"] == "EF-5026"


@pytest.mark.django_db(transaction=True)
def test_memory_misses_none_of_simultaneous_approvals(manager, send):
    send([1, 2])
    review_orders(manager, 2)
    slow, quick = Document.objects.order_by("pk")
    with transaction.atomic():
        forget(slow)
        forget(quick)

    def overtake():
        with transaction.atomic():
            learn_from(quick)
        remembered()
        connection.close()

    other = threading.Thread(target=overtake)
    with transaction.atomic():
        learn_from(slow)
        other.start()
        other.join(0.5)
    other.join()

    assert remembered() == 2


def test_teaching_is_used_as_soon_as_its_batch_is_ready(manager, send, teach):
    taught = teach([1, 2, 3])
    assert (taught["ready"], taught["counts"]) == (True, {"taught": 3})

    (record,) = machine_records(manager, send([7], mode="machine_only"))

    assert {name: cell["value"] for name, cell in record["fields"].items()} == order_values(7)
    assert Document.objects.get(name="7.pdf").machine.model_version == 1


def test_a_document_without_gold_fails_until_its_gold_arrives(manager, send, work):
    batch = send([1, 2], mode="teach", gold=gold([1]))
    (problem,) = batch["problems"]
    assert (problem["file"], "no record" in problem["reason"]) == ("2.pdf", True)
    assert statuses(manager) == {1: "published"}

    attach_gold(manager, batch, gold([2]))
    work()

    assert manager.get(f"/api/v1/batches/{batch['id']}/").json()["counts"] == {"taught": 2}
    assert statuses(manager) == {1: "complete", 2: "published"}


def test_a_copy_of_a_taught_document_is_marked_as_seen(send, teach):
    teach([1])

    batch = send([1, 2], mode="machine_only", gold=gold([1, 2]))

    marks = Document.objects.filter(batch=batch["id"]).values_list("name", "seen_in_training")
    assert dict(marks) == {"1.pdf": True, "2.pdf": False}


def test_documents_are_grouped_by_their_confirmed_sender(manager, send):
    send([1])

    approve(manager, claim(manager), {"supplier": "Alder Timber Ltd"})

    assert Document.objects.get().layout == "Alder Timber Ltd"


def test_a_type_with_no_sender_field_is_grouped_by_its_letterhead(manager, upload):
    manager.post("/api/v1/document-types/", {"name": "slip", "fields": ORDER["fields"][1:]})

    upload(orders([1, 2]) | orders([3], "Brook Marine Stores"), document_type="slip")

    layouts = Document.objects.order_by("name").values_list("layout", flat=True)
    assert list(layouts) == ["Alder Timber Yard", "Alder Timber Yard", "Brook Marine Stores"]


def test_rows_have_ids_and_stop_at_the_limit(upload, settings):
    settings.LIMITS = replace(settings.LIMITS, table_rows=2)
    items = [(name, "1", "10.00", "10.00") for name in ("Paper", "Pens", "Glue")]

    upload({"a.pdf": invoice_pdf(items=items, total="30.00")}, document_type="invoice")

    record = Document.objects.get().machine.record
    assert [row.id for row in record.tables["items"]] == ["r1", "r2"]
    (notice,) = (each for each in record.notices if each.kind == "limit")
    assert notice.message.endswith("has 3 rows. Those past the limit of 2 were left out.")


def test_a_proposal_uses_what_was_learned_and_stores_nothing(upload, teach):
    teach([1])
    upload(orders([2]), document_type="invoice")
    document = Document.objects.get(name="2.pdf")

    record = propose(document, DocumentType.objects.get(name="order"))

    assert record.fields["ticket"].value == "EF-5026"
    assert Document.objects.get(name="2.pdf").machine.schema.name == "invoice"
