"""A year of made-up work, inserted in bulk, for timing the reports.

The outcomes come from the product's own `measure`, on value sets that are stored with them.
"""

import json
import random
from collections import Counter
from copy import copy as clone
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from math import ceil

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from accounts.models import User
from documents.models import Batch, Document, DocumentType, Stage, State, ValueSet
from metrics.models import FieldOutcome, Outcome, OutcomeSum, ValueOutcome
from metrics.outcomes import bring_up_to_date
from metrics.outcomes.measuring import measure
from metrics.outcomes.rows import insert
from metrics.outcomes.sums import Category, read_totals, write_totals
from scoring.measures.totals import OutcomeTotals
from scoring.measures.touches import count_touches
from scoring.records import Record, Row, Value, dump_fields
from scoring.schema import Field, Schema
from verification.models import Audit, TouchPoint

DISTINCT = 5000
BATCHES = 10
# Beyond this, a copy is only its row of Outcome and its sums, which is all that most pages read.
MOST_WITH_VALUES = 100_000
AUDIT_RATE = 0.05
REVIEWERS = tuple(f"reviewer-{number}" for number in range(1, 9))
_NAMES = ("Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel", "Ivy", "Juniper")
_TRADES = ("Freight", "Paper", "Tools", "Foods", "Energy", "Textiles", "Print", "Labs", "Timber")
SENDERS = [f"{a} {b} {c}" for a in _NAMES for b in _TRADES for c in ("Ltd", "GmbH", "& Sons")]
_HARD = {"supplier": 2.5, "merchant": 3, "order_number": 2, "description": 1.6, "due_date": 1.4}


@dataclass
class Made:
    """One document and everything that hangs on it, not yet saved."""

    document: Document
    value_sets: list[ValueSet]
    log: list[TouchPoint]
    audit: Audit | None = None


