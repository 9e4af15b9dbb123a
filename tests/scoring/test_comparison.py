import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.comparison import compare_records, mentioned_paths, strict_points
from scoring.measures.outcomes import Tally, ratios
from scoring.schema import parse_schema
from tests.scoring.builders import FINAL, INVOICE, MACHINE, TRUTH, items, record


def compare(truth, published, *args):
    return compare_records(record(**truth), record(**published), INVOICE, *args)


def placed(value, left, right, page=1):
    return {"value": value, "page": page, "box": [left, 0.1, right, 0.2]}


def test_one_invoice_under_both_conventions():
    tally = compare(TRUTH, MACHINE).tally

    assert tally == Tally(correct=2, wrong=1, spurious=1, missed=1, empty=1)
    assert tally.counts("standard") == {"tp": 2, "fp": 2, "fn": 2, "tn": 0}
    assert tally.counts("decipher") == {"tp": 2, "fp": 2, "fn": 1, "tn": 1}
    assert ratios(tally.counts("decipher")) == pytest.approx(
        {"precision": 1 / 2, "recall": 2 / 3, "f1": 4 / 7, "accuracy": 1 / 2}
    )
    assert tally.points.efficiency == 2 / 5


def test_one_invoice_after_review():
    found = ratios(compare(TRUTH, FINAL).tally.counts("standard"))

    assert (found["precision"], found["recall"]) == (4 / 5, 1)


def test_weights_multiply_points():
    assert compare(TRUTH, MACHINE).weighted_points == (2, 3 + 1 + 1)


def test_one_hard_field_spoils_every_row_but_a_tenth_of_the_cells():
    columns = [{"name": f"c{n}", "type": "text"} for n in range(10)]
    table = {"name": "rows", "type": "table", "columns": columns}
    schema = parse_schema({"name": "sheet", "fields": [table]})
    truth = [{f"c{n}": f"{row}/{n}" for n in range(10)} for row in range(100)]
    machine = [row | {"c3": "wrong"} for row in truth]

    compared = compare_records(record(schema, rows=truth), record(schema, rows=machine), schema)

    assert {row.outcome for row in compared.rows} == {"wrong"}
    assert compared.tally.points.efficiency == 0.9


def test_right_values_in_the_wrong_rows():
    truth = items(
        ("2.5", "2017", "marketing"),
        ("3.5", "2018", "marketing"),
        ("2.5", "2017", "advertising"),
        ("3.5", "2018", "advertising"),
    )
    machine = items(
        ("2.5", "2018", "marketing"),
        ("3.5", "2017", "advertising"),
        ("2.5", "2018", "advertising"),
        ("3.5", "2018", "advertising"),
    )

    compared = compare({"items": truth}, {"items": machine})

    assert compared.tally.points == (8, 4)
    assert [row.outcome for row in compared.rows].count("correct") == 1
    assert compared.tables == {"items": "wrong"}


def test_the_empty_cells_of_an_unpaired_row_count_for_nothing():
    truth = {"items": items(("1", None, "a"))}
    machine = {"items": items(("1", None, "a"), ("2", None, None), (None, None, None))}

    compared = compare(truth, machine, "value", frozenset({"items"}))

    assert compared.tally == Tally(correct=2, spurious=1, empty=1)
    assert [row.outcome for row in compared.rows] == ["correct", "spurious"]


def test_no_prediction_is_all_missed():
    truth = record(total="1", items=items(("1", "2", "a")))

    assert compare_records(truth, None, INVOICE).tally == Tally(missed=4, empty=5)


def test_a_value_that_does_not_parse_is_wrong():
    assert compare({"total": "12"}, {"total": "l2"}).by_field["total"] == Tally(wrong=1)


def test_what_gold_never_mentions_is_not_scored():
    gold = record(total=None, items=[{"name": "a", "year": None}])
    machine = record(total="1", sku="x", items=items(("9", "2020", "a")))

    compared = compare_records(gold, machine, INVOICE, scope=mentioned_paths([gold]))

    assert compared.by_field == {
        "total": Tally(spurious=1),
        "items.year": Tally(spurious=1),
        "items.name": Tally(correct=1),
    }


def test_rows_in_a_table_that_gold_calls_empty_are_spurious():
    gold = record(items=[])
    machine = record(items=items(("9", None, "a")))

    compared = compare_records(gold, machine, INVOICE, scope=mentioned_paths([gold]))

    assert compared.tally == Tally(spurious=2)


def test_text_evaluation_compares_what_was_printed():
    truth = {"total": {"value": "5.00", "text": "£5.00"}, "supplier": "Acme", "sku": "x"}
    machine = {"total": {"value": "5.00", "text": "5.00"}, "supplier": "ACME", "sku": "x"}

    assert compare(truth, machine).tally[:2] == (3, 0)
    assert compare(truth, machine, "text").tally[:2] == (1, 2)


@pytest.mark.parametrize(
    ("published", "outcome"),
    [
        (placed("other", 0.1, 0.3), "correct"),
        (placed("a", 0.1, 0.2), "correct"),
        (placed("a", 0.1, 0.19), "wrong"),
        (placed("a", 0.1, 0.3, page=2), "wrong"),
        ("a", "wrong"),
    ],
)
def test_position_needs_the_same_page_and_half_the_area(published, outcome):
    truth = {"sku": placed("a", 0.1, 0.3)}

    compared = compare(truth, {"sku": published}, "position", frozenset({"sku"}))

    assert [cell.outcome for cell in compared.cells] == [outcome]


def test_position_pairs_rows_by_place_and_counts_truth_with_no_box():
    truth = items((placed("1", 0.1, 0.2), "2020"), (placed("2", 0.5, 0.6), "2021"))
    machine = items((placed("1", 0.5, 0.6), "1"), (placed("2", 0.1, 0.2), "2"))

    compared = compare({"items": truth, "sku": "x"}, {"items": machine}, "position")

    assert [(row.truth_index, row.published_index) for row in compared.rows] == [(0, 1), (1, 0)]
    assert (compared.tally.points, compared.left_out) == ((2, 0), 3)


def test_the_strict_form_counts_spacing_but_not_case_or_trailing_zeros():
    truth = record(supplier="Acme Ltd", number="ab", total="9.0")
    machine = record(supplier="AcmeLtd", number="AB", total="9.00")
    compared = compare_records(truth, machine, INVOICE)

    assert compared.tally.points == (3, 0)
    assert strict_points(compared, truth, machine, INVOICE) == (2, 1)


cells = st.none() | st.builds(
    lambda value, confidence, left: placed(value, left, left + 0.1) | {"confidence": confidence},
    st.sampled_from(["1", "1.0", "2"]),
    st.sampled_from([0.2, 0.9]),
    st.sampled_from([0.1, 0.12, 0.15]),
)
tables = st.lists(st.tuples(cells, cells, cells), max_size=5)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(tables, tables, st.sampled_from(["value", "text", "position"]), st.randoms())
def test_row_order_changes_nothing(truth, machine, evaluation, chance):
    def scored():
        compared = compare({"items": items(*truth)}, {"items": items(*machine)}, evaluation)
        return sorted(repr(row.cells) for row in compared.rows)

    before = scored()
    chance.shuffle(truth)
    chance.shuffle(machine)

    assert scored() == before
