"""Our writer, as another library reads it."""

import io

import openpyxl

from scoring.formats import xlsx
from scoring.formats.xlsx_package import CellStyle


def opened(chunks, **options):
    return openpyxl.load_workbook(io.BytesIO(b"".join(chunks)), **options)


def test_columns_past_z_keep_their_places():
    sheet = xlsx.Sheet("Wide", [9] * 53, [[xlsx.text(f"h{n}") for n in range(53)]])

    wide = opened(xlsx.write_workbook([sheet], [(0, [xlsx.EMPTY] * 52 + [xlsx.text("x")])]))["Wide"]

    assert (wide["AA1"].value, wide["BA2"].value) == ("h26", "x")


def test_a_formula_has_its_result_and_its_style():
    with xlsx.Book() as book:
        style = book.style(CellStyle('#,##0.0" s"', bold=True, ruled=True, align="right", indent=1))
        sheet = book.add_sheet(xlsx.Sheet("Sums", [9, 9], prints_on_one_width=True))
        book.add_row(sheet, [xlsx.number(2), xlsx.formula("=IF(A1<3,A1*2,0)", 4, style)])
        chunks = list(book.finish())

    cell = opened(chunks)["Sums"]["B1"]

    assert (cell.value, cell.number_format) == ("=IF(A1<3,A1*2,0)", '#,##0.0" s"')
    assert (cell.font.b, cell.border.bottom.style) == (True, "thin")
    assert (cell.alignment.horizontal, cell.parent.page_setup.orientation) == ("right", "landscape")
    assert cell.alignment.indent == 1
    assert opened(chunks, data_only=True)["Sums"]["B1"].value == 4


def test_the_heading_stays_in_view_and_its_filter_covers_every_row():
    heading = [[xlsx.text("Title")], [xlsx.text("a"), xlsx.text("b")]]
    sheet = xlsx.Sheet("List", [9, 9], heading, frozen_columns=1, filtered=True)

    listed = opened(xlsx.write_workbook([sheet], [(0, [xlsx.number(1)])] * 3))["List"]

    assert (listed.freeze_panes, listed.auto_filter.ref) == ("B3", "A2:B5")


def test_titles_are_made_into_ones_that_excel_allows():
    sheets = [xlsx.Sheet(title, [9]) for title in ("History", "In/out?", "x" * 40, "X" * 35)]

    book = opened(xlsx.write_workbook(sheets, []))

    assert book.sheetnames == ["History 2", "In out ", "x" * 31, "X" * 29 + " 2"]


def test_text_too_long_for_a_cell_is_cut_and_marked():
    rows = [(0, [xlsx.text("a" * 32_767), xlsx.text("b" * 32_768)])]

    [cells] = opened(xlsx.write_workbook([xlsx.Sheet("Long", [9, 9])], rows))["Long"].values

    assert cells == ("a" * 32_767, "b" * 32_766 + "…")