@transaction.atomic
def fill(total: int, days: int) -> None:
    """Some whole days are made, measured and summed. The rest are copies on earlier days."""
    span = min(days, max(1, round(days * DISTINCT / total)))
    copies = max(1, days // span)
    distinct = ceil(total / copies)
    made = [_document(number, distinct, span) for number in range(distinct)]
    Batch.objects.bulk_create({m.document.batch_id: m.document.batch for m in made}.values())
    Document.objects.bulk_create(each.document for each in made)
    ValueSet.objects.bulk_create(values for each in made for values in each.value_sets)
    TouchPoint.objects.bulk_create(edit for each in made for edit in each.log)
    Audit.objects.bulk_create(each.audit for each in made if each.audit)
    outcomes = [measure(m.document, m.value_sets, m.log, m.audit) for m in made]
    for row in (each.outcome for each in outcomes if each.outcome.truth == "gold"):
        row.first_run, row.latest_review = row.pk, row.final_checked
    insert(outcomes)
    bring_up_to_date()
    for copy in range(1, copies):
        version = f"CASE WHEN source = 'built-in' THEN {_version(copy, copies)} END"
        _copy(copy * distinct, distinct, copy * span, version, total <= MOST_WITH_VALUES)
    _copy_sums(copies, distinct, span)
    with connection.cursor() as cursor:
        for sql in connection.ops.sequence_reset_sql(no_style(), [Batch, Document, ValueSet]):
            cursor.execute(sql)


def _version(copy: int, copies: int) -> int:
    return 6 - 6 * copy // copies


def _copy(shift: int, distinct: int, days: int, version: str, whole: bool) -> None:
    def earlier(*columns: str) -> dict[str, str]:
        if connection.vendor == "sqlite":
            return {column: f"datetime({column}, '-{days} days')" for column in columns}
        return {column: f"{column} - interval '{days} days'" for column in columns}

    moved = {"document_id": f"document_id + {shift}", "batch_id": f"batch_id + {shift}"}
    first = f"document_id <= {distinct}"
    finished = f"{first} AND summed AND state != 'review'"
    own = {"first_run": f"first_run + {shift}", "model_version": version}
    _insert(Outcome, finished, **moved, **own, **earlier("at", "arrived"))
    if not whole:
        return
    own = {f"{stage}_id": f"{stage}_id + {4 * shift}" for stage in Stage.values}
    own |= {"id": f"id + {shift}", "name": f"'{shift}-' || name"}
    _insert(Batch, f"id <= {distinct}", id=f"id + {shift}")
    _insert(Document, f"id <= {distinct}", **moved, **own, **earlier("created_at", "finished_at"))
    _insert(ValueSet, first, id=f"id + {4 * shift}", **moved)
    _insert(TouchPoint, first, **moved)
    _insert(Audit, first, **moved)
    copied = f"outcome_id IN (SELECT document_id FROM metrics_outcome WHERE {finished})"
    for model in (FieldOutcome, ValueOutcome):
        _insert(model, copied, outcome_id=f"outcome_id + {shift}")


def _copy_sums(copies: int, distinct: int, span: int) -> None:
    """What summing the copies would store, in a hundredth of the time."""
    originals = list(OutcomeSum.objects.filter(monthly=False).exclude(state=State.REVIEW))
    months: dict[tuple, tuple[OutcomeSum, Counter, OutcomeTotals]] = {}
    for copy in range(copies):
        rows = [clone(row) for row in originals]
        for at, row in enumerate(rows):
            row.pk, row.first_day = None, row.first_day - timedelta(copy * span)
            row.batch_id = row.batch_id and row.batch_id + copy * distinct
            if copy and row.source == "built-in":
                row.model_version = _version(copy, copies)
            days = OutcomeTotals(binned=True)
            for name, counts in json.loads(row.days).items():
                days.sections["days"][name] = {day - copy * span: n for day, n in counts}
            write_totals(row, days)
            if row.grouping != OutcomeSum.Grouping.BATCH:
                key = (row.grouping, row.first_day.replace(day=1), Category.of(row))
                _, times, own = months.setdefault(
                    key, (clone(row), Counter(), OutcomeTotals(binned=True))
                )
                times[at] += 1
                own.add(days)
        OutcomeSum.objects.bulk_create(rows if copy else [])
    read = [read_totals(row) for row in originals]
    OutcomeSum.objects.filter(monthly=True).exclude(state=State.REVIEW).delete()
    for (_, month, _), (row, times, totals) in months.items():
        for at, count in times.items():
            totals.add(_multiplied(read[at], count))
        row.pk, row.monthly, row.first_day = None, True, month
        row.documents = sum(originals[at].documents * count for at, count in times.items())
        write_totals(row, totals)
        row.save()


def _multiplied(totals: OutcomeTotals, times: int) -> OutcomeTotals:
    product = OutcomeTotals(binned=True)
    for section in totals.sections.keys() - {"days"}:
        for name, sums in totals.sections[section].items():
            product.sections[section][name] = {k: [n * times for n in v] for k, v in sums.items()}
    return product


def _insert(model: type[Model], where: str, **changed: str) -> None:
    """A row that is given no new id gets the next."""
    table, columns = model._meta.db_table, [each.column for each in model._meta.concrete_fields]
    columns = [column for column in columns if column != "id" or "id" in changed]
    quoted = [f'"{column}"' for column in columns]
    values = ", ".join(map(changed.get, columns, quoted))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(quoted)}) SELECT {values} FROM {table} WHERE {where}"
        )


@cache
def _person(name: str, role: str = "reviewer") -> User:
    return User.objects.get_or_create(username=name, defaults={"role": role})[0]


@cache
def _type(name: str) -> DocumentType:
    return DocumentType.objects.get(name=name)


def _document(number: int, total: int, days: int) -> Made:
    """The first half come in equal batches, and the rest one batch each. A tenth have gold."""
    chance, progress = random.Random(number), number / total
    batch_id = 1 + (int(2 * progress * BATCHES) if progress < 0.5 else max(number - 1, BATCHES))
    batch = Batch(pk=batch_id, created_by=_person("manager", "manager"), is_test=batch_id % 10 == 4)
    kind = _type("invoice" if chance.random() < 0.8 else "receipt")
    sender = SENDERS[min(int(chance.expovariate(0.03)), len(SENDERS) - 1)]
    difficulty = (0.018 + 0.2 * 2 ** (-9 * progress)) * chance.lognormvariate(-0.4, 0.9)
    truth = _truth(kind.schema, sender, chance)
    machine = _extracted(truth, kind.schema, difficulty, chance)
    # Whole days, so that no day holds two copies.
    end = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    arrived = end - timedelta(days=days * (1 - progress))
    document = Document(
        pk=number + 1,
        batch=batch,
        name=f"{kind.name}-{number + 1:06}.pdf",
        document_type=kind,
        layout=sender,
        state=State.REVIEW,
        created_at=arrived,
    )
    made = Made(document, [], [])
    source = "predictions" if batch_id % 20 == 4 else "built-in"
    version = 6 if source == "built-in" else None
    _store(made, Stage.MACHINE, machine, source, model_version=version, type_confidence=0.99)
    if batch.is_test:
        _store(made, Stage.TRUTH, truth, "gold")
    finished = arrived + timedelta(hours=chance.expovariate(1 / min(20, days)))
    if finished < end:
        document.finished_at = finished
        sure = progress > 0.4 and difficulty < 0.008
        _finish(made, truth, machine, chance, automatically=sure)
    return made


