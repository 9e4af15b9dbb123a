import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.db import connection

from documents.lifecycle import advance, mark_changed
from documents.models import Mode, Stage, State
from extraction.models import ModelVersion
from metrics.models import Outcome
from metrics.outcomes import catch_up, rebuild, stale_documents
from metrics.outcomes.measuring import sender_key
from scoring.records import E_INVOICE
from tests.metrics.flows import (
    FINAL,
    MACHINE,
    TRUTH,
    approve,
    arrive,
    auto_approve,
    batch,
    counts,
    give,
    report,
    settle,
)
from workflow.erasure.erasing import erase


def test_the_worked_invoice(manager):
    approve(arrive(batch(is_test=True), gold=TRUTH))

    standard, decipher = report(manager), report(manager, convention="decipher")

    assert counts(standard["machine"]) == (2, 2, 2, 0)
    assert counts(decipher["machine"]) == (2, 2, 1, 1)
    assert decipher["machine"]["recall"] == pytest.approx(2 / 3)
    both = standard["machine_plus_human"]
    assert (both["precision"], both["recall"], both["truth"]) == (0.8, 1, "gold")
    assert counts(standard["paired"]["machine"]) == (2, 2, 2, 0)
    observed, expected = standard["efficiency"], standard["expected_efficiency"]
    assert (observed["spp"], observed["htp"], observed["value"]) == (3, 2, 0.6)
    assert (observed["weighted"]["spp"], observed["weighted"]["htp"]) == (3, 4)
    assert (expected["spp"], expected["htp"], expected["value"]) == (2, 3, 0.4)


def test_with_no_documents_every_block_is_null(manager):
    empty = report(manager)

    for name in ("machine", "machine_plus_human", "paired", "efficiency", "expected_efficiency"):
        assert empty[name] is None


def test_reviews_alone_give_agreement_and_no_final_accuracy(manager):
    approve(arrive(batch()))

    found = report(manager)

    assert counts(found["machine"]) == (3, 1, 2, 0)
    assert found["machine"]["agreement_with_reviewers"]
    assert found["machine_plus_human"] is found["paired"] is None


def test_paired_figures_rest_on_the_same_documents(manager):
    work = batch()
    approve(arrive(work), MACHINE)
    settle(approve(arrive(work)))

    found = report(manager)

    assert found["machine"]["documents_by_truth"] == {"audit": 1, "reviewers": 1}
    assert counts(found["paired"]["machine"]) == (2, 2, 2, 0)
    assert found["paired"]["machine"]["documents"] == found["paired"]["documents"] == 1


def test_a_repair_improves_neither_final_accuracy_nor_efficiency(manager):
    settle(approve(arrive(batch())))

    found = report(manager)

    assert counts(found["machine_plus_human"]) == (4, 1, 0, 0)
    assert (found["efficiency"]["spp"], found["efficiency"]["htp"]) == (3, 2)


def test_auto_approval_earns_no_points_and_is_no_evidence(manager):
    auto_approve(arrive(batch()))

    found = report(manager)

    assert found["efficiency"] is found["machine"] is None
    assert found["straight_through"]["value"] == 1


@pytest.mark.parametrize("machine", [None, TRUTH])
def test_a_failed_document_with_gold_is_all_missed(manager, machine):
    arrive(batch(is_test=True), machine, gold=TRUTH, state=State.FAILED)

    found = report(manager)

    assert counts(found["machine"]) == counts(found["machine_plus_human"]) == (0, 0, 4, 0)


def test_gold_that_waits_for_review_scores_the_machine_only(manager):
    arrive(batch(is_test=True), gold=TRUTH)

    found = report(manager)

    assert counts(found["machine"]) == (2, 2, 2, 0)
    assert found["machine_plus_human"] is None


