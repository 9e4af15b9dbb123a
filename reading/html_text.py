"""The text of an HTML email. Nothing in it is run or fetched: only tags and text are looked at."""

import re
from html.parser import HTMLParser

from reading.pages import UnreadableFile

UNSEEN = frozenset(["script", "style", "title", "template"])
CELLS = frozenset(["td", "th"])
PARAGRAPHS = frozenset(["p", "table", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6"])
BLOCKS = PARAGRAPHS | {"div", "tr", "li", "dt", "dd", "pre", "center", "section", "footer"}
# Newsletters pad their preview text with these.
INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200d\ufeff]")


def html_to_text(html: str) -> str:
    """Lines of text, with a tab between the cells of a table row."""
    reader = _TextReader()
    try:
        # No tag can close after the last ">", and the parser would search for one from every "<".
        marked, end, rest = html.rpartition(">")
        reader.feed(marked + end + rest.replace("<", "&lt;"))
        reader.close()
    except (AssertionError, ValueError) as error:
        raise UnreadableFile("The email's HTML is damaged.") from error
    return INVISIBLE.sub("", "".join(reader.pieces))


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.pending = ""
        self.unseen = False
        self.preformatted = False
        self.cell_opened = False
        self.cell_before = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._tag(tag, opening=True)

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag, opening=False)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """Read `<![if ...]>` as browsers do. The base class fails on keywords that it lacks."""
        return self.parse_bogus_comment(i)

    def _tag(self, tag: str, *, opening: bool) -> None:
        if tag in UNSEEN or tag == "body":
            self.unseen = opening and tag != "body"
        elif tag == "br":
            self.pending = "\n\n" if "\n" in self.pending else "\n"
        elif tag == "tr":
            self.pending, self.cell_before = "\n", False
        elif tag in CELLS:
            # A paragraph that fills a cell does not end the row.
            if opening and self.cell_before:
                self.pending = "\t" * (self.pending.count("\t") + 1)
            self.cell_opened, self.cell_before = opening, True
        elif tag in BLOCKS and not self.cell_opened:
            self.pending = "\n\n" if tag in PARAGRAPHS or self.pending == "\n\n" else "\n"
        if tag == "pre":
            self.preformatted = opening

    def handle_data(self, data: str) -> None:
        if self.unseen:
            return
        if not data.strip():
            self.pending = self.pending or " "
            return
        text = data.expandtabs() if self.preformatted else re.sub(r"\s+", " ", data)
        if self.pending and not self.preformatted:
            text = text.removeprefix(" ")
        self.pieces += [self.pending, text]
        self.pending, self.cell_opened = "", False
