import datetime
import io
import zipfile

import pytest
import xlsxwriter
import xlwt
from PIL import Image

from reading.office.sheets import shown_value
from reading.pages import UnreadableFile
from tests.reading.builders import doc, docx, opendocument
from tests.reading.checks import assert_boxes_hold_the_ink, lines, opened, read
from tests.samples import encode, zip_of

ROWS = [("Item", "Qty", "Amount"), ("Green tea", "2", "1,250.50"), ("Bun", "10", "3.00")]
LINES = ["Northwind Ltd", *(" ".join(row) for row in ROWS)]


def table(whole, row, cell):
    return whole.format("".join(row.format("".join(map(cell.format, cells))) for cells in ROWS))


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def word():
    unseen = [run("9.01", "<w:vanish/>"), run("9.02", '<w:color w:val="FFFFFF"/>')]
    unseen += [run("9.03", '<w:sz w:val="2"/>'), run("9.04", '<w:rStyle w:val="Secret"/>')]
    unseen += [f"<w:del>{run('9.05')}</w:del>"]
    cells = table("<w:tbl>{}</w:tbl>", "<w:tr>{}</w:tr>", f"<w:tc><w:p>{run('{}')}</w:p></w:tc>")
    return docx(
        f"<w:p>{''.join(unseen)}</w:p>{cells}<w:sectPr>"
        '<w:headerReference w:type="default" r:id="header1"/></w:sectPr>',
        header1=f"<w:p>{run('North')}<w:ins>{run('wind Ltd')}</w:ins></w:p>",
        styles='<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>',
    )


def word97():
    in_table, ends_row, hidden, white = b"\x16\x24\1", b"\x17\x24\1", b"\x3c\x08\1", b"\x42\x2a\x08"
    paragraphs = [("\x13 AUTHOR \x14Northwind\x15 Ltd\r", b"", b"")]
    paragraphs += [("9.01\r", b"", hidden), ("9.02\r", b"", white)]
    for row in ROWS:
        paragraphs += [(f"{cell}\x07", in_table, b"") for cell in row]
        paragraphs.append(("\x07", in_table + ends_row, b""))
    return doc(paragraphs)


