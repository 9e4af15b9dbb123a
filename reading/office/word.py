"""The text and tables of a Word document, with tracked changes accepted."""

from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from reading.limits import Limits
from reading.office.flow import WHITE, Flow, Look, Row, colour_of, count_of
from reading.office.packages import OfficePackage, attributes, local_name
from reading.typesetting import Block, Merged, PageBreak

Element = etree._Element
# A text box is written twice, the second time as a fallback for old programs.
NOT_SHOWN = frozenset(["del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "tcPr", "sectPr"])
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
OFF = ("0", "false", "off")
MOST_STYLES_DEEP = 20


def word_blocks(content: bytes, limits: Limits) -> list[Block]:
    package = OfficePackage(content, limits)
    main = package.names(r"word/document\d*\.xml")[0]
    body, document, flow = package.xml(main), _WordBody(package.xml("word/styles.xml")), Flow()
    targets = {
        link.get("Id"): "word/" + link.get("Target", "").rpartition("/")[2]
        for link in package.xml(main.replace("word/", "word/_rels/") + ".rels")
    }
    kinds = ("default", "first") if _is_on(body.find(".//{*}titlePg")) else ("default",)

    def margins(tag: str) -> list[Element]:
        links = [attributes(link) for link in body.iter(tag)]
        names = (targets.get(link.get("id"), "") for link in links if link.get("type") in kinds)
        return [package.xml(name) for name in dict.fromkeys(names)]

    notes = package.xml("word/footnotes.xml"), package.xml("word/endnotes.xml")
    parts = [*margins("{*}headerReference"), body, *notes, *margins("{*}footerReference")]
    # A shape behind the text, or a coloured page, may be what white text stands on.
    backed = any(p.xpath("//*[@behindDoc='1' or local-name()='background']") for p in parts)
    for part in parts:
        document.add(part, Look(paper=None if backed else WHITE), flow)
        flow.leave_space()
    return package.with_notices(flow.finish())


class _WordBody:
    def __init__(self, styles: Element) -> None:
        self.styles = {attributes(style).get("styleId"): style for style in styles}

    def add(self, parent: Element, look: Look, flow: Flow) -> None:
        for element in parent:
            name = local_name(element)
            if name == "p":
                self.add(element, self._look(element.find("{*}pPr"), "pStyle", look), flow)
                if not flow.text.strip():
                    flow.leave_space()
                flow.end_paragraph()
            elif name == "r":
                self.add(element, self._look(element.find("{*}rPr"), "rStyle", look), flow)
            elif name == "t":
                flow.write(element.text, look)
            elif name == "br" and attributes(element).get("type") == "page":
                flow.add(PageBreak())
            elif name in CHARACTERS:
                flow.write(CHARACTERS[name], look)
            elif name == "checkBox":
                states = [*element.iterfind("{*}checked"), *element.iterfind("{*}default")]
                flow.write("☒ " if states and _is_on(states[0]) else "☐ ", look)
            elif name == "tbl":
                flow.add_table(list(self._rows(element, look)))
            elif name == "txbxContent":
                box = Flow()
                self.add(element, Look(paper=None, hidden=look.hidden), box)
                flow.blocks += [*box.finish(), ""]
            elif name not in NOT_SHOWN:
                self.add(element, look, flow)

    def _rows(self, table: Element, look: Look) -> Iterator[Row]:
        settings = table.find("{*}tblPr")
        styles = self._ancestry(settings, "tblStyle")
        if any(style.find(".//{*}shd") is not None for style in styles):
            look = replace(look, paper=None)
        look = self._look(settings, "", look)
        for row in _children(table, "tr"):
            skipped = _value(row.find("{*}trPr/{*}gridBefore"))
            cells: Row = [Merged("", count_of(skipped))] if skipped not in ("", "0") else []
            for cell in _children(row, "tc"):
                inside = Flow()
                self.add(cell, self._look(cell.find("{*}tcPr"), "", look), inside)
                columns = count_of(_value(cell.find("{*}tcPr/{*}gridSpan")))
                cells.append(Merged(inside.finish(), columns))
            yield cells

    def _ancestry(self, settings: Element | None, link: str) -> list[Element]:
        """The style that the settings name, after those that it is based on."""
        styles: list[Element] = []
        name = _value(settings.find(f"{{*}}{link}")) if settings is not None and link else ""
        while name in self.styles and len(styles) < MOST_STYLES_DEEP:
            styles.insert(0, self.styles[name])
            name = _value(self.styles[name].find("{*}basedOn"))
        return styles

    def _look(self, settings: Element | None, link: str, look: Look) -> Look:
        styles = self._ancestry(settings, link)
        groups = [group for style in styles for group in style.iterchildren("{*}pPr", "{*}rPr")]
        for setting in (s for group in [*groups, settings] if group is not None for s in group):
            name, value = local_name(setting), _value(setting)
            if name == "vanish":
                look = replace(look, hidden=_is_on(setting))
            elif name == "color":
                look = replace(look, ink=colour_of(f"#{value}"))
            elif name == "sz" and value.isdecimal():
                look = replace(look, size=float(value) / 2)
            elif name == "jc" and link:
                look = replace(look, align_right=value in ("right", "end"))
            elif name == "highlight" and value != "none":
                look = replace(look, paper=colour_of(value))
            elif name == "shd" and value not in ("clear", "nil", ""):
                look = replace(look, paper=None)
            elif name == "shd" and (fill := colour_of(f"#{attributes(setting).get('fill')}")):
                look = replace(look, paper=fill)
        return look


def _children(parent: Element, name: str) -> Iterator[Element]:
    """Rows or cells, through the content controls that may wrap them."""
    for child in parent:
        if local_name(child) == name:
            yield child
        elif local_name(child) not in NOT_SHOWN:
            yield from _children(child, name)


def _value(element: Element | None) -> str:
    return attributes(element).get("val", "")


def _is_on(switch: Element | None) -> bool:
    return switch is not None and _value(switch) not in OFF
