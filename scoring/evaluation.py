"""Scoring predictions against gold, from files or from records, and writing the results."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scoring.calculator import StandardReport
from scoring.comparison import scored_paths
from scoring.jobs import ScoringJob, run_job
from scoring.measures.blocks import Block, difference_block
from scoring.measures.outcomes import Convention, Evaluation
from scoring.plugins import (
    Calculator,
    Report,
    Settings,
    default_printers,
    load_calculators,
    load_printers,
)
from scoring.records import RecordError
from scoring.schema import Schema
from scoring.spool import Source, Spool, spool_source

MAX_NAMES_LISTED = 100


def evaluate(
    schemas: Sequence[Schema],
    gold: Source,
    predictions: Source | Mapping[str, Source],
    final: Source | None = None,
    *,
    out: Path | str | None = None,
    convention: str = Convention.STANDARD,
    evaluations: Sequence[str] = (Evaluation.VALUE,),
    printers: Sequence[str] | None = None,
    file_per_field: bool = False,
    mapping: Path | str | None = None,
    truth: str = "gold",
    extra: Mapping[str, Any] | None = None,
    pool: Executor | None = None,
) -> Report:
    """The report. With `out`, the `printers` (by default the usual ones) write into that folder.

    Several predictions, by name, are compared with the first, to which `final` and the report's
    own blocks belong. `extra` is added to the report. A `pool` of processes shares the scoring.
    Every input is checked before anything is written; a fault in one is a RecordError.
    """
    named = dict(predictions) if isinstance(predictions, Mapping) else {"predictions": predictions}
    base = Settings(
        tuple(schemas),
        Convention(convention),
        tuple(map(Evaluation, dict.fromkeys(evaluations))),
        truth=truth,
        file_per_field=file_per_field,
    )
    printer_names = () if out is None else default_printers() if printers is None else printers
    calculators: list[type[Calculator[Any]]] = [StandardReport, *load_calculators()]
    job = ScoringJob(base, calculators, load_printers(printer_names), Path(out or ""))
    with TemporaryDirectory(prefix="touchpoint-") as scratch:
        truths = spool_source(gold, Path(scratch, "gold"), schemas, strict=True)
        if not truths.places:
            named_gold = gold if isinstance(gold, Path | str) else "The gold"
            raise RecordError(f"{named_gold} has no records.")
        machines = {
            name: spool_source(source, Path(scratch, str(at)), schemas, truths, mapping=mapping)
            for at, (name, source) in enumerate(named.items())
        }
        finals = (
            [] if final is None else [spool_source(final, Path(scratch, "final"), schemas, truths)]
        )
        typed = len(schemas) > 1 or all(machine.has_types for machine in machines.values())
        base = replace(base, scope=truths.scope, classified=truths.has_types and typed)
        runs = {}
        for at, (name, machine) in enumerate(machines.items()):
            spools = [truths, machine, *(finals if at == 0 else ())]
            follow_ids = len(spools) == 3 and all(spool.has_row_ids for spool in spools[1:])
            folder = job.folder / "extractors" / _folder_name(at, name) if at else job.folder
            if job.printers:
                folder.mkdir(parents=True, exist_ok=True)
            own = replace(job, settings=replace(base, follow_ids=follow_ids), folder=folder)
            blocks, started, touches = run_job(own, spools, pool)
            head = _heading(base, name, *spools)
            runs[name] = (head | blocks, started, touches)
    report = next(iter(runs.values()))[0]
    if len(runs) > 1:
        report["comparison"] = _comparison({name: (run[0], run[2]) for name, run in runs.items()})
    report |= extra or {}
    for each, started, _ in runs.values():
        for printer in started:
            printer.finish(each)
    return report


def _heading(
    settings: Settings, name: str, gold: Spool, machine: Spool, final: Spool | None = None
) -> Report:
    """What was scored, and everything that was not."""
    known = gold.places.keys()
    scored = {path for schema in settings.schemas for path in scored_paths(schema, gold.scope)}
    problems = [*gold.problems, *machine.problems, *(final.problems if final else ())]
    return {
        "convention": str(settings.convention),
        "evaluation": str(settings.evaluations[0]),
        "extractor": name,
        "documents": len(known),
        "predictions_without_gold": _names(f for f in machine.places if f not in known),
        "gold_without_prediction": _names(f for f in known if f not in machine.places),
        "gold_without_final": final and _names(f for f in known if f not in final.places),
        "final_without_gold": final and _names(f for f in final.places if f not in known),
        "auto_approved": final and _names(f for f in known if f in final.auto_approved),
        "fields_not_scored": [
            path
            for path, field in settings.fields.items()
            if not (field.is_table or field.formula) and path not in scored
        ],
        "problems": [{"place": place, "reason": reason} for place, reason in problems],
    }


def _names(files: Iterable[str]) -> Block:
    listed = sorted(files)
    return {"count": len(listed), "files": listed[:MAX_NAMES_LISTED]}


def _comparison(runs: Mapping[str, tuple[Report, list[int]]]) -> Block:
    baseline, (_, baseline_touches) = next(iter(runs.items()))
    extractors = []
    for name, (report, touches) in runs.items():
        gaps = Counter(
            ours - theirs for ours, theirs in zip(touches, baseline_touches, strict=True)
        )
        extractors.append(
            {
                "name": name,
                "touches": sum(touches),
                "touches_per_document": sum(touches) / len(touches),
                "difference": None if name == baseline else difference_block(gaps),
                "gold_without_prediction": report["gold_without_prediction"],
                "predictions_without_gold": report["predictions_without_gold"],
                "machine": report["machine"],
                "expected_efficiency": report["expected_efficiency"],
                "classification": report["classification"],
            }
        )
    return {"baseline": baseline, "extractors": extractors, "documents": len(baseline_touches)}


def _folder_name(at: int, name: str) -> str:
    """Numbered, since two names may be the same once they are made safe."""
    return f"{at + 1}-" + re.sub(r"[^\w-]+", "-", name)[:60]
