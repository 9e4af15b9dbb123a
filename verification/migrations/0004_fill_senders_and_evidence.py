"""Work out from the stored values what the earlier tables of unkeyed hashes and outcomes held."""

from collections.abc import Generator, Iterator
from functools import cache
from typing import Any

import msgspec
from django.db import migrations

from lists.duplicates import keys_in
from lists.senders import accounts_in, can_hold_accounts, sender_of
from scoring.measures.auto_approval import confidences_by_path, counts_by_path
from scoring.records import Record, load_fields
from scoring.schema import Schema

CHUNK = 500


def fill(apps: Any, schema_editor: Any) -> None:
    Sender, DocumentKeys, ConfirmedAccount = (
        apps.get_model("lists", name) for name in ("Sender", "DocumentKeys", "ConfirmedAccount")
    )
    Evidence = apps.get_model("verification", "Evidence")

    @cache
    def schema_of(definition: int) -> Schema:
        stored = apps.get_model("documents", "Definition").objects.get(pk=definition)
        return msgspec.json.decode(stored.json, type=Schema)

    def read(values: Any) -> tuple[Schema, Record]:
        schema = schema_of(values.definition_id)
        return schema, load_fields(values.fields, schema)

    def stored_sender(values: Any) -> Generator[Any, None, Any]:
        sender = sender_of(*read(values))
        yield Sender(key=sender.key, name=sender.name, tax_id=sender.tax_id)
        return sender

    def senders_rows(document: Any) -> Iterator[Any]:
        if document.state == "taught":
            values = document.truth
        elif is_real_work(document) and document.state not in ("split", "duplicate", "failed"):
            values = document.final or document.machine
        else:
            return
        if values is None:
            return
        sender = yield from stored_sender(values)
        schema, record = read(values)
        yield DocumentKeys(document=document, sender_id=sender.key, **keys_in(schema, record))
        by_a_person = values.stage != "machine" and values.source != "auto"
        if by_a_person and document.state != "rejected" and can_hold_accounts(sender, schema):
            for account in accounts_in(schema, record).values():
                yield ConfirmedAccount(
                    sender_id=sender.key, account=account, document=document, at=values.created_at
                )

    def evidence_rows(document: Any) -> Iterator[Any]:
        machine, truth, approval = document.machine, document.truth, document.final
        checked_by = truth or approval
        if not machine or not checked_by or checked_by.source == "auto":
            return
        if document.batch.mode == "teach" or document.state in ("failed", "split", "duplicate"):
            return
        if approval and approval.source == "repair":
            approvals = document.value_sets.filter(stage="final").exclude(source="repair")
            approval = approvals.latest("revision")
        was_auto_approved = bool(approval) and approval.source == "auto"
        (schema, true_record), scope = read(checked_by), checked_by.scope

        def counts(values: Any) -> dict[str, tuple[int, int]]:
            paths = None if scope is None else frozenset(scope)
            return counts_by_path(schema, read(values)[1], true_record, paths)

        sender = yield from stored_sender(machine)
        was_reviewed = truth and approval and not was_auto_approved
        yield Evidence(
            document=document,
            definition_id=machine.definition_id,
            source=machine.source,
            model_version=machine.model_version,
            sender_id=sender.key if sender.is_named and is_real_work(document) else None,
            basis=truth.source if truth else "review",
            was_auto_approved=was_auto_approved,
            tests_the_extractor=not document.seen_in_training,
            confidences=confidences_by_path(read(machine)[1]),
            counts=counts(machine),
            reviewer_counts=counts(approval) if was_reviewed else None,
            scope=scope,
            checked_at=checked_by.created_at,
        )

    documents = apps.get_model("documents", "Document").objects.filter(erased_at=None)
    documents = documents.select_related("batch", "machine", "final", "truth").order_by("pk")
    last = 0
    while chunk := list(documents.filter(pk__gt=last)[:CHUNK]):
        rows = [row for each in chunk for row in (*senders_rows(each), *evidence_rows(each))]
        for model in (Sender, DocumentKeys, ConfirmedAccount, Evidence):
            own = [row for row in rows if isinstance(row, model)]
            model.objects.bulk_create(own, ignore_conflicts=True)
        last = chunk[-1].pk


def is_real_work(document: Any) -> bool:
    return document.batch.mode == "review" and not document.batch.is_test


class Migration(migrations.Migration):
    dependencies = [("verification", "0003_senders_moves_and_evidence")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
