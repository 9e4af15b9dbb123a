"""What every reader shares: limits, decoding, and matching names however they were typed."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import chardet

from scoring.parsing.characters import fold_accents, fold_case
from scoring.records import RecordError

MAX_FILE_BYTES = int(os.environ.get("TOUCHPOINT_MAX_RECORD_FILE_BYTES", 256 << 20))
"""For a file that is read whole. JSON Lines is streamed, and has no such limit."""
MAX_UNPACKED_BYTES = 4 << 30
MAX_MEMBERS = 100_000
MAX_CELLS = int(os.environ.get("TOUCHPOINT_MAX_SHEET_CELLS", 10_000_000))

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Excel's plain "CSV" is saved in. A short file is too little to guess a code page from.
_CODE_PAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq", "cp1251": "be bg mk ru sr uk", "cp1253": "el",
    "cp1254": "az tr", "cp1255": "he", "cp1256": "ar fa ur", "cp1257": "et lt lv",
    "cp874": "th", "cp932": "ja", "cp949": "ko", "gb18030": "zh",
}  # fmt: skip
_NOT_LETTERS = re.compile(r"[\W_]+")


@dataclass
class Notes:
    """What reading found out besides the records."""

    sources: dict[str, str] = field(default_factory=dict)
    """The vendor ("textract", "azure" or "google") by document, for saved responses."""
    problems: list[tuple[str, str]] = field(default_factory=list)
    """The place and the reason of what was passed over, such as a failed job or a column."""
    places: dict[str, str] = field(default_factory=dict, compare=False)
    """Where each document's record starts, as "row 7" or "line 3"."""


def check_size(size: int, name: str, limit: int | None = None) -> None:
    limit = limit or MAX_FILE_BYTES
    if size > limit:
        raise RecordError(f"{name}: This holds over {limit >> 20:,} MB, the limit.")


def check_cells(count: int, name: str) -> None:
    if count > MAX_CELLS:
        raise RecordError(f"{name}: This spans over {MAX_CELLS:,} cells, the limit.")


def decode_text(data: bytes, name: str, locale: str) -> str:
    language = locale.partition("_")[0]
    page = next(
        (page for page, users in _CODE_PAGES.items() if language in users.split()), "cp1252"
    )
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=(*_UNICODE, page), no_match_encoding=page
    )
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        raise RecordError(
            f"{name}: This is not JSON, CSV or Excel, or its text is neither Unicode nor {page}. "
            "Save it as UTF-8."
        ) from error


def name_key(name: str) -> str:
    """The same for every spelling of a name: `Unit price`, `unit_price`, `UnitPrice`."""
    return _NOT_LETTERS.sub("", fold_accents(fold_case(name)))


class DocumentNames:
    """Finds the document that a name means, despite letter case, folders or a lost extension."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = frozenset(files)
        self._by_base: dict[str, list[tuple[str, str]]] | None = None

    def find(self, name: str) -> str | None:
        if name in self.files:
            return name
        wanted = _path_key(name)
        candidates = self._index().get(wanted.rpartition("/")[2], ())
        exact = {file for path, file in candidates if path == wanted}
        found = exact or {
            file for path, file in candidates if path.endswith(wanted) or wanted.endswith(path)
        }
        return found.pop() if len(found) == 1 else None

    def first(self, names: Iterable[str]) -> str | None:
        return next(filter(None, map(self.find, names)), None)

    def _index(self) -> dict[str, list[tuple[str, str]]]:
        if self._by_base is None:
            self._by_base = defaultdict(list)
            for file in self.files:
                path = _path_key(file)
                for spelling in {path, path.removesuffix(PurePosixPath(path).suffix)}:
                    self._by_base[spelling.rpartition("/")[2]].append((spelling, file))
        return self._by_base


def _path_key(name: str) -> str:
    return "/" + unicodedata.normalize("NFC", name).casefold().replace("\\", "/").strip(" /")
