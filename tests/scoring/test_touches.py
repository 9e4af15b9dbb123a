from scoring.measures.touches import ValueChange, count_touches, rework
from scoring.records import Record, Value
from scoring.schema import parse_schema
from tests.scoring.builders import FINAL, INVOICE, MACHINE, items, record


def touches(machine, final, **options):
    return count_touches(record(**machine), record(**final), INVOICE, **options)


def test_one_invoice():
    counted = touches(MACHINE, FINAL)

    assert counted.points == (3, 2)
    assert counted.weighted_points == (3, 4)
    assert counted.changes == [
        ValueChange("total", None, "update", "52734", "2734"),
        ValueChange("supplier", None, "add", None, "Acme"),
    ]


def test_a_change_of_case_is_a_point_and_a_trailing_zero_is_not():
    counted = touches({"supplier": "ACME", "total": "9.0"}, {"supplier": "Acme", "total": "9.00"})

    assert counted.points == (1, 1)


def test_rows_are_followed_by_id_even_where_another_pairing_is_cheaper():
    machine = {"items": items(("1", None, "a", "r1"), ("2", None, "b", "r2"))}
    final = {"items": items(("2", None, "b", "r1"), ("1", None, "a", "r2"))}

    assert touches(machine, final).points == (0, 4)
    assert touches(machine, final, follow_ids=False).points == (4, 0)


def test_a_row_that_is_deleted_and_typed_again_costs_both():
    counted = touches({"items": items(("1", None, None, "r1"))}, {"items": items(("1",))})

    assert counted.changes == [
        ValueChange("items.price", None, "add", None, "1"),
        ValueChange("items.price", "r1", "delete", "1", None),
    ]


def test_rows_with_no_ids_are_paired_for_the_fewest_edits():
    machine = {"items": items(("1", None, "a"), ("2", None, "b"))}
    final = {"items": items(("2", None, "b"), ("1", None, "c"))}

    assert touches(machine, final).points == (3, 1)


def test_changing_the_type_is_one_point():
    machine = record(total="5")
    machine.type = "receipt"

    counted = count_touches(machine, record(total="5"), INVOICE)

    assert counted.points == (1, 1)


def test_log_rows_beyond_the_points_are_rework():
    assert (rework(5, 2), rework(0, 2)) == (3, 0)


def test_a_computed_field_earns_no_point_and_costs_none():
    fields = [
        {"name": "net", "type": "amount"},
        {"name": "twice", "type": "amount", "formula": "net * 2"},
    ]
    schema = parse_schema({"name": "bill", "fields": fields})
    machine, final = (Record(fields={"net": Value(n), "twice": Value(t)}) for n, t in ("12", "24"))

    assert count_touches(machine, machine, schema).points == (1, 0)
    assert count_touches(machine, final, schema).points == (0, 1)
