"""Turns each packed outcome into rows. An erased document's cannot be worked out any other way.

It imports nothing of the product, so the layout of the bytes is repeated here.
"""

import json
import secrets
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import isnan
from typing import Any

from django.db import migrations
from django.utils.crypto import salted_hmac

OUTCOMES = ("correct", "wrong", "spurious", "missed", "empty")
CAUSES = ("misread", "misplaced", "missed")
EVALUATIONS = ("value", "text", "position")
COMPARISONS = [f"{stage}_{way}" for stage in ("machine", "final") for way in EVALUATIONS]
FACTS = {
    **dict.fromkeys(("document", "batch", "layout", "source", "test_file"), "q"),
    **dict.fromkeys(
        ("arrived", "at", "review_seconds", "lowest_confidence", "type_confidence"), "d"
    ),
    **dict.fromkeys(("weighted_spp", "weighted_htp"), "d"),
    **dict.fromkeys(("expected_weighted_spp", "expected_weighted_htp"), "d"),
    **dict.fromkeys(("type", "predicted_type", "truth_definition", "final_definition"), "I"),
    "reviewer": "I",
    "model": "i",
    **dict.fromkeys(("spp", "htp", "logged_edits", "strict_spp", "strict_htp", "without_box"), "I"),
    **{f"{comparison}_{outcome}": "I" for comparison in COMPARISONS for outcome in OUTCOMES},
    **{f"{column}_size": "I" for column in (*COMPARISONS, "touches", "edits", "causes")},
    **dict.fromkeys(("state", "truth"), "B"),
    **dict.fromkeys(("real_work", "simulated", "seen_in_training", "classified"), "?"),
    **dict.fromkeys(("reviewed", "final_checked"), "?"),
}
LAYOUT = struct.Struct("<" + "".join(FACTS.values()))
AS_THEY_ARE = (
    *("real_work", "simulated", "seen_in_training", "classified", "reviewed", "final_checked"),
    *("spp", "htp", "logged_edits", "strict_spp", "strict_htp", "without_box"),
)
WEIGHTED = ("weighted_spp", "weighted_htp", "expected_weighted_spp", "expected_weighted_htp")
# A code is a path's place in its definition times KINDS, plus its kind.
KINDS = 16
CONFIDENCE_STEPS = 10**9
FIELD_COUNTS = (
    *(f"{way}_{outcome}" for way in EVALUATIONS for outcome in OUTCOMES),
    *("spp", "htp", "edits", "timed_edits", "edit_seconds"),
)
VALUE_COLUMNS = ("path", "result", "confidence", "cause", "gap", "unparsed")


def unpack(apps: Any, editor: Any) -> None:
    Packed, Outcome = (
        apps.get_model("metrics", "PackedOutcome"),
        apps.get_model("metrics", "Outcome"),
    )
    Document, Audit = (
        apps.get_model("documents", "Document"),
        apps.get_model("verification", "Audit"),
    )
    definitions = apps.get_model("documents", "Definition").objects.values_list("pk", "json")
    paths = {pk: paths_of(json.loads(text)) for pk, text in definitions}
    senders, last = sender_keys(Packed), 0
    runs: dict[int, list[Any]] = defaultdict(list)
    while chunk := list(Packed.objects.filter(pk__gt=last).order_by("pk")[:500]):
        ids, last = [old.pk for old in chunk], chunk[-1].pk
        audits = Audit.objects.filter(is_open=False, auditor__isnull=False).in_bulk(ids)
        arrivals = dict(Document.objects.filter(pk__in=ids).values_list("pk", "created_at"))
        outcomes, fields, values = [], [], []
        for old in chunk:
            facts = facts_of(old.facts)
            row = Outcome(**columns_of(old, facts, audits.get(old.pk)), arrived=arrivals[old.pk])
            row.sender = senders[facts["layout"]] if facts["layout"] else None
            if facts["test_file"] and old.truth == "gold":
                runs[facts["test_file"]].append(row)
                row.first_run = runs[facts["test_file"]][0].pk
            outcomes.append(row)
            true, approved = (paths.get(facts[f"{side}_definition"]) for side in ("truth", "final"))
            fields += [(old.pk, *each) for each in field_rows(old, true, approved)]
            values += [(old.pk, *each) for each in value_rows(old, true)]
        Outcome.objects.bulk_create(outcomes)
        insert(editor, "metrics_fieldoutcome", ("stage", "level", "path", *FIELD_COUNTS), fields)
        insert(editor, "metrics_valueoutcome", VALUE_COLUMNS, values)
    rank_runs(Outcome, runs.values())
    # The bytes do not say whether a rejected document had been delivered, or a run was a trial.
    Changed, kept = (
        apps.get_model("documents", "ChangedDocument"),
        Document.objects.filter(erased_at=None),
    )
    for documents in (
        kept.filter(state="rejected", final__isnull=False),
        kept.filter(batch__pinned_version__isnull=False),
    ):
        ids = documents.values_list("pk", flat=True)
        Changed.objects.bulk_create(Changed(document_id=pk) for pk in ids)


def refuse_unless_empty(apps: Any, editor: Any) -> None:
    if apps.get_model("metrics", "Outcome").objects.exists():
        raise RuntimeError(
            "Outcomes cannot be packed again. Restore a backup from before the upgrade."
        )


def paths_of(schema: dict[str, Any]) -> list[tuple[str, bool]]:
    """Each path, and whether it is a table."""
    paths = []
    for field in schema.get("fields", ()):
        paths.append((field["name"], field["type"] == "table"))
        paths += [(f"{field['name']}.{each['name']}", False) for each in field.get("columns", ())]
    return paths


