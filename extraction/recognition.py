"""What a document is recognised by: its look, its words and its sender."""

import hashlib
from collections.abc import Sequence
from email.utils import parseaddr
from functools import cache

from documents.models import Document
from documents.pages import load_pages
from extraction.engine.fingerprints import fingerprint
from extraction.engine.text import terms
from extraction.models import ExtractionContext
from reading.pages import Page, Word
from scoring.builtin_types import BUILTIN_TYPES
from scoring.records import Record
from scoring.schema import FieldRole, Schema

# Fingerprints at least this similar are taken for one sender's.
SAME_LAYOUT = 0.4
_LAYOUT_LENGTH = 80
_HEAD_WORDS = 40
_AS_LARGE = 0.8


def context_of(document: Document, pages: Sequence[Page] | None = None) -> ExtractionContext:
    """The stored context, or a new one that is not saved yet."""
    if stored := ExtractionContext.objects.filter(pk=document.pk).first():
        return stored
    pages = load_pages(document) if pages is None else pages
    words = " ".join(word.text for page in pages for word in page.words)
    content = words or f"{document.sha256} {document.first_page}"
    return ExtractionContext(
        document_id=document.pk,
        fingerprint=fingerprint(pages),
        content=hashlib.blake2b(content.encode(errors="replace"), digest_size=16).hexdigest(),
    )


def named_sender(schema: Schema, record: Record) -> str:
    """The value of the field that names the sender, where the type has one."""
    field = schema.field_with(FieldRole.SUPPLIER)
    value = record.fields.get(field.name) if field else None
    return _short(value.value) if value else ""


def letterhead(document: Document, pages: Sequence[Page]) -> str:
    """A name for a layout that is new: who mailed it, or else the largest name at its top."""
    if document.sender:
        name, address = parseaddr(document.sender)
        return _short(name or address or document.sender)
    page = next((page for page in pages if page.words), None)
    if page is None:
        return ""
    names = [run for run in _phrases(page) if _could_be_name(" ".join(word.text for word in run))]
    if not names:
        return ""
    largest = max(map(_height, names))
    first = next(run for run in names if _height(run) >= _AS_LARGE * largest)
    return _short(" ".join(word.text for word in first))


def _phrases(page: Page) -> list[list[Word]]:
    """The first words of the page, parted at each new line and each wide gap."""
    phrases: list[list[Word]] = []
    for word in page.words[:_HEAD_WORDS]:
        last = phrases[-1][-1] if phrases else None
        widest_space = _height([word]) * page.height / page.width
        if last and last.line == word.line and word.box[0] - last.box[2] < widest_space:
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return phrases


def _could_be_name(text: str) -> bool:
    """Numbers change from one document to the next, and labels are everybody's."""
    if ":" in text or any(map(str.isdigit, text)) or sum(map(str.isalpha, text)) < 4:
        return False
    return not set(terms(text)) <= _label_words()


@cache
def _label_words() -> set[str]:
    schemas = BUILTIN_TYPES.values()
    hints = [hint for schema in schemas for hint in schema.hints]
    hints += [hint for schema in schemas for field in schema.fields for hint in field.hints]
    return set(terms(" ".join(hints)))


def _height(words: Sequence[Word]) -> float:
    return min(word.box[3] - word.box[1] for word in words)


def _short(text: str) -> str:
    return " ".join(text.split())[:_LAYOUT_LENGTH]
