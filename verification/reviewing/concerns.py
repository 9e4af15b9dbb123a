"""Why a document's values need a person, and what approving them takes.

The review screen, the API, settling, corrections and auto-approval all ask here.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any

import msgspec

from documents.errors import Refused
from documents.models import Document
from lists.duplicates import earlier_copies
from lists.keys import accounts_of
from lists.lookups import DocumentLookups
from lists.matching import listed_entries
from lists.senders import sender_of, unconfirmed_accounts
from scoring.parties import account_key
from scoring.records import Record, Value
from scoring.rules import RuleCell, condition_holds, failed_rules
from scoring.schema import Field, FieldRole, FieldType, Schema, SchemaError
from scoring.sums import check_sums
from scoring.values import record_reader, record_value
from verification.models import ReviewAction, TypePolicy
from verification.policies import policy_of

_EXPECTED = {
    FieldType.DATE: "a date",
    FieldType.AMOUNT: "an amount",
    FieldType.NUMBER: "a number",
    FieldType.CHOICE: "one of the choices",
    FieldType.FLAG: "yes or no",
}


class ConcernKind(StrEnum):
    """A notice from reading or extraction is a concern too, of its own kind."""

    INVALID = "invalid"
    REQUIRED = "required"
    RULE = "rule"
    SUMS = "sums"
    NO_TOTAL = "no_total"
    UNSURE_TYPE = "unsure_type"
    DUPLICATE = "duplicate"
    REJECTED_BEFORE = "rejected_before"
    NEW_ACCOUNT = "new_account"
    CHANGED_IBAN = "changed_iban"
    UNLISTED = "unlisted"
    UNLISTED_ACCOUNT = "unlisted_account"
    SECOND_APPROVAL = "second_approval"
    SENT_BACK = "sent_back"
    REFUSED = "refused"
    BOOKED = "booked"


_LABELS: dict[str, str] = {
    ConcernKind.INVALID: "Not valid",
    ConcernKind.REQUIRED: "Required",
    ConcernKind.RULE: "Rule fails",
    ConcernKind.SUMS: "Sums differ",
    ConcernKind.DUPLICATE: "Likely duplicate",
    ConcernKind.CHANGED_IBAN: "Changed account",
}
_ACCOUNT = FieldRole.BANK_ACCOUNT
_NEED_A_REASON = (ConcernKind.REQUIRED, ConcernKind.RULE, ConcernKind.CHANGED_IBAN)


class Concern(msgspec.Struct):
    """Each stops auto-approval. One that `blocks` stops a person too.

    `document` is the earlier document that it points at.
    """

    kind: str
    message: str
    fields: tuple[str, ...] = ()
    cells: tuple[RuleCell, ...] = ()
    document: int | None = None
    label: str = ""
    needs_reason: bool = False
    blocks: bool = False

    def __post_init__(self) -> None:
        self.label = _LABELS.get(self.kind) or self.kind.replace("_", " ").capitalize()
        self.needs_reason = self.kind in _NEED_A_REASON
        self.blocks = self.kind == ConcernKind.INVALID


def concerns_about(
    document: Document, schema: Schema, record: Record, policy: TypePolicy | None = None
) -> list[Concern]:
    """All that must not pass unseen, whatever the values' confidence.

    Give the `policy` of the values' type where that is not the document's, or is at hand.
    """
    concerns = [*faults_in(document, schema, record), *_without_total(schema, record)]
    if document.type_unsure or not document.document_type_id:
        message = "The machine is unsure of this document's type."
        concerns.append(Concern(ConcernKind.UNSURE_TYPE, message))
    if document.machine:
        concerns += (
            Concern(notice["kind"], notice["message"], tuple(notice.get("fields", ())))
            for notice in document.machine.notices
        )
    if document.batch.is_real_work and document.document_type_id:
        accounts, lookups = (
            list(_accounts(schema, _with_sender(document, schema, record))),
            DocumentLookups(schema, record, document.pk),
        )
        concerns += _against_lists(schema, record, accounts)
        concerns += [*_copies(document, schema, record), *accounts]
        policy = policy or policy_of(document.document_type_id)
        because = _why_second_approval(policy, lookups, has_new_account=bool(accounts))
        if because := because or _why_approval_again(document):
            concerns.append(Concern(ConcernKind.SECOND_APPROVAL, because))
    return concerns


def faults_in(document: Document, schema: Schema, record: Record) -> list[Concern]:
    """The concerns that rest on these values and the pages alone, and so suit a blind audit."""
    lookups = DocumentLookups(schema, record, document.pk)
    broken = [
        Concern(ConcernKind.RULE, failure.message, failure.fields, failure.cells)
        for failure in failed_rules(schema, record, lookups)
    ]
    sums = [
        Concern(ConcernKind.SUMS, notice.message, notice.fields)
        for notice in check_sums(schema, record, _printed_words(document))
        if not any(rule.cells and set(rule.fields) & set(notice.fields) for rule in broken)
        and not any(set(rule.fields) >= set(notice.fields) for rule in broken)
    ]
    return [*_unusable(schema, record), *broken, *sums]


def refuse_unanswered(concerns: Sequence[Concern], reason: str) -> None:
    """Raise unless a person may approve in spite of these concerns, with this reason."""
    stopping = [concern for concern in concerns if concern.blocks]
    advice = "Correct or empty it."
    if not stopping and not reason.strip():
        stopping = [concern for concern in concerns if concern.needs_reason]
        advice = "Correct that, or give a `reason` for approving anyway."
    if stopping:
        told = " ".join(concern.message for concern in stopping[:5])
        raise Refused(f"{told} {advice}", concerns=msgspec.to_builtins(stopping))


def _without_total(schema: Schema, record: Record) -> Iterator[Concern]:
    """A type with a supplier, a date and a total is a bill, which is of little use without one."""
    roles = (FieldRole.SUPPLIER, FieldRole.ISSUE_DATE, FieldRole.TOTAL)
    supplier, date, total = map(schema.field_with, roles)
    if supplier and date and total and not (total.required or record.fields.get(total.name)):
        yield Concern(ConcernKind.NO_TOTAL, f"{total.title} is empty.", (total.name,))


def _printed_words(document: Document) -> Iterator[str]:
    """Of the first and the last pages, where charges and discounts stand."""
    ends = (1, document.page_count - 1, document.page_count)
    for stored in document.stored_pages.filter(number__in=ends):
        yield from (word.text for word in stored.page.words)


def _with_sender(document: Document, schema: Schema, record: Record) -> Record:
    """Otherwise emptying the supplier would be a way round the reason for a changed account."""
    if not document.machine or sender_of(schema, record).is_named:
        return record
    read = document.machine.record.fields
    fields = map(schema.field_with, (FieldRole.SUPPLIER, FieldRole.SUPPLIER_TAX_ID))
    sender = {field.name: read.get(field.name) for field in fields if field}
    return msgspec.structs.replace(record, fields=record.fields | sender)


def _accounts(schema: Schema, record: Record) -> Iterator[Concern]:
    for field, is_changed, other in unconfirmed_accounts(schema, record):
        if is_changed:
            message = (
                "This sender's approved documents have a different bank account. "
                "Confirm the change with them, by a contact that is not on this document."
            )
            yield Concern(ConcernKind.CHANGED_IBAN, message, (field.name,), document=other)
        else:
            message = "Nobody has confirmed this bank account for this sender. Approving does."
            yield Concern(ConcernKind.NEW_ACCOUNT, message, (field.name,))


def _against_lists(schema: Schema, record: Record, accounts: list[Concern]) -> Iterator[Concern]:
    """Approving an account that neither the list nor a person has vouched for takes a reason."""
    for path, entries in listed_entries(schema, record).items():
        field, (table, _, column) = schema.paths[path], path.partition(".")
        rows: list[Any] = (
            [row.cells for row in record.tables.get(table, [])] if column else [record.fields]
        )
        for at, values in enumerate(rows):
            value = values.get(field.name)
            if value and (value.value not in entries or entries[value.value].is_retired):
                message = f"{field.title} {value.value} is not in the list {field.list_name}."
                place: Any = (
                    {"cells": (RuleCell(table, at, column),)} if column else {"fields": (path,)}
                )
                yield Concern(ConcernKind.UNLISTED, message, **place)
        for name in () if column else field.match_on:
            value, is_account = record.fields.get(name), schema.paths[name].role is _ACCOUNT
            for entry in entries.values() if value and is_account else ():
                listed = entry.party(_ACCOUNT)
                if value and listed and account_key(value.value) not in accounts_of(listed):
                    message = (
                        f"The list {field.list_name} has another account for {entry.key}: {listed}."
                    )
                    concern = Concern(ConcernKind.UNLISTED_ACCOUNT, message, (name,))
                    concern.needs_reason = any(name in other.fields for other in accounts)
                    yield concern


def _copies(document: Document, schema: Schema, record: Record) -> Iterator[Concern]:
    for other, is_rejected, has_same_number in earlier_copies(document, schema, record):
        field = schema.field_with(FieldRole.DOCUMENT_NUMBER if has_same_number else FieldRole.TOTAL)
        fields = (field.name,) if field else ()
        if is_rejected:
            message = "A document very like this one was rejected."
            yield Concern(ConcernKind.REJECTED_BEFORE, message, fields, document=other)
        else:
            same = " and number" if has_same_number else ", date and total"
            message = f"Likely a duplicate: another document has the same sender{same}."
            yield Concern(ConcernKind.DUPLICATE, message, fields, document=other)


def _why_second_approval(
    policy: TypePolicy, lookups: DocumentLookups, *, has_new_account: bool
) -> str | None:
    asked = "A manager must approve it as well"
    if has_new_account and policy.second_approval_for_new_accounts:
        return f"{asked}: its bank account is new."
    if not (condition := policy.second_approval):
        return None
    try:
        holds = condition_holds(condition, lookups.schema, lookups.record, lookups)
    except SchemaError:
        # The type has lost a field that the condition names.
        holds = None
    # Otherwise emptying the total would be a way round the approval.
    if holds is None:
        return f"{asked}: it cannot be told whether {condition}."
    return f"{asked}: {condition}." if holds else None


def _why_approval_again(document: Document) -> str | None:
    """Otherwise a lower total, or another type, would undo what the manager approved."""
    approvals = document.review_events.filter(action=ReviewAction.SECOND_APPROVED)
    if not (document.final_id and approvals.exists() and document.final):
        return None
    policy = policy_of(document.final.definition.document_type_id)
    if policy.second_approval or policy.second_approval_for_new_accounts:
        return "A manager must approve it as well: it had a second approval before."
    return None


def _unusable(schema: Schema, record: Record) -> Iterator[Concern]:
    for field in schema.scalars:
        if fault := _fault(field, record.fields.get(field.name), schema.locale):
            yield Concern(fault[0], f"{field.title} {fault[1]}.", (field.name,))
    for table in schema.tables:
        rows = record.tables.get(table.name, [])
        if table.required and not any(row.cells for row in rows):
            message = f"{table.title} needs at least one row."
            yield Concern(ConcernKind.REQUIRED, message, (table.name,))
        for column in [it for it in table.columns if it.required or it.type in _EXPECTED]:
            read = record_reader(column, schema.locale)
            for at, row in enumerate(rows):
                cell = row.cells.get(column.name)
                # Nearly every cell is canonical, and this runs over all of them with each edit.
                if not row.cells or (cell and read(cell.value) == cell.value):
                    continue
                if fault := _fault(column, cell, schema.locale):
                    message = f"{column.title} in row {at + 1} {fault[1]}."
                    yield Concern(fault[0], message, cells=(RuleCell(table.name, at, column.name),))


def _fault(field: Field, value: Value | None, locale: str) -> tuple[ConcernKind, str] | None:
    if value is None:
        return (
            (ConcernKind.REQUIRED, "is required") if field.required and not field.formula else None
        )
    if field.type in _EXPECTED and record_value(field, value.value, locale) != value.value:
        return ConcernKind.INVALID, f"is not {_EXPECTED[field.type]}"
    return None
