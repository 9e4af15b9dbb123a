"""A file and the parts that were cut from it, which may have parts of their own."""

from collections.abc import Iterable

from documents.models import Document, State


def wholes_of(document: Document) -> list[Document]:
    """What it was cut from, nearest first, up to the file that was sent."""
    whole = document.split_from
    return [whole, *wholes_of(whole)] if whole else []


def sent_file(document: Document) -> Document:
    return [document, *wholes_of(document)][-1]


def parts_of(wholes: Iterable[Document]) -> list[Document]:
    """At every depth, with those that have been erased or joined again."""
    parts = list(Document.objects.filter(split_from__in=list(wholes)).order_by("pk"))
    return [*parts, *parts_of(parts)] if parts else []


def present_documents(file: Document) -> list[Document]:
    """The documents that a file makes as it is cut now, in the order of their pages."""
    uncut = [each for each in (file, *parts_of([file])) if each.state not in _SUPERSEDED]
    return sorted(uncut, key=lambda each: each.first_page)


def lock_rows(documents: Iterable[Document]) -> None:
    """Before a move that writes several. Storing outcomes locks them in this order too."""
    rows = Document.objects.filter(pk__in=[each.pk for each in documents]).order_by("pk")
    list(rows.select_for_update(no_key=True).values_list("pk"))


_SUPERSEDED = (State.SPLIT, State.JOINED)
