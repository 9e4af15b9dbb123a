"""Recognising a document that came before, and a supplier whose bank details have changed."""

import hashlib
import re
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Q, QuerySet

from documents.leases import Lease
from documents.models import Document, State
from scoring.parsing.characters import fold_accents
from scoring.records import Record
from scoring.schema import Field, FieldType, Schema
from verification.models import SupplierEntry

_SUPPLIER = re.compile(
    "supplier|vendor|seller|merchant|issuer|creditor|payee|lieferant|fournisseur|proveedor"
    "|fornitore|leverancier|fornecedor"
)
_NUMBER = re.compile(r"number|nummer|numero|\b(no|nr|num|id|ref|reference)\b")
_OWN = re.compile("invoice|receipt|document|bill|rechnung|factu|fatt?ura")
_OTHER = re.compile(r"account|customer|client|phone|steuer|\b(tax|vat|tva|iva|btw|iban)\b")


class SupplierFields(NamedTuple):
    supplier: Field | None
    number: Field | None
    iban: Field | None


@lru_cache(maxsize=512)
def supplier_fields(schema: Schema) -> SupplierFields:
    """The fields that name the sender, the document's own number and the IBAN, by their names."""
    named = {
        field: re.sub("[_-]", " ", fold_accents(f"{field.name} {field.label}").lower())
        for field in schema.scalars
        if field.type in (FieldType.TEXT, FieldType.CODE)
    }
    ibans = [field for field, name in named.items() if "iban" in name.split()]
    numbers = [
        field
        for field, name in named.items()
        if _NUMBER.search(name) and not _OTHER.search(name) and not _SUPPLIER.search(name)
    ]
    names = [
        field
        for field, name in named.items()
        if field.type is FieldType.TEXT and not _NUMBER.search(name) and field not in ibans
    ]
    return SupplierFields(
        min(names, key=lambda field: not _SUPPLIER.search(named[field]), default=None),
        min(numbers, key=lambda field: not _OWN.search(named[field]), default=None),
        next(iter(ibans), None),
    )


def note_supplier(document: Document, schema: Schema, record: Record, *, confirmed: bool) -> None:
    if (entry := _entry(document, schema, record)) is None:
        SupplierEntry.objects.filter(document=document).delete()
        return
    entry.confirmed = confirmed
    SupplierEntry.objects.bulk_create(
        [entry],
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=["supplier", "number", "iban", "confirmed"],
    )


def note_taught_supplier(lease: Lease) -> None:
    """A job: the suppliers of taught documents are known ones too."""
    with lease.finishing():
        if truth := lease.document.truth:
            note_supplier(lease.document, truth.schema, truth.record, confirmed=True)


def likely_original(document: Document, schema: Schema, record: Record) -> int | None:
    """An earlier or finished document with the same supplier and number."""
    entry = _entry(document, schema, record)
    if not entry or not entry.number:
        return None
    finished = Q(document__state__in=(State.APPROVED, State.AUTO_APPROVED, State.TAUGHT))
    waiting = Q(document__state=State.REVIEW, document__lt=document.pk)
    same = _others(entry).filter(finished | waiting, number=entry.number)
    return same.order_by("pk").values_list("pk", flat=True).first()


def last_with_other_iban(document: Document, schema: Schema, record: Record) -> int | None:
    """The supplier's last confirmed document with an IBAN, if none of them has this one."""
    entry = _entry(document, schema, record)
    if not entry or not entry.iban:
        return None
    confirmed = _others(entry).filter(confirmed=True).exclude(iban="")
    if confirmed.filter(iban=entry.iban).exists():
        return None
    return confirmed.order_by("-pk").values_list("pk", flat=True).first()


def _others(entry: SupplierEntry) -> QuerySet[SupplierEntry]:
    return SupplierEntry.objects.filter(
        supplier=entry.supplier, document__erased_at=None, document__batch__is_test=False
    ).exclude(pk=entry.pk)


def _entry(document: Document, schema: Schema, record: Record) -> SupplierEntry | None:
    def digest(field: Field | None) -> str:
        value = record.fields.get(field.name) if field else None
        key = "".join(filter(str.isalnum, fold_accents(value.value).casefold())) if value else ""
        return key and hashlib.sha256(f"{schema.name} {key}".encode()).hexdigest()[:32]

    supplier, number, iban = map(digest, supplier_fields(schema))
    if not supplier or not (number or iban):
        return None
    return SupplierEntry(document_id=document.pk, supplier=supplier, number=number, iban=iban)
