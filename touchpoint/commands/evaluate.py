"""`touchpoint evaluate`: score files, with no server or database."""

import argparse
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from scoring.evaluation import evaluate
from scoring.gates import gate_failure, parse_gate
from scoring.jobs import collect_seldom, worker_pool
from scoring.plugins import PluginError, default_printers
from scoring.printers.summary import summary_text
from scoring.records import RecordError
from scoring.schema import SchemaError
from scoring.schema_files import read_schemas
from touchpoint.commands import CommandError

_EVALUATIONS = ("value", "text", "position")
# Below this much input, scoring ends before workers would have started.
_BYTES_WORTH_SHARING = 4 << 20
_MAX_WORKERS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--schema", required=True, help="a JSON file of one type or a list, or a built-in type")
    add("--gold", required=True, metavar="FILE", help="the true values")
    add(
        "--predictions",
        required=True,
        nargs="+",
        action="extend",
        metavar="[NAME=]FILE",
        help="an extractor's values; several are compared with the first",
    )
    add("--final", metavar="FILE", help="the first extractor's values after review")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add(
        "--convention",
        type=str.lower,
        choices=("standard", "decipher"),
        default="standard",
        help="standard (the default) counts a wrong value as FP and FN, and decipher as FP alone",
    )
    add(
        "--evaluation",
        type=_evaluations,
        nargs="+",
        action="extend",
        metavar="TYPE",
        help="value (the default), text, position or all; the first leads the report",
    )
    add("--file-per-field", action="store_true", help="split the gold-vs-extracted files by field")
    add("--xlsx", "--excel", action="store_true", help="also write report.xlsx")
    add("--printer", action="append", default=[], metavar="NAME", help="also run this printer")
    add("--mapping", metavar="FILE", help="maps a vendor's field names to the type's")
    add(
        "--fail-under",
        action="append",
        default=[],
        metavar="[FIGURE=]SHARE",
        help="exit with 1 if F1, or the figure named, is lower: 0.9, recall=95%%",
    )
    add("--workers", type=int, metavar="N", help="processes that share the job (default: by size)")


def run(args: argparse.Namespace) -> int:
    try:
        gates = [parse_gate(text) for text in args.fail_under]
    except ValueError as error:
        raise CommandError(f"--fail-under: {error}") from error
    if args.out.is_file():
        raise CommandError(f"--out: {args.out} is a file. Name a folder for the results.")
    predictions = _named(args.predictions)
    collect_seldom()
    try:
        with _pool(args.workers, [args.gold, *predictions.values()]) as pool:
            report = evaluate(
                read_schemas(args.schema),
                args.gold,
                predictions,
                args.final,
                out=args.out,
                convention=args.convention,
                evaluations=[name for names in args.evaluation or [["value"]] for name in names],
                printers=[*default_printers(), *args.printer, *["xlsx"] * args.xlsx],
                file_per_field=args.file_per_field,
                mapping=args.mapping,
                pool=pool,
            )
    except (PluginError, RecordError, SchemaError) as error:
        raise CommandError(str(error)) from error
    except OSError as error:
        place = error.filename or args.out
        raise CommandError(f"{place}: {error.strerror or error}.") from error
    print(summary_text(report))
    print(f"The report is {args.out / 'report.html'}")
    failures = [failure for gate in gates if (failure := gate_failure(gate, report))]
    for failure in failures:
        print(f"Failed: {failure}", file=sys.stderr)
    return 1 if failures else 0


def _evaluations(text: str) -> list[str]:
    names = list(_EVALUATIONS) if text.lower() == "all" else text.lower().split(",")
    if not set(names) <= set(_EVALUATIONS):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(_EVALUATIONS)} or all")
    return names


def _named(given: list[str]) -> dict[str, str]:
    """A file is called by its stem or, where stems clash, by its folder or else its path."""
    pairs = [
        text.split("=", 1) if "=" in text and not Path(text).exists() else ["", text]
        for text in given
    ]
    options = [(name or Path(path).stem, Path(path).parent.name) for name, path in pairs]
    named: dict[str, str] = {}
    for own, (name, path) in zip(options, pairs, strict=True):
        rivals = zip(own, zip(*options, strict=True), strict=True)
        name = name or next((each for each, all_ in rivals if each and all_.count(each) == 1), path)
        named[f"{name} ({len(named) + 1})" if name in named else name] = path
    return named


def _pool(workers: int | None, inputs: list[str]) -> AbstractContextManager[Any]:
    if workers is None:
        size = sum(Path(path).stat().st_size for path in inputs)
        workers = min(os.cpu_count() or 1, _MAX_WORKERS) if size > _BYTES_WORTH_SHARING else 1
    if workers < 1:
        raise CommandError("--workers must be at least 1.")
    return nullcontext() if workers == 1 else worker_pool(workers)
