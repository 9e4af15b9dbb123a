"""The six CSV files and their workbook, from the listings that `evaluate` writes."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from metrics.analysis import groups
from metrics.catalogue import SUMMARY, build_report
from metrics.filters import Filters
from metrics.outcomes.sides import load_scored
from scoring.comparison import Scope
from scoring.formats.xlsx import Pipe
from scoring.measures.outcomes import Convention, Evaluation
from scoring.plugins import Document, Settings
from scoring.printers.csv_files import csv_cell, csv_lines
from scoring.printers.listings import GROUPS, HEADERS, LABELS, VALUES, document_lines, total_lines
from scoring.printers.workbook import Workbook
from verification.access import readable_documents
from verification.audits.blindness import note_sight

_DOCUMENTS_AT_ONCE = 500
_BYTES_AT_ONCE = 1 << 20
# A streamed member must say beforehand if it may pass 2 GB, and some unzippers cannot read that.
_MOST_FOR_PLAIN_ZIP = 10_000
# What `evaluate` says about records without a partner, which a service's documents always have.
_NOTHING_UNMATCHED: dict[str, object] = {
    **dict.fromkeys(("predictions_without_gold", "gold_without_prediction", "auto_approved")),
    **dict.fromkeys(("gold_without_final", "final_without_gold")),
    "fields_not_scored": [],
    "problems": [],
}


class Listings:
    """Each format is a stream. Totals count erased documents, and the lists of values cannot."""

    def __init__(self, filters: Filters) -> None:
        self._report = build_report(SUMMARY, filters) | _NOTHING_UNMATCHED
        scored = filters.outcomes().filter(groups.scored.q).order_by("pk")
        self._user, self._ids = filters.user, list(scored.values_list("pk", flat=True))
        self._evaluation = Evaluation(filters.evaluation)
        self._settings = Settings((), Convention(filters.convention), (self._evaluation,))

    def as_csv(self, listing: str) -> Iterator[bytes]:
        yield csv_lines([HEADERS[listing]]).encode()
        if listing in (VALUES, GROUPS, LABELS):
            yield from (csv_lines(lines[listing]).encode() for lines in self._lines())
        else:
            totals = total_lines(self._report, self._evaluation, csv_cell)[listing]
            yield csv_lines([list(map(str, line)) for line in totals]).encode()

    def as_zip(self) -> Iterator[bytes]:
        pipe, may_be_huge = Pipe(), len(self._ids) > _MOST_FOR_PLAIN_ZIP
        with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for listing, chunks in self._in_one_pass():
                with archive.open(f"{listing}.csv", "w", force_zip64=may_be_huge) as member:
                    for chunk in chunks:
                        member.write(chunk)
                        yield pipe.drain()
        yield pipe.drain()

    def as_workbook(self) -> Iterator[bytes]:
        with TemporaryDirectory(prefix="touchpoint-") as scratch:
            printer = Workbook(self._settings, Path(scratch))
            for documents in self._documents():
                printer.write(printer.prepare(documents))
            printer.finish(self._report)
            with (printer.folder / "report.xlsx").open("rb") as written:
                yield from iter(partial(written.read, _BYTES_AT_ONCE), b"")

    def _in_one_pass(self) -> Iterator[tuple[str, Iterator[bytes]]]:
        """Each CSV file. Reading the first fills the other two that list documents."""
        with ExitStack() as stack:
            later = {name: stack.enter_context(TemporaryFile()) for name in (GROUPS, LABELS)}

            def values() -> Iterator[bytes]:
                yield csv_lines([HEADERS[VALUES]]).encode()
                for lines in self._lines():
                    for name, file in later.items():
                        file.write(csv_lines(lines[name]).encode())
                    yield csv_lines(lines[VALUES]).encode()

            for name, file in later.items():
                file.write(csv_lines([HEADERS[name]]).encode())
            yield VALUES, values()
            for name, file in later.items():
                file.seek(0)
                yield name, iter(partial(file.read, _BYTES_AT_ONCE), b"")
        yield from ((name, self.as_csv(name)) for name in HEADERS if name not in (VALUES, *later))

    def _lines(self) -> Iterator[dict[str, list[tuple[str, ...]]]]:
        for documents in self._documents():
            yield document_lines(documents, self._settings, self._evaluation, csv_cell)

    def _documents(self) -> Iterator[list[Document]]:
        """Each chunk is a query of its own, so a slow download holds nothing open."""

        @cache
        def settings(scope: Scope | None, classified: bool) -> Settings:
            return replace(self._settings, scope=scope, classified=classified)

        for start in range(0, len(self._ids), _DOCUMENTS_AT_ONCE):
            ids = self._ids[start : start + _DOCUMENTS_AT_ONCE]
            note_sight(self._user, ids)
            yield [
                Document(
                    settings(each.scope, each.was_classified), each.schema, each.truth, each.machine
                )
                for each in load_scored(readable_documents(self._user).filter(pk__in=ids))
            ]
