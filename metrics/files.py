"""The six CSV files and their workbook, from the listings that `evaluate` writes."""

import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from functools import partial
from tempfile import TemporaryFile
from typing import Any

from django.db.models import Case, TextField, When
from django.db.models.functions import Cast

from documents.models import Definition, State
from metrics.analysis import groups
from metrics.catalogue import SUMMARY, build_report
from metrics.filters import Filters
from scoring.formats.xlsx import Pipe
from scoring.jobs import in_order, worker_pool
from scoring.measures.outcomes import Convention, Evaluation
from scoring.plugins import Settings
from scoring.printers import stored
from scoring.printers.csv_files import csv_cell, csv_lines
from scoring.printers.listings import GROUPS, HEADERS, LABELS, VALUES, total_lines
from scoring.printers.stored import StoredDocument
from scoring.printers.workbook import ReportBook
from verification.access import readable_documents
from verification.audits.blindness import note_sight

_DOCUMENTS_AT_ONCE = 500
_BYTES_AT_ONCE = 1 << 20
# With fewer documents, the file is done before workers would have started.
_WORTH_SHARING = 10_000
_WORKERS = 2
# A streamed member must say beforehand if it may pass 2 GB, and some unzippers cannot read that.
_MOST_FOR_PLAIN_ZIP = 10_000


class Listings:
    """Each format is a stream. Totals count erased documents, and the lists of values cannot."""

    def __init__(self, filters: Filters) -> None:
        self._report = build_report(SUMMARY, filters)
        scored = filters.outcomes().filter(groups.scored.q).order_by("pk")
        self._user, self._ids = filters.user, list(scored.values_list("pk", flat=True))
        self._evaluation = Evaluation(filters.evaluation)
        self._settings = Settings((), Convention(filters.convention), (self._evaluation,))

    def as_csv(self, listing: str) -> Iterator[bytes]:
        yield csv_lines([HEADERS[listing]]).encode()
        if listing in (VALUES, GROUPS, LABELS):
            yield from (lines[listing] for lines in self._prepared(stored.as_csv))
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
        with ReportBook(self._settings, streamed=True) as book:
            yield book.drain()
            for rows in self._prepared(stored.as_sheets):
                book.add_listings(rows)
                yield book.drain()
            book.add_report(self._report)
            yield from book.finish()

    def _in_one_pass(self) -> Iterator[tuple[str, Iterator[bytes]]]:
        """Each CSV file. Reading the first fills the other two that list documents."""
        with ExitStack() as stack:
            later = {name: stack.enter_context(TemporaryFile()) for name in (GROUPS, LABELS)}

            def values() -> Iterator[bytes]:
                yield csv_lines([HEADERS[VALUES]]).encode()
                for lines in self._prepared(stored.as_csv):
                    for name, file in later.items():
                        file.write(lines[name])
                    yield lines[VALUES]

            for name, file in later.items():
                file.write(csv_lines([HEADERS[name]]).encode())
            yield VALUES, values()
            for name, file in later.items():
                file.seek(0)
                yield name, iter(partial(file.read, _BYTES_AT_ONCE), b"")
        yield from ((name, self.as_csv(name)) for name in HEADERS if name not in (VALUES, *later))

    def _prepared(self, prepare: Callable[[Settings, Sequence[StoredDocument]], Any]) -> Any:
        """Each chunk is a query of its own, so a slow download holds nothing open."""
        starts = range(0, len(self._ids), _DOCUMENTS_AT_ONCE)
        chunks = (self._read(self._ids[start : start + _DOCUMENTS_AT_ONCE]) for start in starts)
        with worker_pool(_WORKERS) if len(self._ids) > _WORTH_SHARING else nullcontext() as pool:
            yield from in_order(partial(prepare, self._settings), chunks, pool)

    def _read(self, ids: list[int]) -> list[StoredDocument]:
        """The truth and the machine values that `choose_sides` gives, with no model instances."""

        def of_truth(column: str) -> Case:
            return Case(When(truth=None, then=f"final__{column}"), default=f"truth__{column}")

        note_sight(self._user, ids)
        documents = readable_documents(self._user).filter(pk__in=ids).order_by("pk")
        rows = documents.values_list(
            *(of_truth("definition"), "machine__definition"),
            *("name", "state", "batch__document_type", "truth__scope"),
            *(Cast(of_truth("fields"), TextField()), Cast("machine__fields", TextField())),
        )
        definitions = Definition.objects.in_bulk({pk for row in rows for pk in row[:2] if pk})
        return [
            StoredDocument(
                name,
                definitions[true_under].schema,
                None if scope is None else frozenset(scope),
                given_type is None,
                truth,
                None if state == State.FAILED else machine,
                made_under and definitions[made_under].schema.name,
            )
            for true_under, made_under, name, state, given_type, scope, truth, machine in rows
            if true_under
        ]
