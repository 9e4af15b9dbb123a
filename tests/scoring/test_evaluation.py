import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import jobs
from scoring.evaluation import evaluate
from scoring.measures import totals
from scoring.record_input import read_record
from scoring.records import RecordError
from scoring.schema import parse_schema
from tests.scoring.builders import INVOICE, INVOICE_JSON, items, record, write_lines

RECEIPT = {"name": "receipt", "fields": [{"name": "total", "type": "amount", "weight": 0.1}]}
SCHEMAS = [parse_schema(INVOICE_JSON), parse_schema(RECEIPT)]


def made_up(chance, count):
    def value():
        left = chance.choice([0.1, 0.12, 0.5])
        filled = {"value": chance.choice(["1", "1.0", "2.7", "31"]), "confidence": chance.random()}
        return chance.choice([None, filled, filled | {"box": [left, 0, left + 0.1, 0.1]}])

    for number in range(count):
        kind, fields = chance.choice(["invoice", "receipt"]), {"total": value()}
        if kind == "invoice":
            fields["items"] = items(
                *[[value() for _ in range(3)] for _ in range(chance.randrange(4))]
            )
        yield {
            "file": str(number),
            "type": kind,
            "type_confidence": chance.random(),
            "fields": fields,
        }


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(), st.integers(1, 3000), st.sampled_from([10, totals.MAX_EXACT]))
def test_order_and_splitting_change_nothing(seed, share_bytes, max_exact):
    chance = random.Random(seed)
    files = [
        [read_record(data, SCHEMAS, strict=True) for data in made_up(chance, count)]
        for count in (12, 11, 9)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(totals, "MAX_EXACT", max_exact)
        whole = evaluate(SCHEMAS, *files, evaluations=["value", "text", "position"])
        for records in files:
            chance.shuffle(records)
            for each in records:
                chance.shuffle(each.tables.get("items", []))
        patch.setattr(jobs, "SHARE_BYTES", share_bytes)

        assert evaluate(SCHEMAS, *files, evaluations=["value", "text", "position"]) == whole


def test_workers_write_the_same_files(tmp_path, monkeypatch):
    chance = random.Random(1)
    gold, machine = (write_lines(tmp_path / f"{n}.jsonl", made_up(chance, 60)) for n in "gm")
    evaluate(SCHEMAS, gold, machine, out=tmp_path / "alone")
    monkeypatch.setattr(jobs, "SHARE_BYTES", 500)

    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        evaluate(SCHEMAS, gold, machine, out=tmp_path / "shared", pool=pool)

    alone, shared = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}
        for name in ("alone", "shared")
    )
    assert len(alone) == 8
    assert shared == alone


def test_size_of_error():
    gold = [record(file=str(n), total="10") for n in range(5)]
    said = ["10.00", "13", "6", "lots", None]
    machine = [record(file=str(n), total=total) for n, total in enumerate(said)]

    assert evaluate([INVOICE], gold, machine)["amounts"]["fields"]["total"] == pytest.approx(
        {
            "values": 3,
            "unparsed": 1,
            "mean_absolute_error": 7 / 3,
            "root_mean_squared_error": (25 / 3) ** 0.5,
            "largest_error": 4,
        }
    )


def test_averages_over_fields():
    gold = [record(file=str(n), total="1", sku=None if n else "x") for n in range(4)]
    machine = [record(file=str(n), total="1") for n in range(4)]

    averages = evaluate([INVOICE], gold, machine)["machine"]["averages"]

    assert {kind: shares["recall"] for kind, shares in averages.items()} == pytest.approx(
        {"micro": 4 / 5, "macro": 1 / 2, "weighted": 4 / 5}
    )


def test_paired_figures_rest_on_the_documents_that_have_final_values():
    gold = [record(file=name, total="1") for name in "ab"]
    machine = [record(file="a", total="2"), record(file="b", total="1")]

    report = evaluate([INVOICE], gold, machine, gold[:1])

    assert report["machine"]["recall"] == 0.5
    pair = [report["paired"][side] for side in ("machine", "machine_plus_human")]
    assert [(block["recall"], block["documents"]) for block in pair] == [(0, 1), (1, 1)]
    assert report["gold_without_final"] == {"count": 1, "files": ["b"]}


def test_an_auto_approved_document_earns_no_points():
    gold, final = [record(total="1")], record(total="1")
    final.auto_approved = True

    report = evaluate([INVOICE], gold, gold, [final])

    assert (report["efficiency"], report["machine_plus_human"]["tp"]) == (None, 1)


@pytest.mark.parametrize(("ids", "htp"), [(("r1", "r2"), 2), ((None, None), 0)])
def test_final_rows_are_followed_by_id_where_they_have_one(ids, htp):
    machine = [record(items=items(("1", None, None, "r1"), ("2", None, None, "r2")))]
    final = [record(items=items(("2", None, None, ids[0]), ("1", None, None, ids[1])))]

    assert evaluate([INVOICE], final, machine, final)["efficiency"]["htp"] == htp


def test_position_has_no_data_where_the_gold_has_no_boxes():
    gold = [record(total="1", sku=None)]

    report = evaluate([INVOICE], gold, [record(total="1", sku="x")], evaluations=["position"])

    assert (report["machine"], report["left_out"]) == (None, 1)


def test_confidence_in_an_empty_field_is_reported_apart():
    machine = record(
        total={"value": "1", "confidence": 0.8}, sku={"value": None, "confidence": 0.9}
    )

    block = evaluate([INVOICE], [record(total="1", sku="x")], [machine])["confidence"]

    assert (block["ece"], block["left_empty"]["ece"]) == pytest.approx((0.2, 0.9))


def test_records_that_repeat_a_file_are_refused():
    with pytest.raises(RecordError, match="repeated"):
        evaluate([INVOICE], [record(), record()], [])
