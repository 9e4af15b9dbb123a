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


def columns(**kinds):
    return {name: kind if isinstance(kind, tuple) else (kind, "") for name, kind in kinds.items()}


STATEMENT = """Statement for 12/13/2023 to 01/12/2024

Date     Details                   Paid out     Paid in     Balance
12/13    Balance brought forward                           1,000.00
12/20    Corner Grocer               41.17                   958.83
         Harbour Fuel
         Station 12                  50.00                   908.83
01/06    Salary                                1,900.00    2,808.83
         Total                       91.17     1,900.00"""


def test_a_statements_dates_get_their_year_and_its_balances_are_no_rows():
    entries = table(
        "entries", **columns(date="date", details="text", debit="amount", credit="amount")
    )

    assert [row[:1] + row[2:] for row in read(STATEMENT, table=entries)] == [
        ("2023-12-20", "41.17", None),
        ("2023-12-20", "50.00", None),
        ("2024-01-06", None, "1900.00"),
    ]


@pytest.mark.parametrize(("told", "first"), [("Negative for a debit", "-41.17"), ("", "41.17")])
def test_one_column_takes_both_debits_and_credits(told, first):
    entries = table("entries", **columns(date="date", details="text", amount=("amount", told)))

    amounts = [row[2] for row in read(STATEMENT, table=entries)]

    assert (amounts[0], amounts[-1]) == (first, "1900.00")


def test_english_names_find_headings_in_another_language():
    readings = table(
        "readings", **columns(meter="text", current_reading="number", previous_reading="number")
    )
    page = """Zähler     Stand alt     Stand neu
A-17           18210         18450
B-02            9400          9510"""

    assert read(page, table=readings) == [("A-17", "18450", "18210"), ("B-02", "9510", "9400")]


def test_a_sections_title_is_a_column_and_a_header_may_be_printed_over_each():
    courses = table("courses", **columns(term="text", course="text", credits="number"))
    page = """Autumn 2021
Course             Credits
Calculus                 4
Chemistry                3

Spring 2022
Course             Credits
Mechanics                5"""

    assert read(page, table=courses) == [
        ("Autumn 2021", "Calculus", "4"),
        ("Autumn 2021", "Chemistry", "3"),
        ("Spring 2022", "Mechanics", "5"),
    ]


def test_tables_side_by_side_are_told_apart():
    deductions = table("deductions", **columns(name="text", current="amount", ytd="amount"))
    page = """Earnings     Current   Year to date     Deductions      Current   Year to date
Regular      2,080.00     10,400.00     Income tax       258.00       1,251.00
Overtime       195.00        975.00     Pension          119.50         579.50
                                        Union dues        10.00          50.00"""

    assert [row[:2] for row in read(page, table=deductions)] == [
        ("Income tax", "258.00"),
        ("Pension", "119.50"),
        ("Union dues", "10.00"),
    ]


def test_a_table_of_words_alone_keeps_its_wrapped_cells_whole():
    drugs = table("medications", **columns(drug="text", frequency="text", reason="text"))
    page = """Medicine       When                Used for
Metformin      Twice daily with    Diabetes
               meals
Lisinopril     Once daily          Blood pressure"""

    assert read(page, table=drugs) == [
        ("Metformin", "Twice daily with meals", "Diabetes"),
        ("Lisinopril", "Once daily", "Blood pressure"),
    ]


@pytest.mark.parametrize(
    "page",
    [
        "Model        AX-30    AX-50\nVoltage        550      600\nWeight (kg)   11.5     14.0",
        "Model: AX-30\nVoltage: 550\nWeight: 11.5\n\nModel: AX-50\nVoltage: 600\nWeight: 14.0",
    ],
)
def test_rows_may_run_across_the_page_or_stand_in_blocks(page):
    models = table("models", **columns(model="text", weight="number", voltage="number"))

    assert read(page, table=models) == [("AX-30", "11.5", "550"), ("AX-50", "14.0", "600")]


def test_one_printed_cell_may_fill_two_columns():
    visits = table(
        "visits",
        **columns(start_date="date", end_date="date", code="text", service="text", fee="amount"),
    )
    page = """Start date                  Service                    Fee
05/01/2024 - 05/14/2024     73721 - Knee scan       450.00
06/02/2024 - 06/03/2024     99202 - Office visit    160.00"""

    assert read(page, table=visits) == [
        ("2024-05-01", "2024-05-14", "73721", "Knee scan", "450.00"),
        ("2024-06-02", "2024-06-03", "99202", "Office visit", "160.00"),
    ]


@pytest.mark.parametrize(("told", "rows"), [("Each line", 3), ("Each line, including totals", 4)])
def test_totals_are_rows_only_where_the_description_asks(told, rows):
    lines = table(
        "sales", told, **columns(label="text", prior_year="number", current_year="number")
    )
    page = """Sales                2023       2022
Products            7.400      6.900
Services            2.450      2.010
Licences            1.100      1.000
Total              10.950      9.910"""

    found = read(page, table=lines)

    assert (len(found), found[0]) == (rows, ("Products", "6900", "7400"))


def test_no_cell_of_an_untaught_table_is_sure():
    boats = table("boats", **columns(name="text", built="number", seats="number"))

    rows = extract_table(boats, typed(REPORT), "en_GB").rows

    assert max(cell.confidence for row in rows for cell in row.cells.values()) < 0.9
