"""The six CSV files and their workbook, written by the printers that `evaluate` uses."""

import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

import msgspec

from metrics.analysis import groups
from metrics.analysis.study import Study
from metrics.filters import Filters
from metrics.listing import load_sides
from metrics.reports import summary
from scoring.measures.outcomes import Convention, Evaluation
from scoring.plugins import Document, Printer, Settings
from scoring.printers.csv_files import CsvFiles
from scoring.printers.listings import GROUPS, LABELS, VALUES
from scoring.printers.workbook import Workbook

_CHUNK = 200
# What `evaluate` says about records without a partner, which a service's documents always have.
_NOTHING_UNMATCHED: dict[str, object] = {
    **dict.fromkeys(("predictions_without_gold", "gold_without_prediction", "auto_approved")),
    **dict.fromkeys(("gold_without_final", "final_without_gold")),
    "fields_not_scored": [],
    "problems": [],
}


def report_file(filters: Filters, extension: str, listing: str) -> IO[bytes]:
    """The workbook, a ZIP of the six files, or the CSV file of one `listing`.

    The totals count erased documents, and the lists of values cannot.
    """
    study = Study(filters, {}, summary.COLUMNS)
    settings = Settings((), Convention(filters.convention), (Evaluation(filters.evaluation),))
    result = TemporaryFile()  # noqa: SIM115 - the response closes it.
    with TemporaryDirectory(prefix="touchpoint-") as scratch:
        folder = Path(scratch)
        printer: Printer = (Workbook if extension == "xlsx" else CsvFiles)(settings, folder)
        printer.write(printer.prepare([]))
        if extension != "csv" or listing in (VALUES, GROUPS, LABELS):
            for documents in _documents(study, settings):
                printer.write(printer.prepare(documents))
        printer.finish(summary.build(study) | _NOTHING_UNMATCHED)
        if extension == "zip":
            with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for path in sorted(folder.iterdir()):
                    archive.write(path, path.name)
        else:
            name = "report.xlsx" if extension == "xlsx" else f"{listing}.csv"
            with (folder / name).open("rb") as written:
                shutil.copyfileobj(written, result)
    result.seek(0)
    return result


def _documents(study: Study, settings: Settings) -> Iterator[list[Document]]:
    ids = groups.scored(study.documents)["document"].tolist()
    for start in range(0, len(ids), _CHUNK):
        loaded = load_sides(study.filters.user, ids[start : start + _CHUNK]).values()
        yield [
            Document(
                replace(
                    settings, scope=sides.scope, classified=not document.batch.document_type_id
                ),
                sides.truth.schema,
                msgspec.structs.replace(sides.truth.record, file=document.name),
                sides.machine.record if sides.machine else None,
            )
            for document, sides in loaded
            if sides.truth
        ]
