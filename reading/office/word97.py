"""The text and tables of a binary Word document (`.doc`), as [MS-DOC] describes it."""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain, pairwise

from olefile import OleFileIO

from reading.limits import Limits
from reading.office.flow import WHITE, Flow, Look, Row
from reading.office.packages import FEW_WORDS, unread
from reading.pages import UnreadableFile, refusing_damage
from reading.typesetting import Block, Merged, PageBreak, text_of

# Places in the file's header, the FIB.
VERSION, FLAGS, STORY_LENGTHS = 0x2, 0xA, 0x4C
STYLES, HEADERS, CHARACTER_RUNS, PARAGRAPH_RUNS, PIECES = 0xA2, 0xF2, 0xFA, 0x102, 0x1A2
WORD_97, ENCRYPTED, SECOND_TABLE, ONE_BYTE_TEXT = 0xC0, 0x100, 0x200, 0x4000_0000
# Properties, or "sprms". The top three bits give the size of the value.
DELETED, HIDDEN, SIZE, COLOUR_INDEX, COLOUR, STYLE = 0x800, 0x83C, 0x4A43, 0x2A42, 0x6870, 0x4A30
IN_TABLE, ENDS_ROW, TABLE_LAYOUT = 0x2416, 0x2417, 0xD608
KEPT_ELSEWHERE = {0x646B, 0x6646}
BACKGROUNDS = {0x2A0C, 0x442D, 0x4866, 0xC64D, 0xCA71}
VALUE_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
WHITE_INDEX, PAGE_BYTES, MOST_STYLES_DEEP = b"\x08", 512, 20
CELL_END, PARAGRAPH_END, PAGE_END, FIELD_START, FIELD_RESULT, FIELD_END = "\x07\r\x0c\x13\x14\x15"
COLUMN_TWIPS = 200
SCAN_BYTES = 30_000
CHARACTERS = {"\x0b": "\n", "\x1e": "-"}
_PARAGRAPH = re.compile("[^\r\x07]+[\r\x07]?|[\r\x07]")

Properties = dict[int, bytes]


def doc_blocks(content: bytes, limits: Limits) -> list[Block]:
    with refusing_damage("The Word document is damaged or incomplete."):
        ole = OleFileIO(io.BytesIO(content))
        document, flow = _BinaryDocument(ole, limits), Flow()
        lengths = struct.unpack_from("<8I", document.data, STORY_LENGTHS)
        body, notes, margins, _, _, endnotes, *boxes = pairwise(accumulate(lengths, initial=0))
        # After six separators come the first section's headers and footers: even, odd and first.
        edges = [margins[0] + edge for edge in _numbers(document.table(HEADERS))[6:13]]
        stories = dict(enumerate(pairwise(edges)))
        headers, footers = ([stories.get(n, (0, 0)) for n in ns] for ns in ((4, 1), (5, 3)))
        for story in (*headers, *reversed(boxes), body, notes, endnotes, *footers):
            document.add(story, Look(paper=None if story in boxes else WHITE), flow)
            flow.leave_space()
        if any(path[0] == "ObjectPool" for path in ole.listdir()):
            flow.add(unread("an embedded file"))
        if len(document.extra) > SCAN_BYTES and len(text_of(flow.finish()).split()) < FEW_WORDS:
            flow.add(unread("a large picture"))
        return flow.finish()


