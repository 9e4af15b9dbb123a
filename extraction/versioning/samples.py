"""Drawing a version's samples from the confirmed documents, as training and test files."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from documents.models import DocumentType
from documents.pages import load_pages
from extraction.confirmed import confirmed_for, known_values
from extraction.engine.examples import Example
from extraction.language_models.answers import answer_sources
from extraction.memories import empty_memory
from extraction.models import CLASSIFIER, ConfirmedDocument
from scoring.comparison import Scope
from scoring.records import Record
from scoring.schema import Schema

# These bound a training's time and memory. Every document still teaches through the memory.
MOST_SAMPLES = 1000
MOST_CLASSIFIER_SAMPLES = 2000
MOST_WORDS = 1_000_000
_CLASSIFIER_PAGES = 4  # It reads no further.
_DRAWN_FROM = 20_000
_LOADED_AT_ONCE = 200

TEST_SHARE = 0.2
FEWEST_TO_SPLIT = 10
# How alike two scans with the same values look, and two documents with no values to go by.
_RESCAN, _NEAR_COPY = 0.5, 0.9


@dataclass
class TrainingCase:
    """A confirmed document with its pages. Copies of one document share a `family`."""

    confirmed: ConfirmedDocument
    example: Example
    scope: Scope
    family: str = ""

    @property
    def label(self) -> str:
        return self.example.record.type or ""


def draw_samples(
    model: str, schema: Schema | None, progress: Callable[[], None]
) -> list[TrainingCase]:
    """Every document or, past the bounds, the newest of each layout or type in turn."""
    newest = confirmed_for(model).order_by("-pk")
    groups: dict[object, list[int]] = defaultdict(list)
    if model == CLASSIFIER:
        most = MOST_CLASSIFIER_SAMPLES
        for kind in DocumentType.objects.order_by("pk"):
            groups[kind] += newest.filter(document_type=kind).values_list("pk", flat=True)[:most]
    else:
        most = MOST_SAMPLES
        for key, layout in newest.values_list("pk", "document__layout")[:_DRAWN_FROM]:
            groups[layout].append(key)
    in_turn = [key for key in chain.from_iterable(zip_longest(*groups.values())) if key]
    cases = load_cases(in_turn[:most], schema, progress)
    _find_families(cases)
    return cases


def load_cases(
    keys: Sequence[int], schema: Schema | None, progress: Callable[[], None]
) -> list[TrainingCase]:
    """As many of these documents as MOST_WORDS allows, oldest first, in the terms of `schema`."""
    cases: list[TrainingCase] = []
    words = 0
    for entry in _load_confirmed(keys):
        assert entry.document and entry.values
        pages = load_pages(entry.document)
        if schema:
            record, scope = known_values(entry.values, schema)
        else:
            record, scope, pages = entry.values.record, frozenset(), pages[:_CLASSIFIER_PAGES]
        summary = bytes(entry.summary or b"") if entry.values.schema == schema else None
        sources = answer_sources(entry.document, entry.document_type) if schema else ()
        cases.append(TrainingCase(entry, Example(entry.pk, pages, record, summary, sources), scope))
        progress()
        if (words := words + sum(len(page.words) for page in pages)) > MOST_WORDS:
            break
    return sorted(cases, key=lambda case: case.confirmed.pk)


def split(
    cases: Sequence[TrainingCase], seed: int
) -> tuple[list[TrainingCase], list[TrainingCase]]:
    """Training and test files: a fifth of each type is held out, unless there are too few.

    A family's lot depends only on itself and the seed, so it keeps its side as others arrive.
    """
    labels = {case.family: case.label for case in cases}
    if len(labels) < FEWEST_TO_SPLIT:
        return list(cases), []
    by_label = defaultdict(list)
    for family in sorted(
        labels, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest()
    ):
        by_label[labels[family]].append(family)
    held_out = {
        family
        for families in by_label.values()
        for family in families[: round(len(families) * TEST_SHARE)]
    }
    return (
        [case for case in cases if case.family not in held_out],
        [case for case in cases if case.family in held_out],
    )


def _load_confirmed(keys: Sequence[int]) -> Iterable[ConfirmedDocument]:
    entries = confirmed_for(CLASSIFIER).select_related(
        "document", "document_type__current", "values__definition"
    )
    for start in range(0, len(keys), _LOADED_AT_ONCE):
        wanted = keys[start : start + _LOADED_AT_ONCE]
        found = entries.in_bulk(wanted)
        yield from (found[key] for key in wanted if key in found)


def _find_families(cases: Sequence[TrainingCase]) -> None:
    """Join documents with the same words, and those that look alike and have the same values."""
    parent = {case.confirmed.content: case.confirmed.content for case in cases}

    def root(content: str) -> str:
        while parent[content] != content:
            content = parent[content]
        return content

    same_values = defaultdict(list)
    for case in cases:
        same_values[case.label, _values(case.example.record)].append(case.confirmed)
    for (_, values), entries in same_values.items():
        least = _RESCAN if len(values) > 1 else _NEAR_COPY
        earlier = empty_memory()
        for at, entry in enumerate(entries):
            for other, likeness in earlier.nearest(bytes(entry.fingerprint), 5):
                if likeness >= least:
                    first, second = sorted((root(entry.content), root(entries[other].content)))
                    parent[second] = first
            earlier.add(at, bytes(entry.fingerprint))
    for case in cases:
        case.family = root(case.confirmed.content)


def _values(record: Record) -> frozenset[tuple[str, str]]:
    cells = (cell for rows in record.tables.values() for row in rows for cell in row.cells.items())
    return frozenset(
        (name, value.value.casefold())
        for name, value in chain(record.fields.items(), cells)
        if value
    )
