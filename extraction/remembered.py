"""Following a value that memory carried from one document into others."""

from collections.abc import Iterator
from typing import Any

from documents.models import Document
from extraction.models import RememberedValue

LONGEST = 200


def note_remembered(document: Document, fields: Any) -> None:
    """Call with a `fields` object that is stored for the document."""
    texts = {each["value"][:LONGEST] for each in values_in(fields) if is_remembered(each)}
    if not texts:
        return
    new = [RememberedValue(text=text) for text in sorted(texts)]
    RememberedValue.objects.bulk_create(new, ignore_conflicts=True)
    keys = RememberedValue.objects.filter(text__in=texts).values_list("pk", flat=True)
    link = RememberedValue.documents.through
    links = [link(rememberedvalue_id=key, document_id=document.pk) for key in keys]
    link.objects.bulk_create(links, ignore_conflicts=True)


def without_remembered(fields: Any, text: str) -> Any:
    """The same `fields`, with the document's own print, or nothing, in place of this value."""

    def is_it(value: Any) -> bool:
        return is_remembered(value) and value["value"][:LONGEST] == text

    def scrubbed(data: Any) -> Any:
        if isinstance(data, list):
            return [scrubbed(each) for each in data if not is_it(each)]
        if not isinstance(data, dict):
            return data
        if is_it(data):
            printed = data.get("text")
            if not printed or printed == data["value"]:
                return data | {"source": None} if data.get("box") else None
            data = data | {"value": printed, "source": None}
        return {key: scrubbed(each) for key, each in data.items()}

    return scrubbed(fields)


def values_in(data: Any) -> Iterator[dict[str, Any]]:
    """Each filled value of a `fields` object, with cells and alternatives."""
    if isinstance(data, dict) and isinstance(data.get("value"), str):
        yield data
    for inner in data.values() if isinstance(data, dict) else data or ():
        if isinstance(inner, dict | list):
            yield from values_in(inner)


def is_remembered(value: Any) -> bool:
    return isinstance(value, dict) and value.get("source") == "memory" and bool(value.get("value"))
