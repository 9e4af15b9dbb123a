"""The text and tables that an HTML page shows. Nothing in it is run or fetched."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from reading.limits import Limits
from reading.office.css import Declarations, styles_of
from reading.office.flow import WHITE, Flow, Look, Row, colour_of, count_of, points
from reading.office.plain import decode_text
from reading.pages import UnreadableFile
from reading.typesetting import Block, Merged

UNSEEN = frozenset(["script", "style", "title", "template", "xml", "datalist"])
HEADINGS = {"h1": 18, "h2": 15, "h3": 13, "h4": 10, "h5": 10, "h6": 10}
SPACED = frozenset(["p", "blockquote", "hr", *HEADINGS])
BLOCKS = {
    *("div", "tr", "li", "dt", "dd", "pre", "center", "section", "footer", "header", "address"),
    *("article", "aside", "main", "nav", "form", "fieldset", "figure", "caption"),
}
# Newsletters pad their preview text with these.
ZERO_WIDTH = re.compile("[\u00ad\u034f\u200b-\u200d\ufeff]")
MOST_TABLES_DEEP = 40
TOO_DEEP = "The HTML is nested too deeply. Print it as a PDF."
_OPENING = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*"
    r"<(?:!doctype\s+html|html|head|body|meta|title|style|table|div|p|h1)[\s>]",
    re.IGNORECASE | re.DOTALL,
)

Element = etree._Element


def is_html(head: bytes) -> bool:
    charset = "utf-16" if head[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return bool(_OPENING.match(head.decode(charset, "replace")))


def html_file_blocks(content: bytes, limits: Limits) -> list[Block]:
    limits.check_markup(len(content))
    declared = re.search(rb"(?:charset|encoding)\s*=\s*[\"']?([\w-]+)", content[:2048], re.I)
    return html_blocks(decode_text(content, declared[1].decode() if declared else None))


def html_blocks(html: str) -> list[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    # Browsers show what follows the end of the page, where mail servers put their footers.
    html = re.sub(r"</(?:html|body)\s*>", "", html, flags=re.IGNORECASE)
    root = etree.fromstring(b"<html>" + html.encode("utf-8", "replace"), parser)
    flow = Flow()
    try:
        if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
            raise UnreadableFile("The HTML is damaged.")
        # A style sheet that is not in the file may put any colour behind the text.
        linked = any(link.get("rel") == "stylesheet" for link in root.iter("link"))
        _StyledPage(styles_of(root)).add(root, Look(paper=None if linked else WHITE), flow)
    except RecursionError as error:
        raise UnreadableFile(TOO_DEEP) from error
    return flow.finish()


class _StyledPage:
    def __init__(self, styles: dict[Element, Declarations]) -> None:
        self.styles = styles

    def add(self, element: Element, outer: Look, flow: Flow) -> None:
        look, tag = self._look(element, outer), element.tag
        if look is None:
            return
        _part(tag, flow)
        if tag == "table":
            if len(list(element.iterancestors("table"))) >= MOST_TABLES_DEEP:
                raise UnreadableFile(TOO_DEEP)
            flow.add_table(self._rows(element, look, flow))
        elif tag == "br":
            flow.text += "\n"
        elif tag == "input" and element.get("type", "text") in ("text", "number", "date"):
            _write(f" {element.get('value', '')} ", look, flow)
        elif tag == "input" and element.get("type") in ("checkbox", "radio"):
            _write(" ☒ " if "checked" in element.attrib else " ☐ ", look, flow)
        elif tag != "option" or "selected" in element.attrib:
            _write(element.text, look, flow)
            for child in element:
                self.add(child, look, flow)
                _write(child.tail, look, flow)
        _part(tag, flow)

    def _rows(self, table: Element, look: Look, flow: Flow) -> list[Row]:
        rows: list[Row] = []
        covered_until: dict[int, int] = {}
        for row, row_look in self._children(table, look, ("tr",), flow):
            cells: Row = []
            column = 0
            for cell, cell_look in self._children(row, row_look, ("td", "th"), flow):
                while covered_until.get(column, 0) > len(rows):
                    cells.append("")
                    column += 1
                inside, columns = Flow(), count_of(cell.get("colspan"))
                self.add(cell, cell_look, inside)
                cells.append(Merged(inside.finish(), columns))
                until = len(rows) + count_of(cell.get("rowspan"))
                covered_until |= dict.fromkeys(range(column, column + columns), until)
                column += columns
            rows.append(cells)
        return rows

    def _children(
        self, parent: Element, outer: Look, tags: tuple[str, ...], flow: Flow
    ) -> Iterator[tuple[Element, Look]]:
        """Rows or cells, through whatever wraps them. Other content goes above the table."""
        _write(parent.text, outer, flow)
        for child in parent:
            if look := self._look(child, outer):
                if child.tag in tags:
                    yield child, look
                elif child.tag != "table" and next(child.iter(*tags), None) is not None:
                    yield from self._children(child, look, tags, flow)
                else:
                    flow.end_paragraph()
                    self.add(child, outer, flow)
            _write(child.tail, outer, flow)

    def _look(self, element: Element, outer: Look) -> Look | None:
        """None for an element that is not shown at all."""
        tag, style = element.tag, self.styles.get(element, {})
        if not isinstance(tag, str) or tag in UNSEEN or "hidden" in element.attrib or _hides(style):
            return None
        size = points(style.get("font-size", ""))
        paper = style.get("background-image", "none")
        paper = style.get("background-color", "none") if paper == "none" else paper
        is_clear = paper in ("none", "inherit") or colour_of(paper) == (0, 0, 0, 0)
        align = style.get("text-align")
        return replace(
            outer,
            size=HEADINGS.get(tag, outer.size) if size is None else size,
            ink=colour_of(style["color"]) if "color" in style else outer.ink,
            paper=outer.paper if is_clear else colour_of(paper),
            align_right=align == "right" if align else outer.align_right and tag != "table",
            keeps_spaces=outer.keeps_spaces or tag == "pre",
        )


def _hides(style: Declarations) -> bool:
    def length(name: str) -> float:
        found = points(style.get(name, ""))
        return 100 if found is None else found

    sides = min(map(length, ("height", "max-height", "width", "max-width")))
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or length("opacity") < 0.03
        or (style.get("overflow") == "hidden" and sides <= 1)
        or min(map(length, ("left", "top", "text-indent", "margin-left"))) < -500
    )


def _part(tag: object, flow: Flow) -> None:
    if tag in SPACED:
        flow.leave_space()
    elif tag in BLOCKS:
        flow.end_paragraph()


def _write(text: str | None, look: Look, flow: Flow) -> None:
    text = ZERO_WIDTH.sub("", text or "")
    if look.keeps_spaces:
        flow.write(text.expandtabs(), look)
    else:
        text = re.sub(r"[ \t\r\n\f]+", " ", text)
        flow.write(text.lstrip(" ") if flow.text[-1:] in " \n" else text, look)
