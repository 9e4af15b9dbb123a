"""`touchpoint replay`: what the service would have saved on documents whose values are known."""

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db import connection
from tqdm import tqdm

from scoring.printers.summary import summary_text
from scoring.records import RecordError
from scoring.schema import SchemaError
from scoring.schema_files import read_schemas
from touchpoint.commands import CommandError
from touchpoint.data_folder import move_apart
from touchpoint.startup import open_installation

_MOST_READERS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="the documents")
    add("--schema", required=True, help="a JSON file of one type or a list, or a built-in type")
    add("--gold", required=True, type=Path, metavar="FILE", help="the true values, in order")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add("--convention", type=str.lower, choices=("standard", "decipher"), default="standard")
    add("--file-per-field", action="store_true", help="split the gold-vs-extracted files by field")
    add(
        "--target",
        type=float,
        default=0.99,
        metavar="SHARE",
        help="the share of auto-approved values that must be right (default: 0.99)",
    )
    add(
        "--language-model",
        choices=("always", "unsure"),
        help="ask the model that the TOUCHPOINT_LLM_ settings describe, and compare",
    )
    add("--workers", type=int, metavar="N", help="processes that read pages (default: by cores)")


def run(args: argparse.Namespace) -> int:
    if not args.folder.is_dir():
        raise CommandError(f"{args.folder} is not a folder.")
    if args.workers is not None and args.workers < 1:
        raise CommandError("--workers must be at least 1.")
    if not 0.5 <= args.target < 1:
        raise CommandError("--target must be a share from 0.5 to under 1, such as 0.99.")
    with TemporaryDirectory(prefix="touchpoint-replay-") as scratch:
        move_apart(Path(scratch))
        try:
            report, comparison = _replay(args)
        except (RecordError, SchemaError) as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            place = error.filename or args.out
            raise CommandError(f"{place}: {error.strerror or error}.") from error
    print(summary_text(report))
    print(_conclusion(report["learning_curve"]), end="")
    if comparison:
        print(comparison)
    print(f"The report is {args.out / 'report.html'}")
    return 0


def _replay(args: argparse.Namespace) -> tuple[dict[str, Any], str]:
    """The report, and in words what a language model would add."""
    schemas = read_schemas(args.schema)
    open_installation()
    # Nothing in the scratch database has to outlast a crash.
    connection.cursor().execute("PRAGMA synchronous=OFF")

    # These need Django to have been set up on the scratch installation.
    from documents.errors import Refused
    from extraction.language_models.choices import choice_report, choices_text
    from workflow.replay.report import write_report
    from workflow.replay.running import prepare, replay

    try:
        batch, cases = prepare(schemas, args.gold, args.folder, args.language_model)
        # Now, while there is time to stop and mend the gold. The report repeats them.
        for note in batch.notes:
            print(f"{note['file']}: {note['reason']}", file=sys.stderr)
        args.out.mkdir(parents=True, exist_ok=True)
        workers = args.workers or min(os.cpu_count() or 1, _MOST_READERS)
        replayed = replay(batch, cases, readers=workers if workers > 1 else 0)
        results = list(tqdm(replayed, total=len(cases), unit=" documents", mininterval=0.5))
    except Refused as error:
        raise CommandError(str(error)) from error
    choices = choice_report([result.choices for result in results if result.choices])
    report = write_report(
        schemas,
        results,
        args.out,
        passed_over=batch.notes,
        convention=args.convention,
        target=args.target,
        file_per_field=args.file_per_field,
        more={"language_models": asdict(choices)} if choices else {},
    )
    return report, choices_text(choices) if choices else ""


def _conclusion(curve: Sequence[dict[str, Any]]) -> str:
    """The whole run, and its second half, which is nearer to what the next documents will take."""

    def work(points: Sequence[dict[str, Any]]) -> str:
        values, touches = (sum(point[key] for point in points) for key in ("values", "touches"))
        return f"{touches:,} touches in place of {values:,} values keyed by hand"

    if not any(point["values"] for point in curve):
        return ""
    words = f"In all: {work(curve)}.\n"
    if len(curve) > 1:
        later = curve[len(curve) // 2 :]
        words += f"From document {later[0]['first']:,} on: {work(later)}.\n"
    return words + "Someone still has to read each document, and a replay cannot time that.\n"
