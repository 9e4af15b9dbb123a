"""Reading gold and predictions from a file, a folder or a ZIP, in whichever format they come."""

import io
import re
import zipfile
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from scoring.formats import common
from scoring.formats.answers import answer_fields, is_refusal, misshapen, unfenced
from scoring.formats.common import DocumentNames, Notes, check_size, decode_text
from scoring.formats.date_check import with_dates_checked
from scoring.formats.grids import SheetGrid, csv_grid
from scoring.formats.json_files import NotJson, json_items, listed_records, read_settings
from scoring.formats.sheets import SheetReader
from scoring.formats.vendors import read_response
from scoring.formats.vendors.mapping import Mapping
from scoring.formats.vendors.saved import Saved, saved_records
from scoring.formats.workbooks import read_workbook
from scoring.record_input import read_placed_records
from scoring.records import Record, RecordError
from scoring.schema import Schema

__all__ = ["Notes", "read_records"]

_Placed = Iterator[tuple[str, Any]]
_MEMBERS = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".xls")
_DOCUMENT_SUFFIX = re.compile(r"(?i)\.(pdf|png|jpe?g|tiff?|webp|heic|docx?|xlsx?|eml|msg|xml)\Z")
_ZIP, _OLD_EXCEL = b"PK", b"\xd0\xcf\x11\xe0"
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_UNPACKING_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


def read_records(
    path: Path | str,
    schemas: Sequence[Schema],
    *,
    strict: bool,
    name: str | None = None,
    mapping: Path | str | None = None,
    files: Collection[str] = (),
    notes: Notes | None = None,
) -> Iterator[Record]:
    """The records, checked and canonical. `name` is what errors call the file.

    `files` are the documents' names, where the caller knows them: a record then takes its
    document's spelling, and a vendor's response finds its document. `mapping` is a JSON file that
    maps a vendor's names to fields. `notes` is complete once every record has been taken.
    """
    path = Path(path)
    name = name or path.name
    reader = _Reader(schemas, strict, name, notes or Notes(), files)
    documents = reader.documents

    def placed() -> _Placed:
        streamed = reader.read(path)
        yield from with_dates_checked(streamed, schemas, name) if strict else streamed
        if reader.grids:
            yield from reader.sheets.read(reader.grids)
        if reader.saved:
            given = read_settings(Path(mapping), "The mapping") if mapping else {}
            mapper = Mapping(given, schemas, name)
            yield from saved_records(reader.saved, mapper, documents, reader.notes, name)
        elif mapping:
            reader.notes.problems.append((name, "The mapping is for vendors' responses only."))

    def respelled() -> _Placed:
        for place, data in placed():
            if isinstance(data, dict) and isinstance(given := data.get("file"), str):
                data["file"] = documents.find(given) or given
                if given in reader.notes.sources:
                    reader.notes.sources[data["file"]] = reader.notes.sources.pop(given)
            yield place, data

    return read_placed_records(
        respelled() if files else placed(),
        schemas,
        strict=strict,
        name=name,
        places=reader.notes.places,
    )