def xlsx(fill=None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, money = book.add_worksheet(), book.add_format({"num_format": "#,##0.00"})
        sheet.write(0, 0, "Northwind Ltd", book.add_format({"color": "white", "bg_color": "navy"}))
        sheet.write_row(2, 0, ROWS[0])
        sheet.write_row(3, 0, ["Green tea", 2])
        sheet.write_formula(3, 2, "=B4*625.25", money, 1250.5)
        sheet.write_row(4, 0, ["Bun", 10])
        sheet.write(4, 2, 3, money)
        sheet.write(5, 0, 9.01)
        sheet.set_row(5, None, None, {"hidden": True})
        sheet.write(3, 4, 9.02)
        sheet.set_column(3, 5, None, None, {"hidden": True})
        sheet.write(6, 0, 9.03, book.add_format({"color": "white"}))
        sheet.write(7, 0, 9.04, book.add_format({"num_format": ";;;"}))
        hidden = book.add_worksheet()
        hidden.write(0, 0, 9.05)
        hidden.hide()
        if fill:
            fill(sheet)
    return file.getvalue()


def xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Invoice")
    rows = [["Northwind Ltd"], ROWS[0], ["Green tea", 2, 1250.5], ["Bun", 10, 3], [9.01]]
    for top, row in enumerate(rows):
        for left, value in enumerate(row):
            style = xlwt.easyxf(num_format_str="#,##0.00" if left == 2 else "General")
            sheet.write(top, left, value, style)
    sheet.row(4).hidden = True
    sheet.write(5, 0, 9.02, xlwt.easyxf("font: colour white"))
    book.save(file)
    return file.getvalue()


ODF_ROWS = table(
    "{}",
    '<table:table-row>{}<table:table-cell table:number-columns-repeated="999"/></table:table-row>',
    "<table:table-cell><text:p>{}</text:p></table:table-cell>",
)
ODF_WHITE = '<style:style style:name="W"><style:text-properties fo:color="#ffffff"/></style:style>'
ODF_NAME = (
    '<text:p>Northwind<text:s/>Ltd<text:span text:style-name="W">9.01</text:span>'
    "<office:annotation><text:p>9.02</text:p></office:annotation></text:p>"
)


def odt():
    return opendocument("text", f"{ODF_NAME}<table:table>{ODF_ROWS}</table:table>", ODF_WHITE)


def ods():
    name = f"<table:table-row><table:table-cell>{ODF_NAME}</table:table-cell></table:table-row>"
    hidden = name.replace("-row>", '-row table:visibility="collapse">', 1)
    empty = '<table:table-row table:number-rows-repeated="1048000"/>'
    sheet = f"<table:table>{name}{hidden}{ODF_ROWS}{empty}</table:table>"
    return opendocument("spreadsheet", sheet, ODF_WHITE)


def html():
    page = (
        "<!DOCTYPE html><style>.x b {display:none} .dark {background:#024; color:#fff}"
        "@media (max-width:9px) {td {display:none}}</style><table><tr><td>"
        '<h1 class=dark>Northwind Ltd</h1><p class=x><b>9.01</b><i style="color:#FEFEFE">9.02</i>'
        '<i hidden>9.03</i><i style="font-size:0">9.04</i><i style="opacity:0">9.05</i></p>'
    )
    return (page + table("<table>{}</table>", "<tr>{}", "<td>{}") + "</table>").encode()


def text():
    return "\r\n".join(["Northwind Ltd", *map("\t".join, ROWS)]).encode("utf-16")


FILES = [word, word97, xlsx, xls, odt, ods, html, text]


@pytest.mark.parametrize("make", FILES)
def test_each_format_gives_what_it_shows_with_its_table_in_columns(make):
    content = make()

    (page,) = read(content)

    assert opened(content, "a.txt")[0].content == content
    assert (lines(page), page.notices) == (LINES, ())
    box = {word.text: word.box for word in page.words}
    for column in (("2", "10"), ("1,250.50", "3.00")):
        assert any(len({box[text][edge] for text in column}) == 1 for edge in (0, 2))
    assert box["tea"][2] + 0.02 < box["10"][0]
    assert_boxes_hold_the_ink(content, page)


def test_a_long_cell_wraps_inside_its_own_column():
    (page,) = read(f"<table><tr><td>{'word ' * 60}<td>7<td>9.00</table>".encode())

    assert lines(page)[0].endswith("word 7 9.00")
    quantity = next(word for word in page.words if word.text == "7")
    assert max(word.box[2] for word in page.words if word.text == "word") < quantity.box[0]


def test_a_wide_table_makes_the_page_wider():
    content = ("<table><tr>" + "<td>1,000,000.00" * 20).encode()

    (page,) = read(content)

    assert lines(page) == [" ".join(["1,000,000.00"] * 20)]
    assert_boxes_hold_the_ink(content, page)


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (1234.5, '#,##0.00\\ "€"', "1,234.50 €"),
        (1234.5, "[$£-809]#,##0.00", "£1,234.50"),
        (-5, '_($* #,##0.00_);_($* \\(#,##0.00\\);_($* "-"??_)', "$(5.00)"),
        (-5, "0.00;[Red]0.00", "-5.00"),
        (15000, "#,##0", "15000"),
        (0.19, "0%", "19%"),
        (42, '"INV-"00000', "INV-00042"),
        (40506, "00\\-00\\-00", "04-05-06"),
        (datetime.datetime(2024, 3, 9), "d/m/yy", "2024-03-09"),
    ],
)
def test_a_cell_shows_in_its_number_format(value, number_format, shown):
    assert shown_value(value, number_format) == shown


def with_part(content, name, part):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return zip_of({each: archive.read(each) for each in archive.namelist()} | {name: part})


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: xlsx(lambda sheet: sheet.write_formula(9, 0, "=1+1", None, "")), "formulas"),
        (lambda: with_part(word(), "word/embeddings/a.xlsx", b"x"), "embedded file"),
        (
            lambda: with_part(word(), "word/media/a.png", encode(Image.new("L", (600, 800)))),
            "picture",
        ),
        (lambda: b'<p style="background:url(a.png);color:white">9.00', "in white"),
    ],
)
def test_what_is_left_out_or_uncertain_gives_a_notice(make, words):
    (notice,) = read(make())[0].notices

    assert words in notice.message


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: docx(" " * 21 * 2**20), "limit of 20 MB"),
        (lambda: docx("<w:p>"), "damaged"),
        (lambda: xlsx(lambda sheet: sheet.write_row(9, 6, range(300))), "200 columns"),
        (lambda: b"<div>" * 5000, "HTML is"),
        (lambda: b"<table><tr><td>" * 150, "nested too deeply"),
    ],
)
def test_a_refusal_gives_its_cause(make, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(make())


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    xml = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{tmp_path}/secret">]><d><p><r><t>A&e;</t></r></p></d>'

    assert lines(read(zip_of({"word/document.xml": xml}))[0]) == ["A"]


def test_text_is_a_document_only_under_the_name_of_one():
    assert "not supported" in opened(b"Not found", "a.pdf")[0].reason
    assert "not supported" in opened(b"\0\1\2", "a.txt")[0].reason
