import random

import msgspec
import pytest

from documents.models import Mode, State
from documents.types import change_type, checked_schema
from metrics.outcomes import stale_documents
from scoring.evaluation import evaluate
from tests.metrics.flows import (
    BILL,
    FINAL,
    MACHINE,
    TRUTH,
    approve,
    arrive,
    audit,
    auto_approve,
    batch,
    counts,
    kind,
    person,
    report,
    sure,
)


def made_up(chance):
    """Few enough possible values that two records agree often."""

    def value(choices):
        box = [0.1, top := chance.choice([0.1, 0.12, 0.5]), 0.4, top + 0.1]
        found = {"value": chance.choice(choices), "page": 1, "box": box}
        found |= {"confidence": chance.choice([0.3, 0.8, 0.9, 0.97]), "text": chance.choice("ab")}
        return found if chance.random() < 0.8 else None

    rows = [
        {"what": value(["nut", "bolt"]), "amount": value(["1.5", "20"])}
        for _ in range(chance.randrange(4))
    ]
    fields = {name: value(["A 1", "a1", "B"]) for name in ("number", "supplier", "sku", "order")}
    return fields | {"date": None, "total": value(["5", "7.25"]), "items": rows}


def assert_holds(ours, theirs, place="report"):
    """Every figure of `theirs` is in `ours`."""
    if isinstance(theirs, dict):
        for key, value in theirs.items():
            assert_holds(ours[key], value, f"{place}.{key}")
    elif isinstance(theirs, list):
        for at, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_holds(*pair, f"{place}[{at}]")
    else:
        assert ours == pytest.approx(theirs), place


@pytest.mark.parametrize(
    ("seed", "evaluation", "convention"),
    [
        (1, "value", "standard"),
        (2, "value", "decipher"),
        (3, "text", "standard"),
        (4, "position", "standard"),
    ],
)
def test_the_summary_equals_what_evaluate_makes_of_the_same_records(
    manager, seed, evaluation, convention
):
    chance, tests = random.Random(seed), batch(is_test=True)
    documents = [
        approve(arrive(tests, made_up(chance), gold=made_up(chance)), made_up(chance))
        for _ in range(25)
    ]
    records = [
        [msgspec.structs.replace(getattr(d, stage).record, file=d.name) for d in documents]
        for stage in ("truth", "machine", "final")
    ]

    theirs = evaluate([kind().schema], *records, convention=convention, evaluations=[evaluation])
    ours = report(manager, convention=convention, evaluation=evaluation)

    del theirs["confidence"]["fields"]
    for name in (
        *("machine", "machine_plus_human", "paired", "efficiency", "expected_efficiency"),
        *("confidence", "amounts"),
    ):
        assert theirs[name]
        assert_holds(ours[name], theirs[name], name)


def test_a_field_that_the_gold_file_never_mentions_is_not_scored(manager, upload):
    from tests.samples import invoice_pdf

    kind()
    files = {"a.pdf": invoice_pdf(number="1"), "b.pdf": invoice_pdf(number="2")}
    gold = [{"file": "a.pdf", "fields": {"total": "2734", "sku": "12"}}]
    gold.append({"file": "b.pdf", "fields": {"total": "52734"}})
    predictions = [{"file": name, "fields": MACHINE} for name in files]

    upload(files, document_type="bill", mode="machine_only", gold=gold, predictions=predictions)

    machine = report(manager)["machine"]
    assert list(machine["fields"]) == ["total", "sku"]
    assert counts(machine) == (2, 2, 1, 0)


def test_a_type_changed_later_leaves_earlier_figures_readable(manager):
    work = batch()
    approve(arrive(work))
    fields = [{"name": "tax", "type": "amount"}, *BILL["fields"][:3]]
    change_type(kind(), checked_schema(BILL | {"fields": fields}), author=person("boss", "manager"))
    approve(arrive(batch(), {"tax": "1", "total": "5"}), {"tax": "2", "total": "5"})

    found = report(manager)

    by_field = {path: counts(block) for path, block in found["machine"]["fields"].items()}
    assert by_field["tax"] == (0, 1, 1, 0)
    assert by_field["total"] == (1, 1, 1, 0)
    assert by_field["supplier"] == (0, 0, 1, 0)
    assert found["efficiency"]["fields"]["total"] == {"spp": 1, "htp": 1, "value": 0.5}
    assert stale_documents() == []


def test_errors_are_told_apart_by_cause(manager):
    arrive(batch(is_test=True), MACHINE | {"number": "ZZ-9"}, gold=TRUTH)

    causes = {row["path"]: row["causes"] for row in report(manager, "accuracy")["fields"]}

    assert causes["total"] == {"misread": 1, "misplaced": 0, "missed": 0}
    assert causes["number"] == causes["sku"] == {"misread": 0, "misplaced": 1, "missed": 0}
    assert causes["supplier"] == {"misread": 0, "misplaced": 0, "missed": 1}
    assert causes["date"] is None


