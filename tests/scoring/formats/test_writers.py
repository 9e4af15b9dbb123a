import csv
import io
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.builtin_types import BUILTIN_TYPES
from scoring.formats import xlsx
from scoring.formats.writers import Entry, blank_sheet, write_csv, write_json_lines, write_xlsx
from scoring.record_files import read_records
from scoring.record_input import read_fields, read_record
from scoring.records import dump_fields
from scoring.schema import parse_schema
from tests.scoring.formats.reading import bill, plain, read, saved

pytestmark = pytest.mark.usefixtures("in_process")
WRITERS = {
    "jsonl": lambda entries, schemas: write_json_lines(entries),
    "csv": write_csv,
    "xlsx": write_xlsx,
}
# Its names clash with the sheet's own columns, with one another, and with a bill's.
AWKWARD = parse_schema(
    {
        "name": "awkward",
        "fields": [
            {"name": "type", "type": "text"},
            {"name": "file", "type": "code"},
            {"name": "total", "type": "text"},
            {"name": "history_x", "type": "text"},
            {"name": "history", "type": "table", "columns": [{"name": "x", "type": "number"}]},
        ],
    }
)


def written(kind, schemas, records):
    by_name = {schema.name: schema for schema in schemas}
    checked = [read_record(record, schemas, strict=False) for record in records]
    entries = [
        Entry(each.file, by_name[each.type], dump_fields(each), {"document": 1}) for each in checked
    ]
    return checked, b"".join(WRITERS[kind](entries, schemas))


def comparable(record):
    """Excel holds 2.50 as the number 2.5."""

    def number(text):
        return text and Decimal(text)

    values = plain(record)
    for row in values.get("items", ()):
        row |= {key: number(row[key]) for key in ("quantity", "amount") if key in row}
    for row in values.get("history", ()):
        row["x"] = number(row["x"])
    if record.type == "bill":
        values["total"] = number(values["total"])
    return record.file, record.type, values


SIGNS = st.sampled_from([*"=+-@'\",;\t\r\n 01aé<&\x01", "_x0041_", "N/A", '="1"', "1E+15"])
TEXT = st.lists(SIGNS, max_size=5).map("".join) | st.text(max_size=8)
NUMBER = st.from_regex(r"-?[1-9][0-9]{0,17}(\.[0-9]{1,4})?|1\.234|0\.00", fullmatch=True)
DAY = st.dates(date(1850, 1, 1), date(2100, 1, 1)).map(str) | st.just("=1/2")
BILLS = st.fixed_dictionaries(
    {
        "supplier": TEXT,
        "invoice_number": TEXT,
        "issue_date": st.none() | DAY,
        "total": st.none() | NUMBER,
        "items": st.lists(
            st.fixed_dictionaries({"description": TEXT, "quantity": NUMBER}), max_size=2
        ),
    }
).map(lambda fields: {"type": "bill", "fields": fields})
AWKWARDS = st.fixed_dictionaries(
    dict.fromkeys(("type", "file", "total", "history_x"), TEXT)
    | {"history": st.lists(st.fixed_dictionaries({"x": NUMBER}), max_size=2)}
).map(lambda fields: {"type": "awkward", "fields": fields})


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=100)
@given(st.lists(BILLS | AWKWARDS, max_size=3), st.sampled_from(["en_US", "de_DE", "id_ID"]))
def test_an_export_reads_back_unchanged(tmp_path_factory, kind, records, locale):
    schemas = [bill(locale), AWKWARD]
    named = [record | {"file": f"={n}.pdf"} for n, record in enumerate(records)]
    originals, content = written(kind, schemas, named)
    path = saved(tmp_path_factory.getbasetemp(), content, f"export.{kind}")

    back = read_records(path, schemas, strict=False)

    assert list(map(comparable, back)) == list(map(comparable, originals))


RISKY = {
    "file": "a.pdf",
    "type": "bill",
    "fields": {
        "supplier": "=SUM(A1)",
        "invoice_number": "007",
        "issue_date": "2024-03-01",
        "total": "-12.50",
        "items": [{"description": "@home", "amount": "-1+1"}],
    },
}


def test_in_csv_a_formula_is_text_and_a_negative_amount_a_number():
    _, content = written("csv", [bill()], [RISKY])

    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))[1] == [
        "a.pdf", "bill", "'=SUM(A1)", "007", "2024-03-01", "-12.50", "'@home", "", "'-1+1", "1",
    ]  # fmt: skip


def test_in_excel_each_cell_has_its_own_type():
    book = openpyxl.load_workbook(io.BytesIO(written("xlsx", [bill()], [RISKY])[1]))

    assert [(cell.value, cell.data_type) for cell in book["Documents"][2][2:6]] == [
        ("=SUM(A1)", "s"), ("007", "s"), (datetime(2024, 3, 1), "d"), (-12.5, "n"),
    ]  # fmt: skip
    assert [cell.value for cell in book["items"][2]] == ["a.pdf", "@home", None, "-1+1", "1"]


def test_a_full_sheet_goes_on_in_another(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    _, content = written("xlsx", [bill()], [RISKY | {"file": f"{n}.pdf"} for n in range(3)])

    values = read(saved(tmp_path, content), strict=False)

    assert len(openpyxl.load_workbook(io.BytesIO(content)).sheetnames) == 4
    assert [len(each["items"]) for each in values.values()] == [1, 1, 1]


def test_the_blank_sheet_reads_once_it_is_filled_in(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(b"".join(blank_sheet([bill()], ["a.pdf"]))))
    assert book["Documents"].column_dimensions["C"].number_format == "@"
    book["Documents"]["C2"], book["Documents"]["E2"] = "007", 5
    book["items"].append(["a.pdf", "Nut", 2])
    book.save(tmp_path / "gold.xlsx")

    assert read(tmp_path / "gold.xlsx") == {
        "a.pdf": {
            "supplier": None,
            "invoice_number": "007",
            "issue_date": None,
            "total": "5",
            "items": [{"description": "Nut", "quantity": "2"}],
        }
    }


def test_a_csv_has_one_row_for_each_item_and_its_taxes_read_back(tmp_path):
    invoice = BUILTIN_TYPES["invoice"]
    tables = {
        "items": [{"amount": "1"}, {"amount": "2"}],
        "taxes": [{"rate": "19", "amount": "-0.19"}, {"rate": "7"}, {"rate": "0", "amount": "0"}],
    }
    fields = dump_fields(read_fields(tables, invoice, strict=True))

    content = b"".join(write_csv([Entry("a.pdf", invoice, fields, {"document": 1})], [invoice]))

    assert len(content.splitlines()) == 3
    assert read(saved(tmp_path, content), invoice)["a.pdf"].items() >= tables.items()
