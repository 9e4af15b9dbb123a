"""Comparing an e-invoice with the other forms of it that came along, as a hybrid PDF is."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from django.conf import settings
from django.core.files.storage import default_storage
from msgspec.structs import replace

from documents.leases import Lease
from extraction.engine.extract import extract
from extraction.engine.memory import Memory
from reading.attachments import are_namesakes
from reading.einvoices.files import shows_number
from reading.media import PDF, SIGNED, XML
from reading.pages import Fact, Page, UnreadableFile
from reading.read import read_pages
from scoring.builtin_types import BUILTIN_TYPES
from scoring.parties import same_company
from scoring.records import E_INVOICE, Notice
from scoring.schema import Field, FieldRole
from scoring.values import same_value

COMPARED = (FieldRole.SUPPLIER, FieldRole.DOCUMENT_NUMBER, FieldRole.TOTAL, FieldRole.BANK_ACCOUNT)
# The document's own type is not known yet, and what it has learned must not explain a print away.
_INVOICE = BUILTIN_TYPES["invoice"]
_HEADER = replace(_INVOICE, fields=_INVOICE.scalars)


def with_prints_compared(lease: Lease, pages: list[Page]) -> list[Page]:
    """The pages, the first with a notice for each difference."""
    data = _data_in(pages)
    if not (number := data.get(FieldRole.DOCUMENT_NUMBER)):
        return pages
    notices = [
        notice
        for name, other in _other_forms(lease, pages)
        if are_namesakes(name, lease.document.name) or shows_number(number, _text_of(other))
        for notice in _differences(data, name, other)
    ]
    first, *rest = pages
    return [replace(first, notices=(*first.notices, *dict.fromkeys(notices))), *rest]


def _other_forms(lease: Lease, pages: Sequence[Page]) -> Iterator[tuple[str, list[Page]]]:
    for index, embedded in groupby(pages, lambda page: page.attachment and page.attachment[0]):
        if index is not None:
            yield f"its attachment {index + 1}", list(embedded)
    for each in lease.document.enclosures.filter(media_type__in=(PDF, XML, SIGNED)):
        with default_storage.open(each.file) as file:
            content = file.read()
        # What cannot be read contradicts nothing, and the e-invoice holds without it.
        with suppress(UnreadableFile):
            read = read_pages(
                content, each.media_type, settings.LIMITS, lambda *_: lease.progress()
            )
            yield each.name, read


def _differences(data: dict[FieldRole, str], name: str, other: list[Page]) -> Iterator[Notice]:
    theirs = _data_in(other)
    facts = tuple(Fact(E_INVOICE, value, role) for role, value in data.items())
    printed = [
        replace(page, number=number, facts=facts if number == 1 else (), attachment=None)
        for number, page in enumerate(other, 1)
    ]
    # A bare XML file has no print, and its data may be all that a hybrid PDF says of a value.
    record = extract(_HEADER, printed, Memory()) if other[0].source != "typeset" else None
    for role in COMPARED:
        field, own, shown = _HEADER.field_with(role), data.get(role), theirs.get(role)
        if not (field and own):
            continue
        if shown and _is_same(field, own, shown):
            shown = None
        if record and (value := record.fields[field.name]) and value.alternatives:
            shown = value.alternatives[0].text
        if shown:
            message = f"{field.title} is {own} in the e-invoice's data, but {name} shows {shown}."
            yield Notice("print-differs", message)


def _is_same(field: Field, one: str, other: str) -> bool:
    if field.role is FieldRole.SUPPLIER:
        return same_company(one, other)
    return same_value(field, one, other)


def _data_in(pages: Sequence[Page]) -> dict[FieldRole, str]:
    facts = (fact for page in pages for fact in page.facts if fact.source == E_INVOICE)
    return {fact.role: fact.value for fact in facts if fact.role and not fact.table}


def _text_of(pages: Sequence[Page]) -> str:
    return " ".join(word.text for page in pages for word in page.words)
