import pytest

from extraction.engine.tables import extract_table
from scoring.schema import parse_schema
from tests.extraction.tables.printing import read, typed

REPORT = """Annual report of the rowing club

Boats
Name            Built     Seats
Heron            1998         4
Kestrel          2011         8

Members who left
Surname         Joined          Fee paid     Reason
Silva           03/04/2019        120.00     Moved away
Bloggs          15/06/2021         60.00     Injury

Resolutions
1. The boathouse is to be painted
   before the regatta
2. Fees stay as they are

Next meeting in May."""


def table(name, description="", /, **columns):
    fields = [{"name": n, "type": kind, "description": text} for n, (kind, text) in columns.items()]
    field = {"name": name, "type": "table", "description": description, "columns": fields}
    return parse_schema({"name": "report", "fields": [field]}).tables[0]


def test_a_table_is_found_by_its_title_and_its_columns_by_their_descriptions():
    leavers = table(
        "leavers",
        "The members who left",
        why=("text", "The reason for leaving"),
        who=("text", "The member's surname"),
        since=("date", "When they joined"),
        money=("amount", "The fee that was paid"),
    )

    assert read(REPORT, table=leavers, locale="en_GB") == [
        ("Moved away", "Silva", "2019-04-03", "120.00"),
        ("Injury", "Bloggs", "2021-06-15", "60.00"),
    ]


def test_a_description_may_quote_a_heading_in_another_language():
    boats = table("fleet", vessel=("text", "Its name (Alus)"), crew=("number", "Rowers (Soutajat)"))
    page = "Alus         Vuosi      Soutajat\nHeron         1998             4"

    assert read(page, table=boats) == [("Heron", "4")]


def test_a_list_is_a_table_of_one_column():
    assert read(REPORT, table=table("resolutions", wording=("text", ""))) == [
        ("The boathouse is to be painted before the regatta",),
        ("Fees stay as they are",),
    ]


def test_a_table_that_the_document_does_not_have_stays_empty():
    assert read(REPORT, table=table("medications", drug=("text", ""), dose=("number", ""))) == []


def test_subheadings_and_side_columns_stay_out_of_the_cells():
    assets = table("assets", label=("text", ""), worth=("amount", ""))
    page = """Assets
Asset                              Worth
Buildings and the land on them  1,200.00
Machines                          300.00              See the note
Stock                                                 on page four
Timber                             45.00"""

    assert [row[0] for row in read(page, table=assets)][1:] == ["Machines", "Timber"]


@pytest.mark.parametrize(("column", "is_sure"), [("seats", True), ("size", False)])
def test_a_column_that_no_heading_names_is_less_sure(column, is_sure):
    boats = table("boats", name=("text", ""), built=("number", ""), **{column: ("number", "")})

    cells = extract_table(boats, typed(REPORT), "en_GB").rows[0].cells

    assert cells[column].value == "4"
    assert (cells[column].confidence >= cells["built"].confidence) is is_sure
