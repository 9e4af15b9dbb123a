from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from documents.models import Document, WorkerPulse
from tests.samples import invoice_pdf, text_pdf
from tests.verification.desk import Desk, let_claims_lapse


def work_through(desk, **options):
    names = []
    while name := desk.next(**options):
        names.append(name)
        assert desk.submit().status_code == 200
    return names


def test_the_oldest_comes_first_within_priority(send_bills, ann):
    send_bills({"a": {}, "b": {}})
    send_bills({"urgent": {}}, priority=5)
    send_bills({"c": {}})

    assert work_through(ann) == ["urgent.pdf", "a.pdf", "b.pdf", "c.pdf"]


def test_ordered_by_a_date_the_undated_come_last(send_bills, ann):
    send_bills({"none": {}, "june": {"due_date": "2024-06-01"}, "may": {"due_date": "2024-05-01"}})

    assert work_through(ann, order="due_date") == ["may.pdf", "june.pdf", "none.pdf"]


def test_priority_comes_before_the_order_of_dates(send_bills, ann):
    send_bills({"june": {"due_date": "2024-06-01"}, "may": {"due_date": "2024-05-01"}})
    send_bills({"none": {}, "july": {"due_date": "2024-07-01"}}, priority=5)

    ahead = ann.client.get("/api/v1/reviews/queue/?order=due_date").json()["upcoming"]

    names = [Document.objects.get(pk=each["document"]).name for each in ahead]
    assert names == ["july.pdf", "none.pdf", "may.pdf"]
    assert work_through(ann, order="due_date") == [*names, "june.pdf"]


def test_the_queue_narrows_to_a_batch(send_bills, ann):
    send_bills({"a": {}})
    batch = send_bills({"b": {}})

    assert work_through(ann, batch=batch["id"]) == ["b.pdf"]


def test_a_machine_only_batch_is_finished_without_a_review(send_bills, ann):
    assert send_bills({"a": {}}, mode="machine_only")["counts"] == {"extracted": 1}
    assert ann.client.post("/api/v1/reviews/next/").status_code == 204


def test_asking_again_returns_the_claim_and_others_get_another(send_bills, ann, bob):
    send_bills({"a": {}, "b": {}})

    assert [ann.next(), ann.next(), bob.next()] == ["a.pdf", "a.pdf", "b.pdf"]
    assert ann.document()["held_by"] == "ann"
    assert bob.client.post(f"/api/v1/reviews/{ann.form['id']}/claim/").status_code == 409


def test_a_lapsed_claim_goes_to_the_next_person_with_its_draft(send_bills, ann, bob):
    send_bills({"a": {}})
    ann.next()
    ann.edit({"field": "total", "value": "5"})
    let_claims_lapse()

    assert (bob.next(), bob.value("total")) == ("a.pdf", "5")
    assert ann.submit().status_code == 409
    assert ann.submit(version=bob.form["version"]).status_code == 409
    assert bob.submit().status_code == 200


def test_a_lapsed_claim_that_nobody_took_still_saves(send_bills, ann, bob):
    send_bills({"a": {}})
    ann.next()
    let_claims_lapse()

    assert ann.edit({"field": "total", "value": "5"}).status_code == 200
    assert bob.next() is None


@pytest.mark.django_db(transaction=True)
def test_racing_reviewers_approve_each_document_once(send_bills, client_as):
    names = [f"d{number:02}" for number in range(16)]
    send_bills({name: {} for name in names})
    desks = [Desk(client_as("reviewer", f"r{number}")) for number in range(4)]

    def shift(desk):
        try:
            return work_through(desk)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(desks)) as pool:
        approved = [name for done in pool.map(shift, desks) for name in done]

    assert sorted(approved) == [f"{name}.pdf" for name in names]


def test_looking_ahead_neither_claims_nor_fixes_values(send_bills, ann):
    send_bills({"a": {}, "b": {}})
    ann.next()

    state = ann.client.get("/api/v1/reviews/queue/").json()

    later = Document.objects.get(name="b.pdf")
    assert (state["waiting"], [each["document"] for each in state["upcoming"]]) == (2, [later.pk])
    assert later.machine_fixed_at is None
    assert Document.objects.get(name="a.pdf").machine_fixed_at


def test_a_reviewer_gets_only_the_types_that_they_may_see(send_bills, upload, client_as):
    send_bills({"a": {}})
    upload({"b.pdf": invoice_pdf()}, document_type="invoice")

    assert work_through(Desk(client_as("reviewer", only_types=["invoice"]))) == ["b.pdf"]


def test_a_skipped_document_is_left_to_others_until_it_is_asked_back(send_bills, ann, bob):
    send_bills({"a": {}})
    ann.next()
    ann.post("skip")

    assert ann.next() is None
    assert ann.client.get("/api/v1/reviews/queue/").json()["skipped"] == 1
    assert bob.next() == "a.pdf"
    bob.post("release")
    ann.client.delete("/api/v1/reviews/skips/")
    assert ann.next() == "a.pdf"


