"""The text and tables of an OpenDocument text or spreadsheet."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from lxml import etree

from reading.limits import Limits
from reading.office.flow import MOST_MERGED, WHITE, Flow, Look, Row, colour_of, count_of, points
from reading.office.packages import OfficePackage, attributes, local_name
from reading.office.sheets import MOST_CELLS, MOST_COLUMNS, SheetCell, sheet_blocks, too_many_cells
from reading.pages import UnreadableFile
from reading.typesetting import Block, Merged, text_of

Element = etree._Element
NOT_SHOWN = frozenset(
    ["annotation", "tracked-changes", "hidden-text", "desc", "title", "binary-data", "forms"]
)
CHARACTERS = {"tab": "\t", "line-break": "\n"}
MOST_STYLES_DEEP = 20


def opendocument_blocks(content: bytes, limits: Limits) -> list[Block]:
    package = OfficePackage(content, limits)
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise UnreadableFile("The file needs a password. Save a copy without one.")
    body, shared, flow = package.xml("content.xml"), package.xml("styles.xml"), Flow()
    document = _OpenDocumentBody(shared, body)
    for table in body.iterfind("{*}body/{*}spreadsheet/{*}table"):
        if not document.look(table, Look()).hidden:
            flow.add(sheet_blocks(document.sheet_cells(table)))
    backed = body.xpath("//@*[local-name()='run-through'][.='background']")
    for text in body.iterfind("{*}body/{*}text"):
        # The first page's layout comes first, and the margins have styles of their own.
        master, margins = "{*}master-styles/{*}master-page[1]/{*}", _OpenDocumentBody(shared)
        for owner, parts in (
            (
                margins,
                [*shared.iterfind(f"{master}header-first"), *shared.iterfind(f"{master}header")],
            ),
            (document, [text]),
            (
                margins,
                [*shared.iterfind(f"{master}footer-first"), *shared.iterfind(f"{master}footer")],
            ),
        ):
            for part in parts:
                owner.add(part, Look(paper=None if backed else WHITE), flow)
                flow.leave_space()
    return package.with_notices(flow.finish())


class _OpenDocumentBody:
    def __init__(self, *parts: Element) -> None:
        styles = (style for part in parts for style in part.iter("{*}style"))
        self.styles = {attributes(style).get("name"): style for style in styles}

    def add(self, element: Element, outer: Look, flow: Flow) -> None:
        name, look = local_name(element), self.look(element, outer)
        if name in NOT_SHOWN or look.hidden:
            return
        if name == "table":
            flow.add_table([self._row(row, look) for row in _descendants(element, "table-row")])
        elif name == "s":
            flow.write(" " * count_of(attributes(element).get("c")), look)
        elif name in CHARACTERS:
            flow.write(CHARACTERS[name], look)
        else:
            if name in ("frame", "custom-shape"):
                flow.end_paragraph()
                look = replace(look, paper=None)
            flow.write(_collapsed(element.text), look)
            for child in element:
                self.add(child, look, flow)
                flow.write(_collapsed(child.tail), look)
            if name in ("p", "h"):
                if not flow.text.strip():
                    flow.leave_space()
                flow.end_paragraph()

    def sheet_cells(self, table: Element) -> Iterator[SheetCell]:
        columns = [
            column
            for column in _descendants(table, "table-column")[:MOST_COLUMNS]
            for _ in range(_repeats(column, "columns", MOST_COLUMNS))
        ]
        made, top = count(), 0
        for row in _descendants(table, "table-row"):
            rows, left = _repeats(row, "rows", MOST_CELLS), 0
            for cell in row if not self.look(row, Look()).hidden else ():
                across, settings = _repeats(cell, "columns", MOST_CELLS), attributes(cell)
                look = self.look(columns[left], Look()) if left < len(columns) else Look()
                inside = Flow()
                if local_name(cell) == "table-cell":
                    self.add(cell, look, inside)
                text = text_of(inside.finish()).strip()
                is_number = settings.get("value-type", "string") != "string"
                merged = count_of(settings.get("number-columns-spanned"))
                for place in range(rows * across if text else 0):
                    if next(made) > MOST_CELLS:
                        raise too_many_cells()
                    shown = Look(align_right=is_number)
                    yield SheetCell(
                        top + place // across, left + place % across, text, shown, merged
                    )
                left += across
            top += rows

    def look(self, element: Element, look: Look) -> Look:
        own = attributes(element)
        name = own.get("style-name")
        if local_name(element) == "table-column":
            name = own.get("default-cell-style-name")
        settings: dict[str, str] = {}
        for _ in range(MOST_STYLES_DEEP):
            if name is None or (style := self.styles.get(name)) is None:
                break
            for group in style:
                settings = attributes(group) | settings
            name = attributes(style).get("parent-style-name")
        settings |= own
        if settings.get("display") in ("none", "false") or settings.get("visibility") in (
            "collapse",
            "filter",
        ):
            return replace(look, hidden=True)
        paper, size = settings.get("background-color", "transparent"), settings.get("font-size", "")
        return replace(
            look,
            size=points(size) or look.size,
            ink=colour_of(settings["color"]) if "color" in settings else look.ink,
            paper=look.paper if paper == "transparent" else colour_of(paper),
            align_right=settings.get("text-align") in ("end", "right") or look.align_right,
        )

    def _row(self, row: Element, look: Look) -> Row:
        cells: Row = []
        covered = 0
        for cell in row:
            inside = Flow()
            if local_name(cell) == "table-cell":
                self.add(cell, self.look(row, look), inside)
                covered = count_of(attributes(cell).get("number-columns-spanned"))
                # Repeats inside repeats would multiply without end.
                most = MOST_MERGED if cell.find(".//{*}table") is None else 1
                cells += [Merged(inside.finish(), covered)] * _repeats(cell, "columns", most)
            elif covered <= 0:
                cells.append("")
            covered -= 1
        return cells


def _descendants(table: Element, name: str) -> list[Element]:
    """A table's own rows or columns, through the groups that hold them."""
    found = table.iter(f"{{*}}{name}")
    return [each for each in found if next(each.iterancestors("{*}table")) is table]


def _repeats(element: Element, what: str, most: int) -> int:
    return count_of(attributes(element).get(f"number-{what}-repeated"), most)


def _collapsed(text: str | None) -> str:
    return (text or "").replace("\n", " ").replace("\t", " ")
