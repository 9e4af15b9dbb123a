import pytest

from documents.lifecycle import MOVES, Move
from documents.models import Document, State
from tests.verification.desk import ROWS, Desk, fresh, let_claims_lapse


def test_only_erasure_has_no_way_back():
    assert set(MOVES) == set(Move)
    assert [move for move, rule in MOVES.items() if rule.undone_by is None] == [Move.ERASE]
    for rule in MOVES.values():
        if rule.target and rule.undone_by:
            assert rule.target in MOVES[rule.undone_by].sources


def test_a_rejected_document_returns_with_its_draft(send_bills, ann, bob, boss):
    send_bills({"a": {}})
    ann.next()
    ann.edit({"field": "total", "value": "5"})
    ann.post("reject", reason="Slip")
    document = Document.objects.get()

    assert bob.move(document, "return") == 403
    assert (ann.move(document, "return"), ann.move(document, "return")) == (204, 409)
    assert (fresh(document).problem, fresh(document).finished_at) == ("", None)
    assert (bob.next(), bob.value("total")) == ("a.pdf", "5")
    bob.submit()
    assert boss.feed() == ["rejected", "approved"]


def test_a_reopened_document_stays_delivered_and_unchanged_makes_no_revision(
    approved, ann, bob, boss
):
    ann.reopen()
    let_claims_lapse()

    assert (fresh(approved).state, bob.next(), bob.claim(approved.pk)) == ("approved", None, None)
    assert (
        "Acme"
        in boss.client.get(f"/api/v1/batches/{approved.batch_id}/export.jsonl").getvalue().decode()
    )
    ann.edit({"field": "total", "value": "7"}, {"field": "total", "value": "11.0"})
    assert ann.submit().status_code == 200
    assert (fresh(approved).final, boss.feed()) == (approved.final, ["approved"])


def test_a_change_that_is_left_unfinished_waits_in_the_queue(approved, ann, bob, boss):
    ann.reopen()
    ann.post("release")
    assert not fresh(approved).review.is_open

    ann.reopen()
    ann.post("type", type="receipt")
    ann.post("release")

    assert fresh(approved).document_type.name == "invoice"
    assert (bob.next(), bob.form["type"], bob.value("merchant")) == (
        "N1.pdf",
        "receipt",
        "Acme Ltd",
    )
    assert boss.move(approved, "discard") == 204
    assert (bob.submit().status_code, boss.feed()) == (409, ["approved"])


@pytest.mark.parametrize("is_auto", [False, True])
def test_a_manager_s_correction_keeps_the_reviewer_and_the_day(
    approved, arrive, bob, boss, is_auto
):
    document = arrive() if is_auto else approved
    assert bob.reopen(document.pk) is None

    boss.reopen(document.pk)
    boss.submit({"total": "99"}, seconds=50)

    kept = ("state", "reviewer", "finished_at", "review_seconds")
    after = fresh(document)
    assert [getattr(after, it) for it in kept] == [getattr(document, it) for it in kept]
    assert (after.final.source, after.final.revision) == ("correction", 2)
    assert boss.feed()[-1] == "repaired"


def test_after_a_correction_only_a_manager_reopens(approved, ann, boss):
    boss.reopen(approved.pk)
    boss.submit({"total": "99"})

    assert ann.reopen(approved.pk) is None


def test_correcting_an_audited_document_corrects_its_truth(manager, approved, arrive, bob, boss):
    manager.patch("/api/v1/document-types/invoice/policy/", {"audit_rate": 1})
    document = arrive()
    audit = bob.client.post(f"/api/v1/audits/{document.pk}/claim/").json()
    keyed = {name: it and it.value for name, it in document.final.record.fields.items()}
    answer = {"version": audit["version"], "fields": keyed}
    assert not bob.client.post(f"/api/v1/audits/{document.pk}/submit/", answer).json()["disputed"]

    boss.reopen(document.pk)
    boss.submit({"total": "99"})

    assert fresh(document).truth.record.fields["total"].value == "99"


def test_a_withdrawn_document_can_be_returned_and_delivered_again(approved, ann, boss):
    assert (ann.move(approved, "withdraw", reason="x"), boss.move(approved, "withdraw")) == (
        403,
        400,
    )
    assert boss.move(approved, "withdraw", reason="Paid by card") == 204
    withdrawn = fresh(approved)
    assert (withdrawn.state, withdrawn.reviewer) == (State.REJECTED, approved.reviewer)
    assert withdrawn.finished_at == approved.finished_at

    boss.move(approved, "return")
    ann.next()
    ann.submit()

    assert boss.feed() == ["approved", "rejected", "approved"]


def test_a_pass_is_counted_and_can_be_taken_back(send_bills, ann, bob, boss):
    send_bills({"a": {}})
    ann.next()
    ann.post("pass", comment="Odd")
    document = Document.objects.get()

    assert boss.client.get("/api/v1/reviews/queue/").json()["passed"] == 1
    assert (bob.move(document, "unpass"), ann.move(document, "unpass")) == (403, 204)
    assert ann.next() == "a.pdf"