def test_teaching_duplicates_and_learned_documents_are_not_scored(manager):
    arrive(batch(mode=Mode.TEACH), None, gold=TRUTH, state=State.TAUGHT)
    arrive(batch(mode=Mode.TEACH), None, gold=TRUTH, state=State.FAILED)
    arrive(batch(), None, state=State.DUPLICATE)
    arrive(batch(is_test=True), TRUTH, gold=TRUTH, seen_in_training=True)

    assert report(manager)["machine"] is None


def test_only_the_latest_run_of_a_test_set_counts_over_many_batches(manager):
    first = batch(is_test=True, mode=Mode.MACHINE_ONLY)
    second = batch(is_test=True, mode=Mode.MACHINE_ONLY, rerun_of=first)
    same = {"name": "a.pdf", "sha256": "ab", "gold": TRUTH, "state": State.EXTRACTED}
    arrive(first, MACHINE, model_version=1, **same)
    arrive(second, TRUTH, model_version=2, **same)

    assert counts(report(manager)["machine"]) == (4, 0, 0, 0)
    assert counts(report(manager, batch=first.pk)["machine"]) == (2, 2, 2, 0)
    assert counts(report(manager, model=1)["machine"]) == (2, 2, 2, 0)


@pytest.mark.parametrize(
    ("query", "documents"),
    [
        ({}, 3),
        ({"document_type": "Note"}, 1),
        ({"reviewer": "RITA"}, 2),
        ({"model": 7}, 1),
        ({"source": "predictions"}, 1),
        ({"from": "2026-03-01", "to": "2026-03-01"}, 1),
        ({"to": "2026-02-28"}, 1),
        ({"from": "2026-03-02", "batch": ""}, 1),
    ],
)
def test_filters(manager, query, documents):
    late, early = datetime(2026, 3, 1, 23, 59, tzinfo=UTC), datetime(2026, 2, 1, tzinfo=UTC)
    approve(arrive(batch(), model_version=7), finished_at=late)
    approve(arrive(batch("note"), source="predictions"), finished_at=early)
    approve(arrive(batch()), by="omar", finished_at=datetime(2026, 3, 2, tzinfo=UTC))

    assert report(manager, **query)["efficiency"]["documents"] == documents


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ({"from": "03/01/2026"}, 400, "from: Write a day like"),
        ({"to": "0001-01-01"}, 400, "to: Write a day like"),
        ({"from": "2026-03-02", "to": "2026-03-01"}, 400, "ends before it begins"),
        ({"convention": "kind"}, 400, "standard, decipher"),
        ({"batch": "9" * 30}, 400, "batch:"),
        ({"source": "a\0"}, 400, "source:"),
        ({"batch": 999}, 404, "No batch"),
        ({"document_type": "none"}, 404, "No type"),
        ({"reviewer": "nobody"}, 404, "No reviewer"),
    ],
)
def test_a_bad_filter_is_refused_with_its_cause(manager, query, status, cause):
    response = manager.get("/api/v1/reports/summary/", query)

    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_manager_of_one_type_sees_figures_of_that_type_only(client_as):
    approve(arrive(batch()))
    approve(arrive(batch("note")))
    limited = client_as("manager", "limited", only_types=["note"])

    assert report(limited)["machine"]["documents"] == 1
    assert limited.get("/api/v1/reports/summary/?document_type=bill").status_code == 404


def test_an_erased_document_keeps_its_counts_through_a_rebuild(manager):
    document = approve(arrive(batch(is_test=True), gold=TRUTH))
    before = report(manager)

    erase(document)
    mark_changed(document)
    rebuild()

    assert report(manager) == before


def test_erasing_a_waiting_document_is_nobodys_work(manager):
    erase(arrive(batch(is_test=True), gold=TRUTH))
    erase(arrive(batch()))

    found = report(manager)

    assert counts(found["machine"]) == (2, 2, 2, 0)
    assert found["machine_plus_human"] is found["straight_through"] is None
    assert report(manager, "roi")["reviews"] == 0


