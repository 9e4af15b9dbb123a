"""The parts of an .xlsx file that stand around its sheets: their list, and the styles."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

_OPEN_XML = "http://schemas.openxmlformats.org"
_RELATION = f"{_OPEN_XML}/officeDocument/2006/relationships"
_MEDIA = "application/vnd.openxmlformats-officedocument.spreadsheetml"
XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
MAIN = f"{_OPEN_XML}/spreadsheetml/2006/main"

_BUILT_IN_FORMATS = {"General": 0, "0.00": 2, "@": 49}
_FIRST_OWN_FORMAT = 164
_LONGEST_TITLE = 31
_NOT_IN_A_TITLE = re.compile(r"[\[\]:*?/\\\x00-\x1f]")


class CellStyle(NamedTuple):
    """How a cell looks. `ruled` puts a line under it."""

    number_format: str = "General"
    bold: bool = False
    size: int = 11
    colour: str = "000000"
    ruled: bool = False
    align: str = "general"
    indent: int = 0


def package_parts(sheets: Sequence[tuple[str, str]], styles: Sequence[CellStyle]) -> dict[str, str]:
    """Each part by its name. A sheet is its title, and the range of its filter or ""."""
    titles = _titles(title for title, _ in sheets)
    paths = [f"worksheets/sheet{position}.xml" for position in range(1, len(sheets) + 1)]
    parts = [(path, "worksheet") for path in paths] + [("styles.xml", "styles")]
    overrides = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{_MEDIA}.{kind}+xml"/>'
        for path, kind in [*parts, ("workbook.xml", "sheet.main")]
    )
    return {
        "[Content_Types].xml": (
            f'{XML}<Types xmlns="{_OPEN_XML}/package/2006/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
        ),
        "_rels/.rels": _relations([("xl/workbook.xml", "officeDocument")]),
        "xl/workbook.xml": _workbook(titles, [filtered for _, filtered in sheets]),
        "xl/_rels/workbook.xml.rels": _relations(parts),
        "xl/styles.xml": _style_sheet(styles),
    }


def _titles(wanted: Iterable[str]) -> list[str]:
    """Excel wants short titles, no two alike, and keeps "History" for itself."""
    taken, titles = {"history"}, []
    for title in wanted:
        title = _NOT_IN_A_TITLE.sub(" ", title).replace("'", "’")
        unique, count = title[:_LONGEST_TITLE], 1
        while unique.casefold() in taken:
            count += 1
            unique = title[: _LONGEST_TITLE - len(f" {count}")] + f" {count}"
        taken.add(unique.casefold())
        titles.append(unique)
    return titles


def _workbook(titles: list[str], filters: list[str]) -> str:
    sheets = "".join(
        f'<sheet name="{escape(title)}" sheetId="{position}" r:id="rId{position}"/>'
        for position, title in enumerate(titles, 1)
    )
    names = "".join(
        f'<definedName name="_xlnm._FilterDatabase" localSheetId="{index}" hidden="1">'
        f"'{escape(title)}'!{cells}</definedName>"
        for index, (title, cells) in enumerate(zip(titles, filters, strict=True))
        if cells
    )
    names = names and f"<definedNames>{names}</definedNames>"
    return (
        f'{XML}<workbook xmlns="{MAIN}" xmlns:r="{_RELATION}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets>{names}</workbook>"
    )


def _style_sheet(styles: Sequence[CellStyle]) -> str:
    used = dict.fromkeys(style.number_format for style in styles)
    own = [code for code in used if code not in _BUILT_IN_FORMATS]
    ids = _BUILT_IN_FORMATS | {code: at for at, code in enumerate(own, _FIRST_OWN_FORMAT)}
    formats = "".join(
        f'<numFmt numFmtId="{ids[code]}" formatCode="{escape(code)}"/>' for code in own
    )
    fonts = "".join(
        f'<font>{"<b/>" * style.bold}<sz val="{style.size}"/><color rgb="FF{style.colour}"/>'
        '<name val="Calibri"/></font>'
        for style in styles
    )
    borders = "".join(
        f"<border><left/><right/><top/><bottom{line}/><diagonal/></border>"
        for line in ("", ' style="thin"')
    )
    cells = "".join(
        f'<xf numFmtId="{ids[style.number_format]}" fontId="{index}" fillId="0" '
        f'borderId="{style.ruled:d}" xfId="0" applyNumberFormat="1" applyFont="1" applyBorder="1" '
        'applyAlignment="1">'
        f'<alignment horizontal="{style.align}" indent="{style.indent}"/></xf>'
        for index, style in enumerate(styles)
    )
    return (
        f'{XML}<styleSheet xmlns="{MAIN}"><numFmts count="{len(own)}">{formats}</numFmts>'
        f'<fonts count="{len(styles)}">{fonts}</fonts>'
        '<fills count="2"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        f'<borders count="2">{borders}</borders>'
        '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
        f'</cellStyleXfs><cellXfs count="{len(styles)}">{cells}</cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
        "</styleSheet>"
    )


def _relations(parts: list[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{position}" Type="{_RELATION}/{kind}" Target="{path}"/>'
        for position, (path, kind) in enumerate(parts, 1)
    )
    return (
        f'{XML}<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">'
        f"{links}</Relationships>"
    )
