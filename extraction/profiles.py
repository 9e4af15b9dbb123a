"""What a document is recognised by: its look, its words and its sender."""

import hashlib
from collections.abc import Sequence
from email.utils import parseaddr
from itertools import groupby

from documents.models import Document
from documents.pages import load_pages
from documents.reading.pages import Page
from extraction.engine.fingerprints import fingerprint
from extraction.models import Profile
from scoring.records import Record
from scoring.schema import FieldType, Schema

# Fingerprints at least this similar are taken for one sender's.
SAME_LAYOUT = 0.4
_SENDER_WORDS = {"supplier", "merchant", "vendor", "seller", "sender", "issuer", "company", "store"}
_LAYOUT_LENGTH = 80


def profile_of(document: Document, pages: Sequence[Page] | None = None) -> Profile:
    """The stored profile, or a new one that is not saved yet."""
    if stored := Profile.objects.filter(pk=document.pk).first():
        return stored
    pages = load_pages(document) if pages is None else pages
    words = " ".join(word.text for page in pages for word in page.words)
    content = words or f"{document.sha256} {document.first_page}"
    return Profile(
        document_id=document.pk,
        fingerprint=fingerprint(pages),
        content=hashlib.blake2b(content.encode(errors="replace"), digest_size=16).hexdigest(),
    )


def named_sender(schema: Schema, record: Record) -> str:
    """The value of the field that names the sender, where the type has one."""
    for field in schema.scalars:
        words = set(field.name.casefold().replace("-", "_").split("_")) - {"name"}
        names_sender = field.type is FieldType.TEXT and words and words <= _SENDER_WORDS
        if names_sender and (value := record.fields.get(field.name)):
            return _short(value.value)
    return ""


def letterhead(document: Document, pages: Sequence[Page]) -> str:
    """A name for a layout that is new: who mailed it, or else its first line of words."""
    if document.sender:
        name, address = parseaddr(document.sender)
        return _short(name or address or document.sender)
    for page in pages:
        for _, line in groupby(page.words, key=lambda word: word.line):
            # Numbers and dates differ from one document to the next.
            words = [word.text for word in line if not any(map(str.isdigit, word.text))]
            if sum(map(str.isalpha, "".join(words))) >= 4:
                return _short(" ".join(words[:6]))
    return ""


def _short(text: str) -> str:
    return " ".join(text.split())[:_LAYOUT_LENGTH]
