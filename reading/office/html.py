"""The text and tables that an HTML page shows. Nothing in it is run or fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lxml import etree

from reading.office.styles import Look, colour_of, grid_of
from reading.pages import UnreadableFile
from reading.typesetting import FONT_SIZE, Block, Merged, Paragraph

UNSEEN = frozenset(["script", "style", "title", "template", "xml", "select", "datalist"])
HEADINGS = {"h1": 18, "h2": 15, "h3": 12, "h4": 11, "h5": 10, "h6": 10}
SPACED = frozenset(["p", "table", "blockquote", "hr", *HEADINGS])
BLOCKS = SPACED | {
    *("div", "tr", "li", "dt", "dd", "pre", "center", "section", "footer", "header", "address"),
    *("article", "aside", "main", "nav", "form", "fieldset", "figure", "caption"),
}
# Newsletters pad their preview text with these.
ZERO_WIDTH = re.compile("[\u00ad\u034f\u200b-\u200d\ufeff]")
MOST_MERGED = 100
_POINTS = {"pt": 1, "px": 0.75, "em": 12, "rem": 12, "%": 0.12, "": 0.75}
_SIMPLE_SELECTOR = re.compile(r"[a-z0-9]*(?:[.#][\w-]+)?")

Declarations = dict[str, str]


def html_blocks(html: str) -> list[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(b"<html>" + html.encode("utf-8", "replace"), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise UnreadableFile("The HTML is damaged, or is nested too deeply.")
    flow = _Flow(_style_sheet(root))
    flow.add(root, Look())
    return flow.finish()


@dataclass
class _Flow:
    """The blocks of a page or of one cell, as they are gathered."""

    sheet: dict[str, Declarations]
    blocks: list[Block] = field(default_factory=list)
    text: str = ""
    look: Look = field(default_factory=Look)

    def add(self, element: etree._Element, outer: Look) -> None:
        look, tag = self._look(element, outer), element.tag
        if look is None:
            return
        self._edge(tag)
        if tag == "table":
            self._table(element, look)
        elif tag == "br":
            self.text += "\n"
        elif tag == "input" and element.get("type", "text") in ("text", "number", "date"):
            self._write(f" {element.get('value', '')} ", look)
        else:
            self._write(element.text, look)
            for child in element:
                self.add(child, look)
                self._write(child.tail, look)
        self._edge(tag)

    def finish(self) -> list[Block]:
        self._edge("div")
        return self.blocks[:-1] if self.blocks[-1:] == [""] else self.blocks

    def _write(self, text: str | None, look: Look) -> None:
        text = ZERO_WIDTH.sub("", text or "")
        if look.is_visible and text:
            if not look.keeps_spaces:
                text = re.sub(r"[ \t\r\n\f]+", " ", text)
                text = text.lstrip(" ") if self.text[-1:] in " \n" else text
            self.text += text
            self.look = look if text.strip() else self.look

    def _edge(self, tag: object) -> None:
        if tag not in BLOCKS:
            return
        if self.text.strip():
            self.blocks.append(Paragraph(self.text, self.look.drawn_size, self.look.align_right))
        self.text = ""
        if tag in SPACED and self.blocks[-1:] not in ([], [""]):
            self.blocks.append("")

    def _table(self, table: etree._Element, look: Look) -> None:
        rows: list[list[Block | Merged]] = []
        covered: dict[int, int] = {}
        for row, row_look in self._parts(table, look, ("tr",)):
            cells: list[Block | Merged] = []
            column = 0
            for cell, cell_look in self._parts(row, row_look, ("td", "th")):
                while covered.get(column, 0) > len(rows):
                    cells.append("")
                    column += 1
                inner = _Flow(self.sheet)
                inner.add(cell, cell_look)
                columns, until = _count(cell, "colspan"), len(rows) + _count(cell, "rowspan")
                covered |= dict.fromkeys(range(column, column + columns), until)
                cells.append(Merged(inner.finish(), columns))
                column += columns
            rows.append(cells)
        self.blocks.append(grid_of(rows))

    def _parts(
        self, parent: etree._Element, outer: Look, tags: tuple[str, ...]
    ) -> Iterator[tuple[etree._Element, Look]]:
        """Rows or cells, through whatever wraps them. Other content goes above the table."""
        self._write(parent.text, outer)
        self._edge("div")
        for child in parent:
            if look := self._look(child, outer):
                if child.tag in tags:
                    yield child, look
                elif child.tag != "table" and next(child.iter(*tags), None) is not None:
                    yield from self._parts(child, look, tags)
                else:
                    self.add(child, outer)
            self._write(child.tail, outer)
            self._edge("div")

    def _look(self, element: etree._Element, outer: Look) -> Look | None:
        """None for an element that is not shown at all."""
        tag, style = str(element.tag), self._style(element)
        clipped = style.get("overflow") == "hidden" and any(
            _points(style.get(side, "")) == 0 for side in ("height", "max-height", "width")
        )
        moved_off = any((_points(style.get(s, "")) or 0) < -500 for s in ("left", "text-indent"))
        if (
            tag in UNSEEN
            or "hidden" in element.attrib
            or style.get("display") == "none"
            or style.get("visibility") in ("hidden", "collapse")
            or _points(style.get("opacity", "")) == 0
            or clipped
            or moved_off
        ):
            return None
        size = _points(style.get("font-size", ""))
        look = replace(
            outer,
            size=HEADINGS.get(tag, outer.size) if size is None else min(size, 3 * FONT_SIZE),
            align_right=style["text-align"] == "right"
            if "text-align" in style
            else outer.align_right,
            keeps_spaces=outer.keeps_spaces
            or tag == "pre"
            or "pre" in style.get("white-space", ""),
        )
        if "color" in style:
            look = replace(look, ink=colour_of(style["color"]))
        paper = style.get("background-image") or style.get("background-color")
        if (paper := paper or style.get("background", "none")) not in ("none", "transparent"):
            look = replace(look, paper=colour_of(paper))
        return look

    def _style(self, element: etree._Element) -> Declarations:
        old = {"color": "color", "bgcolor": "background-color", "align": "text-align"}
        old["background"] = "background-image"
        style = {new: value.lower() for name, new in old.items() if (value := element.get(name))}
        if self.sheet:
            names = [*(f".{c}" for c in element.get("class", "").split()), f"#{element.get('id')}"]
            for name in ["", *names]:
                for selector in (name, f"{element.tag!s}{name}"):
                    style |= self.sheet.get(selector.lower(), {})
        return style | _declarations(element.get("style", ""))


def _style_sheet(root: etree._Element) -> dict[str, Declarations]:
    """The rules for one tag, class or ID, outside `@media`.

    Where other rules set a background, it may be behind any text, so no colour then hides it.
    """
    sheet: dict[str, Declarations] = {}
    css = "".join(element.text or "" for element in root.iter("style")).lower()
    depth, selectors, before = 0, "", ""
    for piece in re.split(r"([{}])", re.sub(r"/\*.*?(?:\*/|$)", "", css, flags=re.DOTALL)):
        if piece == "{":
            depth, selectors = depth + 1, before
        elif piece == "}":
            for selector in map(str.strip, selectors.split(",") if depth == 1 else []):
                if selector and _SIMPLE_SELECTOR.fullmatch(selector):
                    sheet.setdefault(selector, {}).update(_declarations(before))
                elif "background" in before or "color" in before:
                    sheet["html"] = sheet["body"] = {"background-image": "unknown"}
            depth, selectors = max(0, depth - 1), ""
        before = piece
    return sheet


def _declarations(text: str) -> Declarations:
    pairs = (each.partition(":") for each in text.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def _points(length: str) -> float | None:
    match = re.fullmatch(r"(-?\d{0,9}\.?\d{1,9})(pt|px|r?em|%|)", length)
    return float(match[1]) * _POINTS[match[2]] if match else None


def _count(cell: etree._Element, attribute: str) -> int:
    match = re.match(r"[1-9][0-9]{0,3}", cell.get(attribute, ""))
    return min(int(match[0]), MOST_MERGED) if match else 1
