"""Who sent a document, and which bank accounts people have confirmed for them."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Q
from django.utils.crypto import salted_hmac

from documents.models import Document
from lists.models import ConfirmedAccount, Sender
from scoring.parties import account_key, company_key, tax_id_key
from scoring.records import Record
from scoring.schema import Field, FieldRole, Schema


class UnconfirmedAccount(NamedTuple):
    """`is_changed`: the sender has others, the latest of them approved on `document`."""

    field: Field
    is_changed: bool
    document: int | None = None


def digest(text: str) -> str:
    """Keyed with the installation's secret, so that guessing the text tells nothing."""
    return text and salted_hmac("lists", text, algorithm="sha256").hexdigest()[:32]


def key_of(schema: Schema, record: Record, role: FieldRole, key: Callable[[str], str]) -> str:
    field = schema.field_with(role)
    value = record.fields.get(field.name) if field else None
    return key(value.value) if value else ""


def sender_of(schema: Schema, record: Record) -> Sender:
    """The sender that these values name. It need not be stored yet."""
    name = digest(key_of(schema, record, FieldRole.SUPPLIER, company_key))
    tax_id = digest(key_of(schema, record, FieldRole.SUPPLIER_TAX_ID, tax_id_key))
    return Sender(key=digest(f"{name} {tax_id}"), name=name, tax_id=tax_id)


def store_sender(sender: Sender) -> None:
    Sender.objects.bulk_create([sender], ignore_conflicts=True)


def accounts_in(schema: Schema, record: Record) -> dict[Field, str]:
    return {
        field: digest(account_key(value.value) or value.value)
        for field in schema.scalars
        if field.role is FieldRole.BANK_ACCOUNT and (value := record.fields.get(field.name))
    }


def confirm_accounts(document: Document, schema: Schema, record: Record) -> None:
    """A person has approved these values. Call it after `lists.duplicates.note_keys`."""
    sender, accounts = sender_of(schema, record), accounts_in(schema, record).values()
    if accounts and can_hold_accounts(sender, schema):
        ConfirmedAccount.objects.bulk_create(
            [ConfirmedAccount(sender=sender, account=each, document=document) for each in accounts],
            ignore_conflicts=True,
        )


def revoke_accounts(document: Document) -> None:
    ConfirmedAccount.objects.filter(document=document).delete()


def unconfirmed_accounts(schema: Schema, record: Record) -> list[UnconfirmedAccount]:
    """An account must have been approved beside this name, and beside this tax ID.

    So a known name or tax ID lends nothing to an account that was confirmed under another.
    """
    if not (accounts := accounts_in(schema, record)):
        return []
    sender = sender_of(schema, record)
    known = _confirmed_by_key(sender) if can_hold_accounts(sender, schema) else [{}]
    found = []
    for field, account in accounts.items():
        if lacking := [confirmed for confirmed in known if account not in confirmed]:
            others = [document for confirmed in lacking for document in confirmed.values()]
            latest = max(filter(None, others), default=None)
            found.append(UnconfirmedAccount(field, bool(others), latest))
    return found


def has_confirmed_account(sender: Sender) -> bool:
    return sender.is_named and all(_confirmed_by_key(sender))


def _confirmed_by_key(sender: Sender) -> list[dict[str, int | None]]:
    """For its name and for its tax ID: each account, and its document unless that is erased."""
    columns = ("sender__name", "sender__tax_id", "account", "document", "document__erased_at")
    by_name: dict[str, int | None] = {}
    by_tax_id: dict[str, int | None] = {}
    shared = Q(sender__name=sender.name) if sender.name else Q()
    if sender.tax_id:
        shared |= Q(sender__tax_id=sender.tax_id)
    rows = ConfirmedAccount.objects.filter(shared or Q(sender=sender.key)).values_list(*columns)
    for name, tax_id, account, document, erased_at in rows:
        if name == sender.name:
            by_name[account] = None if erased_at else document
        if tax_id == sender.tax_id:
            by_tax_id[account] = None if erased_at else document
    given = [(sender.name, by_name), (sender.tax_id, by_tax_id)]
    return [accounts for key, accounts in given if key] or [by_name]


def can_hold_accounts(sender: Sender, schema: Schema) -> bool:
    """Documents of a type that has no field for a sender count as one sender's."""
    roles = (FieldRole.SUPPLIER, FieldRole.SUPPLIER_TAX_ID)
    return sender.is_named or not any(map(schema.field_with, roles))
