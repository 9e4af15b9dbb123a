"""`touchpoint evaluate` on large inputs, and the coverage of its intervals.

python -m benchmarks.scoring speed [--documents 20000] [--rich] [--xlsx] [--workers N]
python -m benchmarks.scoring table [--rows 500]
python -m benchmarks.scoring coverage
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from scoring.comparison import compare_records
from scoring.measures.intervals import Moments, ratio_interval
from scoring.record_input import read_fields
from scoring.schema import parse_schema

FIELDS = {
    "number": "code",
    "order": "code",
    "supplier": "text",
    "issued": "date",
    "due": "date",
    "subtotal": "amount",
    "tax": "amount",
    "total": "amount",
}
COLUMNS = {"description": "text", "quantity": "number", "price": "amount", "amount": "amount"}
WORDS = ["Steel", "bolt", "Brake", "pads", "Oak", "desk", "Copper", "pipe", "Paper", "ream", "Ink"]


def declared(types: dict[str, str]) -> list[dict[str, Any]]:
    return [{"name": name, "type": kind} for name, kind in types.items()]


SCHEMA = {
    "name": "invoice",
    "fields": [*declared(FIELDS), {"name": "items", "type": "table", "columns": declared(COLUMNS)}],
}


def made_up(kind: str, chance: random.Random) -> str:
    match kind:
        case "code":
            return f"INV-{chance.randrange(10**6)}"
        case "text":
            return f"{' '.join(chance.sample(WORDS, 2))} {chance.randrange(1000)}"
        case "date":
            return f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        case "number":
            return str(chance.randint(1, 20))
    return f"{chance.randrange(100, 500_000) / 100:.2f}"


def invoices(count: int, rows: int = 10, *, rich: bool = False) -> Iterator[tuple[Any, Any]]:
    """Gold and predicted fields. A tenth of the values are redrawn, and the rows are shuffled."""
    chance = random.Random(1)

    def both(types: dict[str, str]) -> tuple[dict[str, Any], dict[str, Any]]:
        gold, predicted = {}, dict[str, Any]()
        for name, kind in types.items():
            gold[name] = value = made_up(kind, chance)
            if wrong := chance.random() < 0.1:
                value = made_up(kind, chance)
            predicted[name] = value
            if rich:
                confidence = chance.random() ** (1 if wrong else 0.1)
                place = {"page": 1, "box": [0.1, 0.2, 0.3, 0.22]}
                predicted[name] = {"value": value, "text": value, "confidence": confidence, **place}
        return gold, predicted

    for _ in range(count):
        gold, predicted = both(FIELDS)
        gold["items"], predicted["items"] = map(
            list, zip(*(both(COLUMNS) for _ in range(rows)), strict=True)
        )
        chance.shuffle(predicted["items"])
        yield gold, predicted


def write_inputs(folder: Path, documents: Iterator[tuple[Any, Any]]) -> None:
    """The predictions are in another order than the gold."""
    (folder / "schema.json").write_text(json.dumps(SCHEMA))
    with (folder / "gold.jsonl").open("w") as gold, tempfile.TemporaryFile() as unordered:
        starts = []
        for number, (truth, predicted) in enumerate(documents):
            gold.write(json.dumps({"file": f"{number}.pdf", "fields": truth}) + "\n")
            starts.append(unordered.tell())
            line = json.dumps({"file": f"{number}.pdf", "fields": predicted}) + "\n"
            unordered.write(line.encode())
        random.Random(2).shuffle(starts)
        with (folder / "predictions.jsonl").open("wb") as predictions:
            for start in starts:
                unordered.seek(start)
                predictions.write(unordered.readline())


def speed(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        if not (folder / "predictions.jsonl").exists():
            folder.mkdir(exist_ok=True)
            write_inputs(folder, invoices(args.documents, args.rows or 10, rich=args.rich))
        command = [str(Path(sys.executable).with_name("touchpoint")), "evaluate", "--out", "out"]
        command += ["--schema", "schema.json", "--gold", "gold.jsonl"]
        command += ["--predictions", "predictions.jsonl"]
        command += ["--workers", str(args.workers)] if args.workers else []
        command += ["--xlsx"] * args.xlsx
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        wall = time.perf_counter() - start
        documents = json.loads((folder / "out/report.json").read_text())["documents"]
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = used.ru_utime + used.ru_stime
    peak = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"{documents:,} documents: {wall:.2f} s ({documents / wall:,.0f} a second), "
        f"{cpu:.2f} CPU s ({documents / cpu:,.0f} a second), largest process {peak:.0f} MB"
    )


def table(args: argparse.Namespace) -> None:

    schema, times = parse_schema(SCHEMA), []
    for pair in invoices(9, args.rows or 500):
        start = time.perf_counter()
        gold, predicted = (read_fields(fields, schema, strict=True) for fields in pair)
        compare_records(gold, predicted, schema)
        times.append(time.perf_counter() - start)
    print(f"First {times[0]:.3f} s, median {median(times):.3f}, worst {max(times):.3f}")


def coverage(args: argparse.Namespace) -> None:
    """How often the interval holds the true share, where errors gather in some documents."""

    chance, trials = random.Random(3), 1000
    for name, shape in {"even": (90, 10), "clustered": (2.7, 0.3), "rare": (9.9, 0.1)}.items():
        for documents in (5, 20, 100):
            held = 0
            for _ in range(trials):
                counts: Counter[tuple[int, int]] = Counter()
                for _ in range(documents):
                    share, size = chance.betavariate(*shape), chance.randint(5, 40)
                    counts[sum(chance.random() < share for _ in range(size)), size] += 1
                moments = Moments.from_counts(("right", "all"), counts)
                low, high = ratio_interval(moments, {"right": 1}, {"all": 1}) or (0, 0)
                held += low <= shape[0] / sum(shape) <= high
            print(f"{name} errors, {documents} documents: {held / trials:.1%}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, table, coverage)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--documents", type=int, default=20_000)
    parser.add_argument("--rows", type=int, help="in each table: 10, or 500 for `table`")
    parser.add_argument(
        "--rich", action="store_true", help="predictions with text, box, confidence"
    )
    parser.add_argument("--xlsx", action="store_true", help="also write report.xlsx")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--keep", type=Path, help="a folder to keep the inputs in, and reuse")
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
