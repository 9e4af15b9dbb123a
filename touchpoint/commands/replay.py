"""`touchpoint replay`: what the service would have saved on documents whose values are known."""

import argparse
import os
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from touchpoint.commands import CommandError
from touchpoint.data_folder import move_apart

_MOST_READERS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="the documents")
    add("--schema", required=True, help="a JSON file of one type or a list, or a built-in type")
    add("--gold", required=True, type=Path, metavar="FILE", help="the true values, in order")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add("--convention", type=str.lower, choices=("standard", "decipher"), default="standard")
    add("--file-per-field", action="store_true", help="split the gold-vs-extracted files by field")
    add("--workers", type=int, metavar="N", help="processes that read pages (default: by cores)")


def run(args: argparse.Namespace) -> int:
    from scoring.printers.summary import summary_text
    from scoring.records import RecordError
    from scoring.schema import SchemaError

    if not args.folder.is_dir():
        raise CommandError(f"{args.folder} is not a folder.")
    if args.workers is not None and args.workers < 1:
        raise CommandError("--workers must be at least 1.")
    with TemporaryDirectory(prefix="touchpoint-replay-") as scratch:
        move_apart(Path(scratch))
        try:
            report = _replay(args)
        except (RecordError, SchemaError) as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            place = error.filename or args.out
            raise CommandError(f"{place}: {error.strerror or error}.") from error
    print(summary_text(report))
    print(_saving(report["learning_curve"]))
    print(f"The report is {args.out / 'report.html'}")
    return 0


def _replay(args: argparse.Namespace) -> dict[str, Any]:
    from tqdm import tqdm

    from scoring.schema_files import read_schemas
    from touchpoint.startup import open_installation

    schemas = read_schemas(args.schema)
    open_installation()

    from documents.errors import Refused
    from metrics.replay.report import write_report
    from metrics.replay.running import prepare, replay

    try:
        batch, cases = prepare(schemas, args.gold, args.folder)
        args.out.mkdir(parents=True, exist_ok=True)
        workers = args.workers or min(os.cpu_count() or 1, _MOST_READERS)
        replayed = replay(batch, cases, readers=workers if workers > 1 else 0)
        results = list(tqdm(replayed, total=len(cases), unit=" documents", mininterval=0.5))
    except Refused as error:
        raise CommandError(str(error)) from error
    return write_report(
        schemas, results, args.out, convention=args.convention, file_per_field=args.file_per_field
    )


def _saving(curve: Sequence[dict[str, Any]]) -> str:
    from scoring.printers.display import percent

    def total(key: str) -> int:
        return sum(point[key] for point in curve)

    columns = {"Documents": [*(f"{p['first']}-{p['documents']}" for p in curve), "All"]}
    if total("values"):
        for title, key in (("Values to key", "values"), ("Touches instead", "touches")):
            columns[title] = [*(f"{point[key]:,}" for point in curve), f"{total(key):,}"]
        columns["Efficiency"] = [percent(point["value"]) for point in curve]
    if curve[0]["types_right"] is not None:
        columns["Types right"] = [percent(point["types_right"]) for point in curve]
    lines = [tuple(columns), *zip_longest(*columns.values(), fillvalue="")]
    shown = lines if total("values") else lines[:-1]
    return "".join("".join(f"{cell:>17}" for cell in line).rstrip() + "\n" for line in shown)