def facts_of(packed: bytes) -> dict[str, Any]:
    values = (
        None if isinstance(v, float) and isnan(v) else v for v in LAYOUT.unpack(bytes(packed))
    )
    return dict(zip(FACTS, values))


def items(packed: bytes, kind: str = "I") -> list[Any]:
    return [item for (item,) in struct.iter_unpack(f"<{kind}", bytes(packed))]


def decoded(packed: bytes, paths: Any) -> list[tuple[Any, ...]]:
    return [(*paths[code // KINDS], code % KINDS) for code in items(packed)]


def sender_keys(Packed: Any) -> dict[int, int]:
    """The old hash had no key. A sender that only erased documents had gets a random number."""
    keys: dict[int, int] = defaultdict(lambda: secrets.randbits(53) or 1)
    named = Packed.objects.exclude(document__layout="").values_list("facts", "document__layout")
    for facts, layout in named.iterator():
        digest = salted_hmac("metrics.sender", layout, algorithm="sha256").digest()
        keys[facts_of(facts)["layout"]] = int.from_bytes(digest[:8]) >> 11 or 1
    return keys


def columns_of(old: Any, facts: dict[str, Any], audit: Any) -> dict[str, Any]:
    copied = ["document_id", "batch_id", "document_type_id", "filed_as_id", "reviewer_id"]
    copied += ("model_version", "source", "at", "truth", "lowest_confidence", "errors")
    columns = {name: getattr(old, name) for name in copied}
    columns |= {name: facts[name] for name in (*AS_THEY_ARE, "review_seconds", "type_confidence")}
    columns |= {name: facts[name] or 0 for name in WEIGHTED}
    columns |= {
        "state": "erased" if old.state == "rejected" and not old.reviewer_id else old.state,
        "automatic": old.state == "auto_approved",
        "predicted_type_id": facts["predicted_type"] or None,
        "delivered_errors": old.delivered_errors or 0,
    }
    if audit:
        settled = "settled" if audit.disputed else "agreed"
        columns |= {
            "audit": settled if audit.settled_at else "unsettled",
            "audit_rate": audit.rate,
            "audit_seconds": audit.seconds,
            "auditor_id": audit.auditor_id,
            "auditor_errors": audit.own_errors or 0,
        }
    return columns


def field_rows(old: Any, true: Any, approved: Any) -> list[tuple[Any, ...]]:
    rows: dict[Any, dict[str, float]] = defaultdict(lambda: dict.fromkeys(FIELD_COUNTS, 0))
    for comparison in COMPARISONS:
        stage, way = comparison.split("_")
        for path, is_table, kind in decoded(getattr(old, comparison), true):
            level = "tables" if kind >= len(OUTCOMES) else "rows" if is_table else "fields"
            rows[stage, level, path][f"{way}_{OUTCOMES[kind % len(OUTCOMES)]}"] += 1
    for path, _, kind in decoded(old.touches, approved):
        rows["machine", "fields", path]["htp" if kind else "spp"] += 1
    for (path, _, _), seconds in zip(decoded(old.edits, approved), items(old.edit_seconds, "d")):
        row = rows["machine", "fields", path]
        row["edits"] += 1
        if not isnan(seconds):
            row["timed_edits"] += 1
            row["edit_seconds"] += seconds
    return [(*key, *counts.values()) for key, counts in sorted(rows.items())]


def value_rows(old: Any, true: Any) -> Iterator[tuple[Any, ...]]:
    # The causes and the gaps follow the order of the values that were errors.
    errors = zip(decoded(old.causes, true), items(old.amount_gaps, "d"))
    for (path, is_table, kind), steps in zip(
        decoded(old.machine_value, true), items(old.confidences)
    ):
        if is_table:
            continue
        confidence = steps / CONFIDENCE_STEPS if steps <= CONFIDENCE_STEPS else None
        cause, gap = "", float("nan")
        if OUTCOMES[kind] not in ("correct", "empty"):
            (_, _, place), gap = next(errors)
            cause = CAUSES[place]
        yield path, OUTCOMES[kind], confidence, cause, gap if gap >= 0 else None, gap < 0


def insert(editor: Any, table: str, columns: tuple[str, ...], rows: list[Any]) -> None:
    marks = ", ".join(["%s"] * (len(columns) + 1))
    with editor.connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} (outcome_id, {', '.join(columns)}) VALUES ({marks})", rows
        )


def rank_runs(Outcome: Any, files: Iterable[list[Any]]) -> None:
    standings = defaultdict(list)
    for runs in files:
        latest: dict[Any, int] = {}
        for row in sorted(runs, key=lambda row: -row.batch_id):
            keys = ((), (row.source,), (row.source, row.model_version))
            leads = [
                at
                for at, key in enumerate(keys)
                if latest.setdefault(key, row.batch_id) == row.batch_id
            ]
            review = (row.reviewed or row.final_checked) and latest.setdefault(
                "review", row.batch_id
            ) == row.batch_id
            standings[min(leads, default=3), review].append(row.pk)
    for (run, review), ids in standings.items():
        for start in range(0, len(ids), 500):
            Outcome.objects.filter(pk__in=ids[start : start + 500]).update(
                run=run, latest_review=review
            )


class Migration(migrations.Migration):
    dependencies = [
        ("metrics", "0003_outcome_tables"),
        ("verification", "0002_recusal_names_the_document"),
    ]

    operations = [migrations.RunPython(unpack, refuse_unless_empty)]
