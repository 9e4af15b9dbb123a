import pytest

from scoring.records import load_fields
from scoring.schema import SchemaError, parse_schema
from scoring.type_changes import merged_changes


def note(*fields, earlier=None):
    listed = [{"name": each, "type": "code"} if isinstance(each, str) else each for each in fields]
    return parse_schema({"name": "note", "fields": listed}, earlier)


def code(name, **more):
    return {"name": name, "type": "code", **more}


def table(name, column):
    return {"name": name, "type": "table", "columns": [code(column)]}


def test_values_follow_a_field_and_a_column_through_several_renames():
    stored = {"a": {"value": "1"}, "rows": [{"x": {"value": "2"}}]}
    second = note("b", table("rows", "y"), earlier=note("a", table("rows", "x")))

    record = load_fields(stored, note("c", table("lines", "y"), earlier=second))

    assert record.fields["c"].value == "1"
    assert record.tables["lines"][0].cells["y"].value == "2"


@pytest.mark.parametrize("new", [code("b", formerly=[]), {"name": "b", "type": "date"}])
def test_a_field_that_replaces_another_does_not_take_its_values(new):
    assert note(new, earlier=note("a")).fields[0].formerly is None


def test_a_former_name_can_be_used_again_but_not_in_the_same_save():
    first = note("a")
    renamed = note(code("b", formerly=["a"]), earlier=first)

    again = note(code("b", formerly=["a"]), "a", earlier=renamed)

    assert [field.formerly for field in again.fields] == [None, None]
    with pytest.raises(SchemaError, match="Save the new name first"):
        note(code("b", formerly=["a"]), "a", earlier=first)


def test_one_persons_rename_and_order_meet_anothers_edit():
    base = note("a", "b", "c")
    theirs = note(code("a", hints=["A"]), "b", "d", earlier=note("a", "b"))
    mine = note("b", code("z", formerly=["a"]), "c", earlier=base)

    merged = parse_schema(merged_changes(base, theirs, mine), theirs)

    assert [(field.name, field.hints) for field in merged.fields] == [
        ("b", ()),
        ("z", ("A",)),
        ("d", ()),
    ]


def test_a_match_follows_a_renamed_field_and_drops_a_removed_one():
    listed = code("id", list="people", match_on=["a", "b"])

    renamed = note(code("c", formerly=["a"]), listed, earlier=note("a", "b", listed))

    assert renamed.field("id").match_on == ("c",)
    with pytest.raises(SchemaError, match="matched on 'b', which is neither"):
        note("a", listed)
