"""The styles that an HTML page gives its own elements."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cssselect
from lxml import etree

from reading.pages import UnreadableFile

Declarations = dict[str, str]
# Each rule takes a search of the whole page.
MOST_RULES_BY_ELEMENTS = 20_000_000
ATTRIBUTES = {
    "color": "color",
    "text": "color",
    "bgcolor": "background-color",
    "background": "background-image",
    "align": "text-align",
}
_SHOWING = re.compile("color|background|display|visibility|opacity|font-size|overflow|left|text-")


def styles_of(root: etree._Element) -> dict[etree._Element, Declarations]:
    """From old attributes, then style sheets by specificity, then each element's own `style`."""
    styles: dict[etree._Element, Declarations] = defaultdict(dict)
    elements = list(root.iter(etree.Element))
    for element in elements:
        for name, value in element.items():
            if name in ATTRIBUTES:
                styles[element][ATTRIBUTES[str(name)]] = str(value).lower()
    rules = sorted(_rules(root), key=lambda rule: rule[0].specificity())
    if len(rules) * len(elements) > MOST_RULES_BY_ELEMENTS:
        raise UnreadableFile("The HTML has too many style rules for its size. Print it as a PDF.")
    for selector, declarations in rules:
        with suppress(cssselect.SelectorError, etree.XPathError, ValueError):
            path = cssselect.HTMLTranslator().selector_to_xpath(selector)
            matches: Any = root.xpath(path)
            for element in matches:
                styles[element] |= declarations
    for element in elements:
        if own := element.get("style"):
            styles[element] |= _declarations(own)
    return styles


def _rules(root: etree._Element) -> Iterator[tuple[cssselect.Selector, Declarations]]:
    """The rules that bear on what shows, leaving out those for printing or for small screens."""
    sheets = (sheet for sheet in root.iter("style") if sheet.get("media") != "print")
    css = "".join(sheet.text or "" for sheet in sheets)
    css = re.sub(r"/\*.*?(?:\*/|$)|<!--|-->", "", css, flags=re.DOTALL)
    opened: list[str] = []
    before = ""
    for piece in re.split(r"([{}])", css):
        if piece == "{":
            opened.append(before.rpartition(";")[2].strip())
        elif piece == "}" and opened:
            selectors = opened.pop()
            applies = len(opened) < 3 and all(
                re.fullmatch(r"@media\s+(only\s+)?(screen|all)", outer) for outer in opened
            )
            if applies and _SHOWING.search(before.lower()):
                with suppress(cssselect.SelectorError):
                    for selector in cssselect.parse(selectors):
                        if not selector.pseudo_element:
                            yield selector, _declarations(before)
        before = piece


def _declarations(text: str) -> Declarations:
    pairs = (each.partition(":") for each in text.lower().replace("!important", "").split(";"))
    return {
        "background-color" if name.strip() == "background" else name.strip(): value.strip()
        for name, _, value in pairs
        if value
    }