def test_stored_outcomes_equal_a_rebuild_and_a_lost_one_is_noticed(manager):
    work = batch()
    documents = [approve(arrive(work)), settle(auto_approve(arrive(work))), arrive(work)]
    advance(documents[0], State.REVIEW)
    approve(documents[0], FINAL | {"number": "B"})
    before = report(manager)
    assert stale_documents() == []

    Outcome.objects.filter(pk=documents[0].pk).delete()
    Outcome.objects.filter(pk=documents[1].pk).update(errors=0)

    assert stale_documents() == [documents[0].pk, documents[1].pk]
    assert rebuild() == 3
    assert stale_documents() == []
    assert report(manager) == before


def test_a_test_sets_reviews_outlive_a_later_run_of_the_machine(manager):
    same = {"name": "a.pdf", "sha256": "ab", "gold": TRUTH}
    approve(arrive(batch(is_test=True), **same))
    arrive(batch(is_test=True, mode=Mode.MACHINE_ONLY), TRUTH, state=State.EXTRACTED, **same)

    found = report(manager)

    assert counts(found["machine"]) == (4, 0, 0, 0)
    assert counts(found["paired"]["machine"]) == (2, 2, 2, 0)
    assert (found["efficiency"]["value"], found["machine_plus_human"]["precision"]) == (0.6, 0.8)


def test_a_trial_of_an_unpublished_version_is_not_the_machines_figure(manager):
    same = {"name": "a.pdf", "sha256": "ab", "gold": TRUTH, "state": State.EXTRACTED}
    version = ModelVersion.objects.create(model="bill", number=2, trigger="manager", seed=0)
    arrive(batch(is_test=True), MACHINE, model_version=1, **same)
    arrive(batch(is_test=True, pinned_version=version.pk), TRUTH, model_version=2, **same)

    assert counts(report(manager)["machine"]) == (2, 2, 2, 0)
    assert counts(report(manager, model=2)["machine"]) == (4, 0, 0, 0)


def test_gold_on_live_work_is_truth_and_nothing_more(manager):
    document = approve(arrive(batch()), seconds=10)
    before = report(manager, "roi")
    give(document, Stage.TRUTH, TRUTH, "gold")
    mark_changed(document)

    assert counts(report(manager)["machine_plus_human"]) == (4, 1, 0, 0)
    assert report(manager, "roi") == before


def test_an_e_invoice_is_reported_apart(manager):
    work = batch()
    approve(arrive(work), seconds=10)
    document = arrive(work, TRUTH)
    document.machine.fields["total"]["source"] = E_INVOICE
    document.machine.save()
    approve(document, TRUTH, seconds=10)

    found = report(manager)

    assert (counts(found["machine"]), found["efficiency"]["value"]) == ((3, 1, 2, 0), 0.6)
    assert counts(found["e_invoices"]["machine"]) == (4, 0, 0, 0)
    assert report(manager, "roi")["documents"] == 2


def test_a_moved_cut_is_a_touch_point(manager):
    approve(arrive(batch(), TRUTH, cut_touches=1), TRUTH)

    found = report(manager)

    assert (found["efficiency"]["htp"], found["untouched"]["count"]) == (1, 0)


def test_a_senders_key_cannot_be_worked_out_without_the_secret(installation, settings):
    ours = sender_key("Acme Ltd")
    settings.SECRET_KEY = "another installation"

    assert sender_key("Acme Ltd") != ours


def test_the_manuals_query_lists_the_fields_that_took_touches(manager):
    page = (Path(__file__).parents[2] / "docs/reference/reports.md").read_text("utf-8")
    approve(arrive(batch()))
    catch_up()

    with connection.cursor() as cursor:
        cursor.execute(re.search(r"```sql\n(.*?)```", page, re.S)[1])
        assert cursor.fetchall()[:3] == [("supplier", 1, 0), ("total", 1, 0), ("date", 0, 1)]