def test_a_manager_moves_many_and_hears_which_were_refused(send_bills, ann, manager):
    send_bills({"a": {}, "b": {"items": ROWS}, "c": {}})
    ann.next()
    ann.submit()
    ann.next()
    a, b, c = Document.objects.order_by("pk").values_list("pk", flat=True)
    asked = {"move": "reject", "documents": [a, b, c, 999], "reason": "Wrong company"}

    made = manager.post("/api/v1/documents/moves/", asked).json()

    assert (made["done"], [it["document"] for it in made["refused"]]) == ([b, c], [a, 999])
    assert ann.submit().json()["cause"] == "finished"
    form = {"move": "return", "document": [a, b, c], "next": "//elsewhere.example/"}
    page = manager.post("/documents/moves/", form, format="multipart", follow=True)
    assert page.redirect_chain == [("/documents/", 302)]
    assert "done for 2 documents" in page.text and "Not done for 1 document" in page.text


def test_edits_that_come_too_late_reach_the_document_as_suggestions(send_bills, ann, bob, boss):
    send_bills({"a": {}})
    ann.next()
    let_claims_lapse()
    bob.next()
    url = f"/api/v1/reviews/{ann.form['id']}/suggestions/"
    late = {"edits": [{"field": "total", "value": "5", "box": [0, 0, 0.5, 0.5]}], "request": "r"}

    assert ann.edit(*late["edits"]).status_code == 409
    assert [it.client.post(url, late).status_code for it in (ann, ann, boss)] == [204, 204, 409]
    bob.edit()
    (suggestion,) = bob.form["suggestions"]
    assert (suggestion["by"], bob.value("total")) == ("ann", None)
    bob.client.delete(f"{url}{suggestion['id']}/")
    bob.edit(*suggestion["edits"])
    assert (bob.value("total"), bob.form["suggestions"]) == ("5", [])


def test_the_document_claimed_last_is_the_one_that_opens(send_bills, ann):
    send_bills({"a": {}, "b": {}})
    ann.next()

    assert (ann.claim(ann.form["id"] + 1), ann.next()) == ("b.pdf", "b.pdf")


def test_changing_the_type_keeps_corrected_tables_and_emptied_fields(send_bills, ann):
    send_bills({"a": {"invoice_number": "X", "total": "100", "items": ROWS}})
    ann.next()
    paper, stapler = ann.row_ids()
    ann.edit(
        {"field": "invoice_number", "value": None},
        {"field": "items", "operation": "delete_row", "row": stapler},
    )

    for name in ("invoice", "bill"):
        ann.post("type", type=name)
        assert (ann.value("invoice_number"), ann.row_ids()) == (None, [paper])
    assert ann.value("total") == "100"


def test_clicked_print_is_read_as_the_machine_read_the_document(send_bills, ann):
    send_bills({"a": {"due_date": {"value": "2022-08-09", "text": "8-9-2022"}}})
    ann.next()
    clicked = {"field": "due_date", "value": "8-10-2022", "typed": True}

    ann.edit(clicked | {"page": 1, "box": [0.1, 0.1, 0.2, 0.2]})
    assert ann.value("due_date") == "2022-08-10"
    ann.edit(clicked)
    assert ann.value("due_date") == "2022-10-08"


def test_a_brief_answer_has_only_the_edited_rows(send_bills, ann):
    send_bills({"a": {"items": ROWS, "total": "100"}})
    ann.next()
    _, stapler = ann.row_ids()

    ann.edit({"field": "items.amount", "row": stapler, "value": "1"}, brief=True)

    assert (ann.row_ids(), ann.value("total")) == ([stapler], "100")
    assert "rule" in ann.concerns()


def test_a_refused_document_returns_to_a_person_and_is_delivered_again(
    approved, arrive, bob, boss, work
):
    boss.client.patch("/api/v1/document-types/invoice/policy/", {"audit_rate": 1})
    document = arrive()
    answer = {"status": "refused", "message": "Supplier is blocked"}
    assert boss.client.post(f"/api/v1/documents/{document.pk}/booking/", answer).status_code < 300
    work()

    assert (bob.next(), bob.concerns()) == (document.name, ["refused"])
    assert "Supplier is blocked" in bob.form["concerns"][0]["message"]
    assert bob.move(document, "discard") == 403
    boss.move(document, "discard")
    boss.reopen(document.pk)
    boss.submit()
    assert (boss.feed()[-1], fresh(document).final.revision) == ("repaired", 2)
    assert bob.client.post("/api/v1/audits/next/").status_code == 204


def test_changing_a_booked_document_says_so(approved, boss):
    answer = {"status": "booked", "reference": "AP-77"}
    boss.client.post(f"/api/v1/documents/{approved.pk}/booking/", answer)

    boss.reopen(approved.pk)

    assert "booked as AP-77" in boss.form["concerns"][0]["message"]


def test_a_manager_moves_only_the_types_that_they_may_see(approved, client_as):
    limited = Desk(client_as("manager", "limited", only_types=["receipt"]))

    assert limited.move(approved, "withdraw", reason="x") == 404
