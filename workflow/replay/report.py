"""What a replay writes: the usual report, its predictions, and how it learned."""

import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from scoring.comparison import compare_records, mentioned_paths
from scoring.evaluation import evaluate
from scoring.measures.blocks import POINTS, Block, efficiency_block
from scoring.measures.intervals import Moments
from scoring.plugins import Report
from scoring.records import dump_record
from scoring.schema import Schema
from workflow.replay.running import Replayed

_MOST_STRETCHES = 20
_SHORTEST_STRETCH = 5


def write_report(
    schemas: Sequence[Schema],
    results: Sequence[Replayed],
    out: Path,
    *,
    passed_over: Sequence[Mapping[str, str]],
    convention: str,
    file_per_field: bool = False,
) -> Report:
    """`passed_over` is what could not be used in the gold, as a batch's notes give it."""
    predictions = [result.machine for result in results if result.machine]
    with (out / "predictions.jsonl").open("wb") as file:
        file.writelines(msgspec.json.encode(dump_record(one)) + b"\n" for one in predictions)
    curve = learning_curve(schemas, results)
    with (out / "learning-curve.csv").open("w", newline="", encoding="utf-8") as sheet:
        columns = ["first", "documents", "value", "values", "touches", "types_right"]
        writer = csv.DictWriter(sheet, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(curve)
    problems = [{"place": note["file"], "reason": note["reason"]} for note in passed_over]
    problems += [{"place": r.gold.file, "reason": r.problem} for r in results if not r.machine]
    # With one type nothing was sorted, so there is no classification to take credit for.
    gold = [r.gold if len(schemas) > 1 else replace(r.gold, type=None) for r in results]
    return evaluate(
        schemas,
        gold,
        {"replay": predictions},
        [result.final for result in results if result.final],
        out=out,
        convention=convention,
        file_per_field=file_per_field,
        extra={
            # The final values are the gold, so comparing the two would say nothing.
            "machine_plus_human": None,
            "paired": None,
            "problems": problems,
            "learning_curve": curve,
            "duplicates": [result.gold.file for result in results if result.is_duplicate] or None,
        },
    )


def learning_curve(schemas: Sequence[Schema], results: Sequence[Replayed]) -> list[Block]:
    """Expected efficiency in each stretch of documents, from its `first` to number `documents`.

    `values` would have been keyed by hand, where `touches` are all that a reviewer had to make.
    """
    by_name = {schema.name: schema for schema in schemas}
    scope = mentioned_paths(result.gold for result in results)
    stretches = max(1, min(_MOST_STRETCHES, len(results) // _SHORTEST_STRETCH))
    curve = []
    for at in range(stretches):
        start, end = (len(results) * step // stretches for step in (at, at + 1))
        stretch = results[start:end]
        tallies = [
            compare_records(r.gold, r.machine, by_name[r.gold.type or ""], scope=scope).tally
            for r in stretch
        ]
        points = Moments.from_counts(POINTS, Counter(tuple(tally.points) for tally in tallies))
        efficiency = efficiency_block(points, "gold") or {}
        sorted_right = sum(bool(r.machine and r.machine.type == r.gold.type) for r in stretch)
        curve.append(
            {
                "first": start + 1,
                "documents": end,
                "value": efficiency.get("value"),
                "interval": efficiency.get("interval"),
                "values": sum(tally.true_values for tally in tallies),
                "touches": sum(tally.edits for tally in tallies),
                "types_right": sorted_right / len(stretch) if len(schemas) > 1 else None,
            }
        )
    return curve
