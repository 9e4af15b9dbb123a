"""What a replay writes: the usual report, its predictions, and how it learned."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from lists.senders import sender_of
from scoring.comparison import Scope, compare_records, mentioned_paths
from scoring.evaluation import evaluate
from scoring.measures.auto_approval import CheckedDocument, Target, checked, replay_auto_approval
from scoring.measures.blocks import Block, share_block, tally_of
from scoring.measures.document import MACHINE, DocumentOutcome, is_e_invoice, tallies
from scoring.measures.outcomes import ratio
from scoring.measures.summary import Figures
from scoring.measures.totals import Entry, OutcomeTotals
from scoring.plugins import Report
from scoring.records import Record, dump_record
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
    target: float,
    file_per_field: bool = False,
    more: Report | None = None,
) -> Report:
    """`passed_over` is what could not be used in the gold, as a batch's notes give it."""
    predictions = [result.machine for result in results if result.machine]
    with (out / "predictions.jsonl").open("wb") as file:
        file.writelines(msgspec.json.encode(dump_record(one)) + b"\n" for one in predictions)
    by_name = {schema.name: schema for schema in schemas}
    scope = mentioned_paths(result.gold for result in results)
    automation = _auto_approval(by_name, results, scope, target)
    # Reading an e-invoice's data says nothing of the extractor, unless that is all there is.
    e_invoices = [each for each in results if each.machine and is_e_invoice(each.machine)]
    if len(e_invoices) == len(results):
        e_invoices = []
    if e_invoices:
        results = [each for each in results if not (each.machine and is_e_invoice(each.machine))]
    curve = _learning_curve(by_name, results, scope)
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
        {"replay": [result.machine for result in results if result.machine]},
        [result.final for result in results if result.final],
        out=out,
        convention=convention,
        file_per_field=file_per_field,
        extra={
            # The final values are the gold, so comparing the two would say nothing.
            "machine_plus_human": None,
            "paired": None,
            "problems": problems,
            **(more or {}),
            "learning_curve": curve,
            "auto_approval": automation,
            "e_invoices": {
                "documents": len(e_invoices),
                "expected_efficiency": _figures(by_name, e_invoices, scope).expected_efficiency(),
            }
            if e_invoices
            else None,
            "duplicates": [result.gold.file for result in results if result.is_duplicate] or None,
        },
    )


def _figures(schemas: Mapping[str, Schema], results: Sequence[Replayed], scope: Scope) -> Figures:
    entries: list[Entry] = []
    for each in results:
        outcome, schema = DocumentOutcome(each.gold.type), schemas[each.gold.type or ""]
        outcome.count(compare_records(each.gold, each.machine, schema, scope=scope))
        entries += outcome.entries()
    return Figures(OutcomeTotals.of(entries), "gold")


def _auto_approval(
    schemas: Mapping[str, Schema], results: Sequence[Replayed], scope: Scope, target: float
) -> Block | None:
    """What would have gone straight through, had each type been set to this target from the start.

    The machine learned from every document here, where in service it learns from the reviewed.
    """
    results = [each for each in results if not each.is_duplicate]
    half, runs, firsts, early = len(results) // 2, [], [], 0
    for schema in (schema for schema in schemas.values() if schema.fields):
        documents = {
            number: _checked(schema, each.machine, each, scope)
            for number, each in enumerate(results, 1)
            if each.machine and each.machine.type == schema.name and not each.has_concerns
        }
        runs.append(run := replay_auto_approval(list(documents.values()), Target(target)))
        first_half = [document for number, document in documents.items() if number <= half]
        early += replay_auto_approval(first_half, Target(target)).passed
        if run.first_passed:
            firsts.append(list(documents)[run.first_passed - 1])
    if not runs or not (block := share_block(sum(run.passed for run in runs), len(results))):
        return None
    return {
        **block,
        "target": target,
        "first": min(firsts, default=None),
        "later": (block["count"] - early) / (len(results) - half),
        "right": ratio(sum(run.passed * (run.right or 0) for run in runs), block["count"]),
    }


def _checked(schema: Schema, machine: Record, result: Replayed, scope: Scope) -> CheckedDocument:
    sender = sender_of(schema, machine)
    key, version = sender.key if sender.is_named else None, result.model_version
    return checked(schema, machine, result.gold, sender=key, version=version, scope=scope)


def _learning_curve(
    schemas: Mapping[str, Schema], results: Sequence[Replayed], scope: Scope
) -> list[Block]:
    """Expected efficiency in each stretch of documents, from its `first` to number `documents`.

    `values` would have been keyed by hand, where `touches` are all that a reviewer had to make.
    """
    stretches = max(1, min(_MOST_STRETCHES, len(results) // _SHORTEST_STRETCH))
    curve = []
    for at in range(stretches):
        start, end = (len(results) * step // stretches for step in (at, at + 1))
        stretch = results[start:end]
        figures = _figures(schemas, stretch, scope)
        tally = tally_of(figures.totals.moments(tallies(MACHINE, "value")))
        efficiency: Mapping[str, object] = figures.expected_efficiency() or {}
        sorted_right = sum(bool(r.machine and r.machine.type == r.gold.type) for r in stretch)
        curve.append(
            {
                "first": start + 1,
                "documents": end,
                "value": efficiency.get("value"),
                "interval": efficiency.get("interval"),
                "values": tally.true_values,
                "touches": tally.edits,
                "types_right": sorted_right / len(stretch) if len(schemas) > 1 else None,
            }
        )
    return curve