def _finish(
    made: Made, truth: Record, machine: Record, chance: random.Random, *, automatically: bool
) -> None:
    document, schema = made.document, made.value_sets[0].schema
    if automatically:
        document.state, final = State.AUTO_APPROVED, machine
    else:
        document.state, document.reviewer = State.APPROVED, _person(chance.choice(REVIEWERS))
        final = machine if chance.random() < 0.04 else truth
        changes = count_touches(machine, final, schema).changes
        made.log = [
            TouchPoint(
                document=document,
                reviewer=document.reviewer,
                field=change.path,
                kind=change.kind,
                old=change.old,
                new=change.new,
                seconds=chance.uniform(2, 6) + len(change.new or "") * 0.25,
                at=document.finished_at,
            )
            for change in changes
            for _ in range(1 + (chance.random() < 0.1))
        ]
        document.review_seconds = chance.uniform(6, 20) + sum(edit.seconds for edit in made.log)
    _store(made, Stage.FINAL, final, "auto" if automatically else "review")
    if not document.batch.is_test and chance.random() < AUDIT_RATE:
        _store(made, Stage.TRUTH, truth, "audit")
        slips = int(chance.random() < 0.04)
        made.audit = Audit(
            document=document,
            definition=made.value_sets[0].definition,
            rate=AUDIT_RATE,
            auditor=_person(chance.choice(REVIEWERS[:3])),
            seconds=chance.uniform(90, 230),
            is_open=False,
            disputed=bool(slips or count_touches(final, truth, schema).changes),
            own_errors=slips,
            keyed_at=document.finished_at,
            settled_at=document.finished_at,
        )


def _store(made: Made, stage: Stage, record: Record, source: str, **columns: object) -> None:
    document = made.document
    values = ValueSet(
        pk=document.pk * 4 + len(made.value_sets),
        document=document,
        stage=stage,
        definition=document.document_type.definition,
        fields=dump_fields(record),
        source=source,
        **columns,
    )
    made.value_sets.append(values)
    setattr(document, stage, values)


def _truth(schema: Schema, sender: str, chance: random.Random) -> Record:
    def value(field: Field, line: int) -> Value:
        made = {
            "text": sender if line < len(schema.fields) else f"{chance.choice(_TRADES)} supplies",
            "code": f"{chance.randrange(10**7):07}",
            "date": str(date(2026, 1, 1) + timedelta(chance.randrange(365))),
            "amount": f"{chance.randrange(100, 90_000) / 100:.2f}",
            "number": str(chance.randrange(1, 12)),
            "choice": next(iter(field.choices), ""),
        }[field.type]
        return Value(made, page=1, box=(0.1, line / 40, 0.4, (line + 0.8) / 40))

    rows = [
        Row({column.name: value(column, 20 + at) for column in schema.tables[0].columns}, f"r{at}")
        for at in range(chance.randint(1, 5))
    ]
    fields = {field.name: value(field, at) for at, field in enumerate(schema.scalars)}
    return Record(type=schema.name, fields=dict(fields), tables={schema.tables[0].name: rows})


def _extracted(truth: Record, schema: Schema, difficulty: float, chance: random.Random) -> Record:
    def read(name: str, true: Value) -> Value | None:
        risk = min(0.95, difficulty * _HARD.get(name, 0.7) * chance.lognormvariate(-1.1, 1.5))
        text, box = true.value, true.box
        if chance.random() < risk:
            slip = chance.random()
            if slip < 0.25:
                return None
            text = text[:-1] + ("7" if text[-1] != "7" else "1")
            box = (0.1, box[1], 0.39, box[3]) if slip < 0.7 else (0.6, 0.9, 0.9, 0.92)
        return Value(text, confidence=round(1 - risk, 5), page=1, box=box)

    table = schema.tables[0].name
    rows = [
        Row({name: got for name, true in row.cells.items() if (got := read(name, true))}, row.id)
        for row in truth.tables[table]
    ]
    fields = {name: read(name, true) for name, true in truth.fields.items()}
    return Record(type=schema.name, fields=fields, tables={table: rows})