class _Reader:
    """Streams JSON records, and keeps sheets and responses, which are read together."""

    def __init__(
        self,
        schemas: Sequence[Schema],
        strict: bool,
        name: str,
        notes: Notes,
        files: Collection[str],
    ) -> None:
        self.files, self.documents = files, DocumentNames(files)
        self.schemas, self.strict, self.name, self.notes = schemas, strict, name, notes
        self.grids: list[SheetGrid] = []
        self.cells = 0
        self.saved: list[Saved] = []

    @cached_property
    def sheets(self) -> SheetReader:
        return SheetReader(self.schemas, strict=self.strict, name=self.name, notes=self.notes)

    def read(self, path: Path) -> _Placed:
        if path.is_dir():
            files = (file for file in path.rglob("*") if file.is_file())
            yield from self._members({str(f.relative_to(path)): partial(_opened, f) for f in files})
            return
        with path.open("rb") as file:
            # A pipe, as from a shell's <(...), cannot be gone back over.
            source = file if file.seekable() else io.BytesIO(self._whole(file, self.name))
            if archive := self._archive(source):
                members = archive.infolist()
                check_size(sum(m.file_size for m in members), self.name, common.MAX_UNPACKED_BYTES)
                yield from self._members(
                    {m.filename: partial(self._unpacked, archive, m) for m in members}
                )
            else:
                yield from self._file(source, "")

    def _archive(self, file: IO[bytes]) -> zipfile.ZipFile | None:
        """None unless it is a ZIP and no workbook."""
        if file.read(2) != _ZIP:
            return None
        try:
            archive = zipfile.ZipFile(file)
        except _UNPACKING_ERRORS as error:
            raise RecordError(f"{self.name}: This ZIP or workbook is damaged ({error}).") from error
        names = set(archive.namelist())
        if any(member.compress_type not in _METHODS for member in archive.infolist()):
            raise RecordError(f"{self.name}: Pack this ZIP again with ordinary compression.")
        return None if names & {"[Content_Types].xml", "content.xml"} else archive

    def _unpacked(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
        name = f"{self.name}, {member.filename}"
        check_size(member.file_size, name)
        try:
            with archive.open(member) as file:
                return io.BytesIO(file.read(member.file_size + 1))
        except _UNPACKING_ERRORS as error:
            cause = "it has a password" if member.flag_bits & 1 else error
            raise RecordError(f"{name}: This cannot be unpacked ({cause}).") from error

    def _members(self, openers: dict[str, Callable[[], IO[bytes]]]) -> _Placed:
        wanted = sorted(
            member
            for member in openers
            if member.lower().endswith(_MEMBERS)
            and not any(
                part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(member).parts
            )
        )
        if not wanted:
            raise RecordError(f"{self.name}: There is no JSON, CSV or Excel file in it.")
        if len(wanted) > common.MAX_MEMBERS:
            raise RecordError(
                f"{self.name}: This holds over {common.MAX_MEMBERS:,} files, the limit."
            )
        for member in wanted:
            with closing(openers[member]()) as file:
                if self._answered_by(member):
                    yield from self._one_answer(file, member)
                else:
                    yield from self._file(file, member)

    def _answered_by(self, member: str) -> str | None:
        """The document that a file of predictions is named after, as `a.pdf.json` is."""
        if self.strict or not member.lower().endswith(".json"):
            return None
        stem = member[: -len(".json")]
        if self.documents.files:
            return self.documents.find(stem)
        return stem if _DOCUMENT_SUFFIX.search(stem) else None

    def _one_answer(self, file: IO[bytes], member: str) -> _Placed:
        """A model that refuses one document, or is cut short, must not stop all the others."""
        sheets, responses = len(self.grids), len(self.saved)
        try:
            placed = list(self._file(file, member))
        except NotJson:
            placed = []
        # Prose is taken for a sheet.
        del self.grids[sheets:]
        if placed or len(self.saved) > responses:
            yield from placed
        else:
            yield self._unanswered(member, self._answered_by(member))

    def _unanswered(self, place: str, file: Any) -> tuple[str, Any]:
        problem = "The answer holds no values, so all of them count as missed."
        self.notes.problems.append((f"{self.name}, {file}", problem))
        return place, {"file": file, "fields": {}}

    def _file(self, file: IO[bytes], member: str) -> _Placed:
        """Goes by what the file holds, since an upload's extension may be wrong or missing."""
        name = _within(self.name, member)
        file.seek(0)
        head = file.read(4096)
        file.seek(0)
        if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            file = io.BytesIO(self._text(file, name).encode())
            yield from self._file(file, member)
        elif _is_chat(name, head) and (inner := unfenced(self._whole(file, name))):
            yield from self._file(io.BytesIO(inner), member)
        elif _is_json(name, head):
            for place, data in json_items(file, name):
                yield from self._json(_within(member, place), data, member, outermost=True)
        else:
            file.seek(0)
            if head.startswith((_ZIP + b"\x03", _OLD_EXCEL)):
                grids = read_workbook(self._whole(file, name), name)
            elif head.startswith(b"%PDF"):
                raise RecordError(f"{name}: This is a PDF, not JSON, CSV or Excel.")
            else:
                grids = [csv_grid(self._text(file, name), name, self.sheets.headers.score)]
            for grid in grids:
                grid.title = grid.title or PurePosixPath(member).stem
                grid.place = f"{member}, {grid.place}" if member else grid.place
            self.cells += sum(grid.area for grid in grids)
            common.check_cells(self.cells, self.name)
            self.grids += grids or [SheetGrid("", "", [])]

    def _json(self, place: str, data: Any, member: str, *, outermost: bool) -> _Placed:
        file = data.get("file") if isinstance(data, dict) else None
        if file is not None and not outermost and "fields" in data:
            candidates = [data["fields"]]  # What an object keyed by file name holds.
        elif file is not None and "fields" in data:
            candidates = []
        else:
            candidates = [data, data.get("response")] if file is not None else [data]
        try:
            response = next(filter(None, map(read_response, candidates)), None)
        except RecordError as error:
            raise RecordError(f"{_within(self.name, place)}: {error}") from error
        if response:
            named = file if isinstance(file, str) else None
            place = place.removesuffix(", line 1")
            self.saved.append(Saved(place, member or self.name, named, response))
        elif answer := self._answer(data, file, member):
            yield place or "the answer", answer
        elif named := self._refused(data, file, member, outermost=outermost):
            yield self._unanswered(place or "the answer", named)
        elif outermost and file is None and (listed := listed_records(data)) is not None:
            for inner, item in listed:
                yield from self._json(_within(member, inner), item, member, outermost=False)
        else:
            yield place or "the record", data

    def _refused(self, data: Any, file: Any, member: str, *, outermost: bool) -> Any:
        """The document's name, if this stands in the place of its answer and is none."""
        if self.strict or not is_refusal(data):
            return None
        if file is not None or not outermost:
            return file
        is_alone = not member and len(self.files) == 1
        return next(iter(self.files)) if is_alone else self._answered_by(member)

    def _answer(self, data: Any, file: Any, member: str) -> dict[str, Any] | None:
        """The record for a model's plain answer, which is named by `file` or by its own file."""
        found = answer_fields(data, self.schemas)
        if found is None:
            return None
        schema, fields, unknown = found
        if file is None:
            file = re.sub(r"(?i)\.jsonl?\Z", "", member or self.name)
            if not member and len(self.files) == 1:
                [file] = self.files
        if unknown and self.strict:
            fields |= unknown  # For the refusal that any other gold gets.
        elif unknown:
            passed = f"These keys are no fields, and were passed over: {', '.join(unknown)}."
            self.notes.problems.append((f"{self.name}, {file}", passed))
        for key, cause in ({} if self.strict else misshapen(fields, schema)).items():
            del fields[key]
            self.notes.problems.append((f"{self.name}, {file}", f"{cause} It counts as empty."))
        return {"file": file, "type": schema.name if self.schemas[1:] else None, "fields": fields}

    def _whole(self, file: IO[bytes], name: str) -> bytes:
        data = file.read(common.MAX_FILE_BYTES + 1)
        check_size(len(data), name)
        return data

    def _text(self, file: IO[bytes], name: str) -> str:
        return decode_text(self._whole(file, name), name, self.schemas[0].locale)


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _within(outer: str, inner: str) -> str:
    return f"{outer}, {inner}" if outer and inner else outer or inner


def _is_chat(name: str, head: bytes) -> bool:
    """A cell of a sheet or a string in JSON may hold a code block too."""
    before, fence, _ = head.removeprefix(BOM_UTF8).lstrip().partition(b"```")
    is_remark = name.lower().endswith(".json") and not before.startswith((b"{", b"[", _ZIP))
    return bool(fence) and (is_remark or not before)


def _is_json(name: str, head: bytes) -> bool:
    """The extension only breaks ties: a CSV title may be in brackets, and JSON may start badly."""
    suffix = PurePosixPath(name).suffix.lower()
    if head.removeprefix(BOM_UTF8).lstrip()[:1] in b"{[":
        return suffix not in (".csv", ".tsv") or b'":' in head
    return suffix in (".json", ".jsonl") and b'":' in head and not head.startswith(_ZIP)
