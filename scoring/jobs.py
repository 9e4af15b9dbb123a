"""Scoring one extractor: the documents are split into shares, scored apart and merged."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

from scoring.plugins import Calculator, Document, PluginError, Printer, Report, Settings
from scoring.record_input import closest_schema, find_schema
from scoring.spool import Place, Spool, read_spool

SHARE_BYTES = 512 * 1024
_SHARES_IN_FLIGHT = 16

_Task = TypeVar("_Task")
_Done = TypeVar("_Done")


@dataclass(frozen=True)
class ScoringJob:
    """All that a worker needs to know."""

    settings: Settings
    calculators: Sequence[type[Calculator[Any]]]
    printers: Sequence[type[Printer]]
    folder: Path


@dataclass
class Scored:
    """The merged results of some documents, and each one's touches."""

    totals: list[Any]
    touches: list[int]


_Share = list[tuple[Path, list[Place | None]]]


def run_job(
    job: ScoringJob, spools: Sequence[Spool], pool: Executor | None
) -> tuple[Report, list[Printer], list[int]]:
    """The calculators' blocks, the printers (yet to be finished), and each document's touches."""
    calculators = [calculator(job.settings) for calculator in job.calculators]
    printers = [printer(job.settings, job.folder) for printer in job.printers]
    totals: list[Any] = []
    touches: list[int] = []
    for scored, prepared in in_order(partial(_score_share, job), _shares(spools), pool):
        merges = zip(calculators, totals, scored.totals, strict=False)
        totals = [each.merge(total, part) for each, total, part in merges] or scored.totals
        touches += scored.touches
        for printer, part in zip(printers, prepared, strict=True):
            printer.write(part)
    report: Report = {}
    for calculator, total in zip(calculators, totals, strict=True):
        blocks = calculator.finish(total)
        for key in blocks.keys() & report.keys():
            raise PluginError(f"Two calculators write the report's key {key!r}.")
        report |= blocks
    return report, printers, touches


def _shares(spools: Sequence[Spool]) -> Iterator[_Share]:
    """By size rather than number, so that long tables do not swell a share."""
    share: _Share = []
    size = 0
    for file in spools[0].places:
        share = share or [(spool.path, []) for spool in spools]
        for spool, (_, places) in zip(spools, share, strict=True):
            places.append(place := spool.places.get(file))
            size += place[1] if place else 0
        if size >= SHARE_BYTES:
            yield share
            share, size = [], 0
    if share:
        yield share


def worker_pool(workers: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(workers, mp_context=get_context("spawn"), initializer=collect_seldom)


def collect_seldom() -> None:
    """Scoring makes millions of short-lived objects and no cycles."""
    gc.set_threshold(100_000)


def in_order(
    work: Callable[[_Task], _Done], tasks: Iterable[_Task], pool: Executor | None
) -> Iterator[_Done]:
    """Like `Executor.map`, which would queue every task at once and let the results pile up."""
    if pool is None:
        yield from map(work, tasks)
        return
    running: deque[Future[_Done]] = deque()
    for task in tasks:
        running.append(pool.submit(work, task))
        if len(running) >= _SHARES_IN_FLIGHT:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _score_share(job: ScoringJob, share: _Share) -> tuple[Scored, list[Any]]:
    settings, schemas = job.settings, job.settings.schemas
    documents = []
    for gold, *others in zip(*(read_spool(*part) for part in share), strict=True):
        assert gold is not None
        schema = find_schema(gold.type, schemas) or closest_schema(
            (*gold.fields, *gold.tables), schemas
        )
        documents.append(Document(settings, schema, gold, *others))
    totals = [calculator(settings).measure_all(documents) for calculator in job.calculators]
    prepared = [printer(settings, job.folder).prepare(documents) for printer in job.printers]
    return Scored(totals, [document.touches for document in documents]), prepared