def test_a_document_passed_on_reaches_only_managers_and_first(send_bills, ann, bob, manager):
    send_bills({"a": {}, "b": {}})
    ann.claim(Document.objects.get(name="b.pdf").pk)
    ann.post("pass", comment="Is this ours?")
    boss = Desk(manager)

    assert bob.claim(ann.form["id"]) is None
    assert boss.next() == "b.pdf"
    assert boss.form["comment"] == {"by": "ann", "text": "Is this ours?"}


def test_rejecting_takes_a_reason_and_keeps_the_time(send_bills, ann):
    send_bills({"a": {}})
    ann.next()

    assert ann.post("reject", reason=" ").status_code == 400
    assert ann.post("reject", reason="Not ours", seconds=4).status_code == 204
    document = ann.document()
    assert (document["state"], document["problem"]) == ("rejected", "Not ours")
    assert (document["review_seconds"], document["revisions"]) == (4, [])
    assert ann.next() is None


def test_a_reopened_document_gets_a_second_revision_and_counts_once(send_bills, ann, bob):
    send_bills({"a": {"total": "1"}})
    ann.next()
    ann.submit({"total": "2"}, seconds=5)
    bob.form = ann.form

    assert bob.reopen() is None
    assert (ann.reopen(), ann.value("total")) == ("a.pdf", "2")
    assert ann.submit({"total": "3"}, seconds=2).json() == {"spp": 1, "htp": 1}
    document = ann.document()
    assert [each["fields"]["total"]["value"] for each in document["revisions"]] == ["2", "3"]
    assert document["review_seconds"] == 7


def test_the_parts_of_a_split_file_take_its_place_with_their_own_pages(upload, work, ann):
    upload({"three.pdf": text_pdf(["Alpha"], ["Beta"], ["Gamma"])}, document_type="receipt")
    upload({"later.pdf": invoice_pdf()}, document_type="receipt")
    ann.next()

    assert ann.post("split", pages=[4]).status_code == 400
    first, second = ann.post("split", pages=[2]).json()["parts"]
    work()

    assert ann.document()["state"] == "split"
    words = ann.client.get(f"/api/v1/documents/{second}/pages/2/words/").json()["words"]
    assert [word["text"] for word in words] == ["Gamma"]
    assert ann.client.get(f"/api/v1/documents/{first}/pages/2/words/").status_code == 404
    assert work_through(ann) == ["three (page 1).pdf", "three (pages 2-3).pdf", "later.pdf"]


ROUTES = [
    "claim",
    "edits",
    "type",
    "submit",
    "release",
    "skip",
    "pass",
    "reject",
    "split",
    "reopen",
]


def test_only_those_who_review_a_type_reach_its_reviews(send_bills, ann, client_as):
    send_bills({"a": {}})
    ann.next()
    strangers = {403: client_as("uploader"), 404: client_as("reviewer", only_types=["receipt"])}

    for status, client in strangers.items():
        stranger = Desk(client)
        stranger.form = ann.form
        assert {stranger.post(route).status_code for route in ROUTES} == {status}
    assert ann.submit().status_code == 200


@pytest.fixture
def corrected(upload, ann):
    """Ann has corrected 1.pdf. 2.pdf is like it and waits, and 3.pdf is of another type."""
    files = {
        f"{number}.pdf": invoice_pdf(number=f"N-{number}", extra=[f"Cost centre ZQ-{number}7"])
        for number in (1, 2)
    }
    upload(files, document_type="invoice")
    upload({"3.pdf": text_pdf(["Corner Shop", "Total 3.00"])}, document_type="receipt")
    ann.next()
    assert ann.value("order_number") != "ZQ-17"
    ann.submit({"order_number": "ZQ-17"})


def test_a_correction_reaches_a_similar_document_while_another_goes_first(corrected, ann, work):
    WorkerPulse.objects.create(name="worker", queue="reading", seen_at=timezone.now())

    assert ann.next() == "3.pdf"
    ann.submit(reason="As printed")
    work()

    assert (ann.next(), ann.value("order_number")) == ("2.pdf", "ZQ-27")


def test_with_no_worker_a_claim_neither_waits_nor_extracts(corrected, ann):
    assert (ann.next(), ann.value("order_number")) == ("2.pdf", None)


def test_a_submit_can_claim_the_next_document(send_bills, ann, bob):
    send_bills({"a": {}, "b": {}})
    ann.next()

    ann.form = ann.submit(next={}).json()["next"]

    assert (ann.form["file"], bob.next()) == ("b.pdf", None)
    assert ann.submit(next={}).json() == {"spp": 1, "htp": 0}


def test_routing_a_document_reads_its_type_s_policy_once(send_bills):
    with CaptureQueriesContext(connection) as queries:
        send_bills({"a": {}})

    assert sum("verification_typepolicy" in query["sql"] for query in queries) == 1
