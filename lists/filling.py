"""Giving fields their values from lists, and remembering what reviewers choose instead."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import msgspec

from documents.models import Document
from lists.lookups import DocumentLookups
from lists.matching import (
    NAME,
    TAX_ID,
    ListMatch,
    listed_entries,
    lists_for,
    match,
    match_by_list,
    query_for,
    values_at,
)
from lists.models import ChosenEntry, ReferenceList
from lists.spotting import spot_sender
from reading.pages import Page
from scoring.records import Record, Row, Value
from scoring.rules.formulas import compute_fields
from scoring.schema import Schema

# The `source` of a value that is an entry's key.
FROM_A_LIST = "list"


def fill_from_lists(
    schema: Schema, record: Record, pages: Sequence[Page] = (), own_tax_ids: Collection[str] = ()
) -> None:
    """Match each field and cell that has a list, and then compute those with formulas, in place."""
    lists = lists_for(schema)
    for path, field in schema.paths.items():
        if field.match_on and path not in lists:
            # Only the list knows this value, so whatever an extractor read for it is wrong.
            record.empty_confidence.pop(path, None)
            for row, values in _places(record, path):
                _empty(values, field.name, is_cell=row is not None)
    for path, target in sorted(lists.items(), key=lambda item: "." in item[0]):
        field, known = schema.paths[path], {}
        if {NAME, TAX_ID} & {schema.paths[other].role for other in field.match_on}:
            spot_sender(target, schema, record, pages, own_tax_ids)
        for row, values in _places(record, path):
            query = query_for(target, schema, path, record, row)
            question = (*query.party.items(), *query.exact.items())
            if question not in known:
                known[question] = match(query)
            found = known[question]
            # A printed value that the list lacks stays, and is a concern.
            printed = None if field.match_on else values.pop(field.name, None)
            if value := _value(found, printed) or printed:
                values[field.name] = value
                record.empty_confidence.pop(path, None)
            else:
                _empty(values, field.name, is_cell=row is not None)
                if field.match_on and row is None:
                    record.empty_confidence[path] = found.confidence
    compute_fields(schema, record, DocumentLookups(schema, record))


def remember_choices(document: Document, schema: Schema, record: Record) -> None:
    """A person has approved these values."""
    for path, target in lists_for(schema).items():
        field = schema.paths[path]
        if not field.match_on:
            continue
        chosen = {}
        for row, values in _places(record, path):
            query, value = query_for(target, schema, path, record, row), values.get(field.name)
            chosen[query.asked] = query, value.value if value else ""
        for asked, (query, key) in chosen.items():
            entry = match_by_list(query).entry
            if key == (entry.key if entry else ""):
                ChosenEntry.objects.filter(list=target, asked=asked).delete()
            elif asked and _is_choice(document, target, path, key):
                defaults = {"key": key, "document": document}
                ChosenEntry.objects.update_or_create(list=target, asked=asked, defaults=defaults)


def forget_choices(document: Document) -> None:
    ChosenEntry.objects.filter(document=document).delete()


def explain_matches(schema: Schema, record: Record) -> dict[str, dict[str, Any]]:
    """For each header field that has a list: its entry and why, or the entries that might be it."""
    explained: dict[str, dict[str, Any]] = {}
    for path, entries in listed_entries(schema, record).items():
        if "." in path:
            continue
        entry = next(iter(entries.values()), None)
        query = query_for(entry.list if entry else lists_for(schema)[path], schema, path, record)
        found = match(query)
        if entry:
            why = found.why if found.entry == entry else query.why(entry) or "Chosen by a person"
            explained[path] = {"label": entry.label, "why": why}
        elif rivals := found.rivals or tuple(filter(None, [found.entry])):
            offered = [{"key": rival.key, "label": rival.label} for rival in rivals]
            explained[path] = {"label": "", "why": "No entry fits for sure", "rivals": offered}
    return explained


def _is_choice(document: Document, target: ReferenceList, path: str, key: str) -> bool:
    """Leaving a field empty says that nothing fits only if a match had been put there."""
    if key:
        return target.entries.filter(key=key).exists()
    offered = values_at(document.machine.record, path) if document.machine else []
    return any(value.source == FROM_A_LIST for value in offered)


def _places(record: Record, path: str) -> Iterator[tuple[Row | None, dict[str, Any]]]:
    table, _, column = path.partition(".")
    if column:
        yield from ((row, row.cells) for row in record.tables.get(table, []) if row.cells)
    else:
        yield None, record.fields


def _empty(values: dict[str, Any], name: str, *, is_cell: bool) -> None:
    values[name] = None
    if is_cell:
        del values[name]


def _value(found: ListMatch, printed: Value | None) -> Value | None:
    if found.entry is None:
        return None
    if printed:
        return msgspec.structs.replace(printed, value=found.entry.key)
    return Value(found.entry.key, confidence=found.confidence, source=FROM_A_LIST)
