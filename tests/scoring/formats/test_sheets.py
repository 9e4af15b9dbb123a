import io
from datetime import date, datetime

import openpyxl
import pytest
import xlsxwriter

from scoring.formats import common
from scoring.formats.writers import blank_sheet
from scoring.record_files import Notes, read_records
from scoring.records import RecordError
from scoring.schema import parse_schema
from tests.samples import zip_of
from tests.scoring.formats.reading import bill, read, saved

CLEAN = """\
file,supplier,invoice_number,issue_date,total
a.pdf,Müller & Söhne,00123,2024-03-01,1234.50
b.pdf,Peña £ Co,B-7,2024-03-25,-12.00
"""
A = {"supplier": "Müller & Söhne", "invoice_number": "00123", "issue_date": "2024-03-01"}
B = {"supplier": "Peña £ Co", "invoice_number": "B-7", "issue_date": "2024-03-25"}
VALUES = {"a.pdf": A | {"total": "1234.50"}, "b.pdf": B | {"total": "-12.00"}}


def workbook(formats=None, options=None, **sheets):
    """`formats` gives a number format by column."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "d/m/yy", **(options or {})}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title.replace("_", " "))
            for column, shape in (formats or {}).items():
                sheet.set_column(column, column, None, book.add_format({"num_format": shape}))
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".50", ",50").replace(".00", ",00"),
        "[Draft] Gold for March\n,,,,\n\n" + CLEAN.replace("\nb", "\n,,,,\nb") + "\n\n",
        CLEAN.replace("file,supplier,invoice_number", "File Name, SOLD BY ,InvoiceNumber"),
        CLEAN.replace("2024-03-01", "03/01/2024").replace("2024-03-25", "03/25/2024"),
        CLEAN.replace("2024-03-01", "1 Mar 2024").replace("2024-03-25", "45376"),
        CLEAN.replace("1234.50", '"£1,234.50" ').replace("-12.00", "(12.00)"),
        CLEAN.replace("00123", '="00123"'),
        CLEAN.replace("00123", "'00123"),
        CLEAN + "Total,,,,1222.50\nExported on 1 April\n",
        CLEAN + CLEAN,
        "```csv\n" + CLEAN.replace(" & ", "\xa0& ") + "```",
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(saved(tmp_path, content)) == VALUES


def test_a_code_page_follows_the_types_language(tmp_path):
    path = saved(tmp_path, "file;supplier\na.pdf;Łódź Spółka".encode("cp1250"))

    assert read(path, bill("pl_PL")) == {"a.pdf": {"supplier": "Łódź Spółka"}}


@pytest.mark.parametrize(
    ("locale", "other", "value"),
    [("en_GB", "7", "1.234"), ("de_DE", "7", "1234"), ("en_GB", "7,50", "1234"),
     ("de_DE", "7.50", "1.234")],
)  # fmt: skip
def test_the_column_and_then_the_locale_settle_a_number(tmp_path, locale, other, value):
    path = saved(tmp_path, f"file;total\na.pdf;1.234\nb.pdf;{other}")

    assert read(path, bill(locale))["a.pdf"] == {"total": value}


@pytest.mark.parametrize(("locale", "day"), [("en_GB", "2024-02-01"), ("en_US", "2024-01-02")])
def test_the_locale_settles_a_date(tmp_path, locale, day):
    path = saved(tmp_path, "file,issue date\na.pdf,01/02/2024")

    assert read(path, bill(locale)) == {"a.pdf": {"issue_date": day}}


LINES = {
    "a.pdf": {
        "total": "5",
        "items": [{"description": "Nut", "amount": "2"}, {"description": "Bolt", "amount": "3"}],
    },
    "b.pdf": {"total": None, "items": []},
}


@pytest.mark.parametrize("lead", ["a.pdf,5", "a.pdf,", ","])
def test_line_items_are_repeated_rows(tmp_path, lead):
    text = f"file,total,Description,Line items: Amount\na.pdf,5,Nut,2\n{lead},Bolt,3\nb.pdf,-,,\n"

    assert read(saved(tmp_path, text)) == LINES


@pytest.mark.parametrize("title", ["Line_items", "Sheet2"])
def test_line_items_are_a_second_sheet(tmp_path, title):
    lines = [["file", "description", "amount"], ["a.pdf", "Nut", 2], ["a.pdf", "Bolt", 3]]
    documents = [["file", "total"], ["a.pdf", 5], ["b.pdf", "-"]]
    content = workbook(Read_me=[["Fill in both sheets."]], Documents=documents, **{title: lines})

    assert read(saved(tmp_path, content, "no-extension")) == LINES


def test_line_items_are_a_second_csv_in_a_zip(tmp_path):
    files = {
        "gold/items.csv": b"file,description,amount\na.pdf,Nut,2\na.pdf,Bolt,3",
        "gold/totals.csv": b"file,total\na.pdf,5\nb.pdf,n/a",
        "__MACOSX/gold/._items.csv": b"\0\5",
    }

    assert read(saved(tmp_path, zip_of(files), "gold.zip")) == LINES


@pytest.mark.parametrize("options", [{}, {"date_1904": True}])
def test_excels_own_dates_and_numbers(tmp_path, options):
    rows = [
        ["Gold"],
        [],
        ["File", "Invoice number", "Issue date", "Total", "Quantity"],
        ["a.pdf", 123, date(2024, 3, 1), 0.1 + 0.2, 0.2],
        ["b.pdf", "007", datetime(2024, 3, 2, 23, 59), 1.234, None],
    ]
    path = saved(tmp_path, workbook({1: "00000", 4: "0%"}, options, Sheet1=rows), "gold.xlsx")

    assert [list(values.values()) for values in read(path, bill("de_DE")).values()] == [
        ["00123", "2024-03-01", "0.3", [{"quantity": "20"}]],
        ["007", "2024-03-02", "1.234", []],
    ]


def test_an_export_that_a_spreadsheet_saved_again_keeps_its_dates(tmp_path):
    path = saved(tmp_path, "file,issue_date,_document\na.pdf,3/1/2024,1\nb.pdf,3/25/2024,2")

    assert read(path)["a.pdf"] == {"issue_date": "2024-03-01"}


def test_types_come_from_a_column(tmp_path):
    path = saved(tmp_path, "file,Document type,total\na.pdf,BILL,5\nb.eml,spam,")

    records = read_records(path, [bill(), parse_schema({"name": "spam"})], strict=True)

    assert [(record.type, list(record.fields)) for record in records] == [
        ("bill", ["total"]),
        ("spam", []),
    ]


def test_a_prediction_keeps_its_confidence_and_its_unreadable_value(tmp_path):
    path = saved(tmp_path, "file,total,total confidence\na.pdf,1O.5,85%")

    [record] = read_records(path, [bill()], strict=False)

    assert (record.fields["total"].value, record.fields["total"].confidence) == ("1O.5", 0.85)


def test_other_columns_are_noted(tmp_path):
    notes = Notes()

    values = read(saved(tmp_path, "file,total,Checked by,_x\na.pdf,5,Ann,1"), notes=notes)

    assert values == {"a.pdf": {"total": "5"}}
    assert notes.problems == [("gold.csv", "The column 'Checked by' is not a field.")]


def with_error_cell():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["file", "total", "supplier"])
        sheet.write(1, 0, "a.pdf")
        sheet.write_formula(1, 1, "=1/0", None, "#DIV/0!")
    return buffer.getvalue()


def far_corner():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "file")
        sheet.write(90_000, 1000, "x")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("total\n5", "No header was found"),
        ("file,price\na.pdf,5", "row 1: No column is called 'type' or named after a field"),
        ("file,total,suplier\na.pdf,5,A", "Name it 'supplier'"),
        ("file,total,Total\na.pdf,5,6", "both hold 'total'"),
        ("file,total\n\na.pdf,five", "row 3: Column 'total': The field 'total' holds 'five'"),
        ("file,total\na.pdf,1,50", "row 2: The row has 3 cells and the header 2"),
        ("file,total\na.pdf,1\na.pdf,2", "row 3: The row repeats a file, but its 'total' differs"),
        ("file,total\na.pdf,\n,2", "row 3: The row has a value for 'total' but names no file"),
        ('file,supplier\na.pdf,"Acme\nb.pdf,Bolt', "row 2: This is not valid CSV"),
        ("file,invoice_number\na.pdf,1.23457E+15", "into a rounded number"),
        (workbook(A=[["file", "invoice_number"], ["a.pdf", date(2024, 3, 1)]]), "into a date"),
        (
            workbook(A=[["file", "total"], ["a.pdf", 1]], B=[["file", "amount"], ["c.pdf", 1]]),
            "sheet 'B', row 2: The file 'c.pdf' has rows here",
        ),
        (workbook(A=[["file", "total"]])[:-50], "damaged"),
        ("file,supplier\na.pdf,#N/A", "The cell holds the error #N/A"),
        (with_error_cell(), "row 2: Column 'total': The cell holds the error #DIV/0!"),
        (far_corner(), "spans over 10,000,000 cells"),
        ("file,total" + "," * 4000 + "\na" * 4000, "spans over 10,000,000 cells"),
        (zip_of({"content.xml": b"<a/>"}), "Save it as .xlsx or CSV"),
        (b"%PDF-1.7", "This is a PDF"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(RecordError, match=r"^gold\.csv") as refusal:
        read(saved(tmp_path, content))

    assert cause in str(refusal.value)


def test_a_workbook_that_kills_its_reader_fails_alone(tmp_path, monkeypatch):
    (tmp_path / "python_calamine.py").write_text("import os; os._exit(134)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    with pytest.raises(RecordError, match="damaged, or too large"):
        read(saved(tmp_path, workbook(A=[["file", "total"]])))


def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(common, "MAX_FILE_BYTES", 1 << 20)

    with pytest.raises(RecordError, match="over 1 MB, the limit"):
        read(saved(tmp_path, zip_of({"a.csv": b" " * (2 << 20)}), "gold.zip"))


def filled_in(*totals):
    """The blank sheet for three files, with these totals entered."""
    blank = b"".join(blank_sheet([bill()], ["a.pdf", "b.pdf", "c.pdf"]))
    book, buffer = openpyxl.load_workbook(io.BytesIO(blank)), io.BytesIO()
    for row, total in enumerate(totals, 2):
        book["Documents"].cell(row, 5, total)
    book.save(buffer)
    return buffer.getvalue()


def test_untouched_rows_and_sheets_of_the_blank_sheet_are_not_gold(tmp_path):
    notes = Notes()

    values = read(saved(tmp_path, filled_in(None, 5)), notes=notes)

    empty = dict.fromkeys(("supplier", "invoice_number", "issue_date"))
    assert values == {"b.pdf": empty | {"total": "5"}}
    assert notes.places == {"b.pdf": "sheet 'Documents', row 3"}
    assert notes.problems == [
        (
            "gold.csv, sheet 'Documents', row 2",
            "The row has only a file's name, and is not gold. Rows like it: 2.",
        )
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (filled_in(), "No row has a value"),
        (filled_in(1, "=2+3"), "row 3: Column 'total': The cell holds a formula with no stored"),
        (workbook(A=[["file", "total"], ["a.pdf", "=2+3"]]), "a formula with no stored result"),
    ],
    ids=["blank", "no result", "zero for a result"],
)
def test_a_sheet_that_only_seems_empty_is_refused(tmp_path, content, cause):
    with pytest.raises(RecordError, match=cause):
        read(saved(tmp_path, content))


def test_a_formulas_stored_result_is_its_value(tmp_path):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["file", "total"])
        sheet.write(1, 0, "a.pdf")
        sheet.write_formula(1, 1, "=2+3", None, 5)

    assert read(saved(tmp_path, buffer.getvalue())) == {"a.pdf": {"total": "5"}}


def test_all_of_a_sheets_errors_come_at_once(tmp_path):
    text = "file,type,total,issue_date\na,bill,five,soon\nb,bill,1,\nc,memo,2,\n,,,\nb,bill,3,"

    with pytest.raises(RecordError) as refusal:
        read(saved(tmp_path, text))

    assert [line[:29] for line in str(refusal.value).splitlines()] == [
        "gold.csv, row 2: Column 'tota",
        "gold.csv, row 2: Column 'issu",
        "gold.csv, row 4: The type 'me",
        "gold.csv, row 6: The row repe",
    ]