def test_sources_are_compared_on_the_same_test_set(manager):
    same = {"name": "a.pdf", "sha256": "ab", "gold": TRUTH, "state": State.EXTRACTED}
    arrive(batch(is_test=True, mode=Mode.MACHINE_ONLY), MACHINE, **same)
    arrive(batch(is_test=True, mode=Mode.MACHINE_ONLY), TRUTH, source="predictions", **same)

    found = report(manager, "accuracy")

    assert {each["name"]: each["errors"] for each in found["sources"]} == {
        "built-in": 3,
        "predictions": 0,
    }
    assert (found["documents"], found["earlier_runs"]) == (1, 1)


def test_senders_come_with_the_most_errors_first(manager):
    work = batch()
    approve(arrive(work, FINAL, layout="Acme"))
    approve(arrive(work, layout="Bolt"))

    layouts = report(manager, "accuracy")["layouts"]

    assert [(each["name"], each["errors"]) for each in layouts] == [("Bolt", 2), ("Acme", 0)]


def test_a_misfiled_document_counts_against_its_true_type(manager):
    mixed = batch(None, is_test=True)
    for _ in range(3):
        arrive(mixed, TRUTH, gold=TRUTH, type_confidence=0.9)
    arrive(mixed, {}, gold=TRUTH, as_type="note", type_confidence=0.6)

    found = report(manager, document_type="bill")

    assert counts(found["machine"]) == (12, 0, 4, 0)
    classes = found["classification"]
    assert (classes["labels"], classes["confusion"]) == (["bill", "note"], [[3, 1], [0, 0]])


def test_a_threshold_trades_review_time_against_escaped_errors(manager):
    work = batch()
    for _ in range(3):
        approve(arrive(work, sure(TRUTH, 0.95)), TRUTH, seconds=36)
    approve(arrive(work, sure(TRUTH | {"total": "1"}, 0.6)), TRUTH, seconds=72)

    found = report(manager, "thresholds", hourly_cost=10, error_cost=1)

    rows = {row["threshold"]: row for row in found["whole_documents"]["thresholds"]}
    keys = ("automated", "precision", "recall", "escaped_errors", "net_saving")
    # For 1,000 documents: 750 reviews of 0.10 each, or all of them and 250 errors.
    assert [rows[0.95][key] for key in keys] == pytest.approx([0.75, 1, 0.75, 0, 75])
    assert [rows[0.6][key] for key in keys] == pytest.approx([1, 15 / 16, 15 / 16, 250, -125])
    assert rows[0.96]["documents"] == 0
    one_field = report(manager, "thresholds", field="bill.total")["values"]
    assert (one_field["values"], one_field["auc"]) == (4, 1)


def test_many_confidences_go_into_bins_that_no_threshold_splits(manager, monkeypatch):
    chance, tests = random.Random(5), batch(is_test=True)
    for _ in range(10):
        arrive(tests, made_up(chance), gold=made_up(chance))
    arrive(tests, sure(TRUTH, 1.0), gold=TRUTH)
    arrive(tests, TRUTH, gold=TRUTH)
    exact = report(manager)["confidence"]
    monkeypatch.setattr("metrics.outcomes.sums.MOST_UNSUMMED", 0)

    binned = report(manager)["confidence"]

    assert binned["binned"]
    assert binned["without_confidence"] == 4
    assert (binned["thresholds"], binned["auc"]) == (exact["thresholds"], exact["auc"])


def test_the_share_automated_is_counted_and_only_its_errors_are_estimated(manager):
    work = batch()
    for _ in range(2):
        approve(arrive(work, sure(TRUTH, 0.6)), TRUTH, seconds=30)
    documents = [
        auto_approve(arrive(work, sure(TRUTH, level))) for level in [0.96] * 4 + [0.99] * 4
    ]
    for document in documents[:3]:
        audit(document)
    audit(documents[-1], TRUTH | {"total": "1"})

    found = report(manager, "thresholds", threshold=0.98)

    (row,) = (each for each in found["whole_documents"]["thresholds"] if each["threshold"] == 0.98)
    assert (row["automated"], row["estimated"], row["escaped_errors"]) == (0.4, True, 400)
    assert "Estimated with audits" in manager.get("/reports/thresholds/?threshold=0.98").text


@pytest.mark.parametrize(
    ("narrowing", "documents"),
    [("accepted=0.9", 2), ("accepted=0.95", 1), ("tenth=8", 1), ("tenth=5", 1), ("tenth=0", 0)],
)
def test_a_count_of_confident_values_opens_their_documents(manager, narrowing, documents):
    for level in (0.6, 0.9, 0.97):
        approve(arrive(batch(), sure(TRUTH, level)), TRUTH)

    listing = manager.get(f"/reports/documents/?set=scored&{narrowing}").text

    assert f'id="found">{documents}<' in listing
    assert narrowing.replace("tenth=0", "tenth=9") in manager.get("/reports/thresholds/").text