class _BinaryDocument:
    def __init__(self, ole: OleFileIO, limits: Limits) -> None:
        self.data = ole.openstream("WordDocument").read()
        version, flags = _short(self.data, VERSION), _short(self.data, FLAGS)
        if version < WORD_97:
            raise UnreadableFile("It is from Word 95 or earlier. Save it as .docx or as a PDF.")
        if flags & ENCRYPTED:
            raise UnreadableFile("The Word document needs a password. Save a copy without one.")
        self._tables = ole.openstream("1Table" if flags & SECOND_TABLE else "0Table").read()
        self.extra = ole.openstream("Data").read() if ole.exists("Data") else b""
        """Pictures, and lists of properties that are too long to stand with the others."""
        self._text, self._offsets = self._read_text(limits)
        self._styles = dict(self._read_styles())
        self._characters = dict(self._runs(CHARACTER_RUNS))
        self._paragraphs = dict(self._runs(PARAGRAPH_RUNS))
        self._character_ends, self._paragraph_ends = (
            sorted(self._characters),
            sorted(self._paragraphs),
        )

    def table(self, place: int) -> bytes:
        start, size = struct.unpack_from("<II", self.data, place)
        return self._tables[start : start + size]

    def add(self, story: tuple[int, ...], outer: Look, flow: Flow) -> None:
        rows: list[tuple[list[Block], bytes]] = []
        row: list[Block] = []
        cell = Flow()
        fields: list[str] = []
        for paragraph in _PARAGRAPH.finditer(self._text, *story):
            offset = self._offsets[paragraph.end() - 1]
            settings = self._at(self._paragraphs, self._paragraph_ends, offset)
            for key in KEPT_ELSEWHERE & settings.keys():
                at = int.from_bytes(settings[key], "little")
                settings = settings | _properties(
                    self.extra[at + 2 : at + 2 + _short(self.extra, at)]
                )
            in_table = any(settings.get(IN_TABLE, b""))
            if rows and not in_table:
                flow.add_table(_in_columns(rows))
                rows = []
            if any(settings.get(ENDS_ROW, b"")):
                rows.append((row, settings.get(TABLE_LAYOUT, b"")))
                row = []
                continue
            look = replace(outer, paper=None) if in_table else outer
            self._write(paragraph.span(), settings, look, fields, cell if in_table else flow)
            if in_table and paragraph[0].endswith(CELL_END):
                row.append(cell.finish())
                cell = Flow()
        if rows:
            flow.add_table(_in_columns(rows))

    def _write(
        self,
        span: tuple[int, int],
        paragraph: Properties,
        look: Look,
        fields: list[str],
        flow: Flow,
    ) -> None:
        """`fields` has the last mark of each open field, of which only the result is shown."""
        styled, own, shown = self._styled(paragraph), None, look
        for index in range(*span):
            character = self._text[index]
            if character == FIELD_START:
                fields.append(character)
            elif character in (FIELD_RESULT, FIELD_END):
                fields[-1:] = [character] if character == FIELD_RESULT else []
            elif character == PAGE_END:
                flow.add(PageBreak())
            elif fields[-1:] != [FIELD_START] and character not in (PARAGRAPH_END, CELL_END):
                found = self._at(self._characters, self._character_ends, self._offsets[index])
                if found is not own:
                    own, shown = found, _look(styled | self._styled(found), look)
                flow.write(CHARACTERS.get(character, character), shown)
        if not flow.text.strip():
            flow.leave_space()
        flow.end_paragraph()

    def _styled(self, properties: Properties) -> Properties:
        style = properties
        for _ in range(MOST_STYLES_DEEP):
            style = self._styles.get(style.get(STYLE, b""), {})
            properties = style | properties
        return properties

    def _at(self, runs: dict[int, Properties], ends: list[int], offset: int) -> Properties:
        place = bisect_right(ends, offset)
        return runs[ends[place]] if place < len(ends) else {}

    def _read_text(self, limits: Limits) -> tuple[str, list[int]]:
        """All the text, and where in the file each character is, which is how styles find it."""
        table, start = self.table(PIECES), 0
        while table[start] == 1:
            start += 3 + _short(table, start + 1)
        table = table[start + 5 :]
        count = len(table) // 12
        texts: list[str] = []
        offsets: list[int] = []
        for number, (first, stop) in enumerate(pairwise(_numbers(table[: 4 * count + 4]))):
            limits.check_markup(8 * (len(offsets) + stop - first))
            (place,) = struct.unpack_from("<2xI", table, 4 * count + 4 + 8 * number)
            width = 1 if place & ONE_BYTE_TEXT else 2
            place = (place & ~ONE_BYTE_TEXT) // 2 if width == 1 else place
            raw = self.data[place : place + width * max(0, stop - first)]
            units = struct.iter_unpack("<H", raw) if width == 2 else ()
            texts.append("".join(chr(u) for (u,) in units) or raw.decode("cp1252", "replace"))
            offsets += range(place, place + len(raw), width)
        return "".join(texts), offsets

    def _runs(self, place: int) -> Iterator[tuple[int, Properties]]:
        """Where each run of characters or each paragraph ends, and its properties."""
        numbers = _numbers(self.table(place))
        for number in set(numbers[len(numbers) // 2 + 1 :]):
            page = self.data[number * PAGE_BYTES : (number + 1) * PAGE_BYTES]
            count = page[-1]
            for run, end in enumerate(_numbers(page[4 : 4 * count + 4])):
                at = 2 * page[4 * count + 4 + run * (1 if place == CHARACTER_RUNS else 13)]
                if not at:
                    yield end, {}
                elif place == CHARACTER_RUNS:
                    yield end, _properties(page[at + 1 : at + 1 + page[at]])
                else:
                    start, size = (
                        (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
                    )
                    own = page[start : start + size]
                    yield end, {STYLE: own[:2]} | _properties(own[2:])

    def _read_styles(self) -> Iterator[tuple[bytes, Properties]]:
        """Each style's number, and its properties, among which is the style that it is based on."""
        table = self.table(STYLES)
        count, base_size = struct.unpack_from("<2xHH", table)
        start = 2 + _short(table, 0)
        for number in range(count):
            style = table[start + 2 : start + 2 + _short(table, start)]
            start += 2 + len(style) + len(style) % 2
            if not style or (kind := style[2] & 0xF) > 2:
                continue
            properties = {STYLE: struct.pack("<H", _short(style, 2) >> 4)}
            at = base_size + 2 * _short(style, base_size) + 4
            # A paragraph style has two lists, and the first starts with the style's own number.
            for skipped in (2, 0) if kind == 1 else (0,):
                size = _short(style, at)
                properties |= _properties(style[at + 2 + skipped : at + 2 + size])
                at += 2 + size + size % 2
            yield struct.pack("<H", number), properties


def _in_columns(rows: list[tuple[list[Block], bytes]]) -> list[Row]:
    """The format has no merged cells: each row says where the edges of its own cells are."""

    def edges_of(cells: list[Block], layout: bytes) -> list[int]:
        twips = struct.iter_unpack("<h", layout[3:].ljust(2 * len(cells) + 2)[: 2 * len(cells) + 2])
        return [round(edge / COLUMN_TWIPS) for (edge,) in twips]

    edges = [edges_of(*row) for row in rows]
    column = {edge: number for number, edge in enumerate(sorted(set(chain(*edges))))}
    return [
        [
            Merged(c, max(1, column[b] - column[a]))
            for c, (a, b) in zip(cells, pairwise(own), strict=True)
        ]
        for (cells, _), own in zip(rows, edges, strict=True)
    ]


def _look(properties: Properties, look: Look) -> Look:
    colour = properties.get(COLOUR, b"\0\0\0\xff")
    indexed = WHITE if properties.get(COLOUR_INDEX) == WHITE_INDEX else None
    return replace(
        look,
        hidden=any(properties.get(key) in (b"\x01", b"\x81") for key in (HIDDEN, DELETED)),
        size=_short(properties[SIZE], 0) / 2 if SIZE in properties else look.size,
        ink=tuple(colour[:3]) if colour[3:] == b"\0" else indexed,
        paper=None if BACKGROUNDS & properties.keys() else look.paper,
    )


def _properties(data: bytes) -> Properties:
    properties, at = {}, 0
    while at + 2 < len(data):
        key, at = _short(data, at), at + 2
        size = VALUE_SIZES[key >> 13] or 1 + (_short(data, at) if key == TABLE_LAYOUT else data[at])
        properties[key], at = data[at : at + size], at + size
    return properties


def _short(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 2], "little")


def _numbers(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 4}I", data)
