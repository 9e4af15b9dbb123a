"""Drawing a version's samples from the lessons, and splitting them into training and test files."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from documents.models import DocumentType
from documents.pages import load_pages
from extraction.engine.examples import Example
from extraction.lessons import known_values, lessons_for
from extraction.memories import empty_memory
from extraction.models import CLASSIFIER, Lesson
from scoring.comparison import Scope
from scoring.records import Record
from scoring.schema import Schema

# These bound a training's time and memory. Every lesson still teaches through the memory.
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
class Case:
    """A lesson with its pages. Copies of one document share a `family`."""

    lesson: Lesson
    example: Example
    scope: Scope
    family: str = ""

    @property
    def label(self) -> str:
        return self.example.record.type or ""


def draw_samples(model: str, schema: Schema | None, progress: Callable[[], None]) -> list[Case]:
    """Every lesson or, past the bounds, the newest of each layout or type in turn."""
    newest = lessons_for(model).order_by("-pk")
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
) -> list[Case]:
    """As many of these lessons as MOST_WORDS allows, oldest first, in the terms of `schema`."""
    cases: list[Case] = []
    words = 0
    for lesson in _lessons(keys):
        assert lesson.document and lesson.values
        pages = load_pages(lesson.document)
        if schema:
            record, scope = known_values(lesson.values, schema)
        else:
            record, scope, pages = lesson.values.record, frozenset(), pages[:_CLASSIFIER_PAGES]
        digest = bytes(lesson.digest or b"") if lesson.values.schema == schema else None
        cases.append(Case(lesson, Example(lesson.pk, pages, record, digest), scope))
        progress()
        if (words := words + sum(len(page.words) for page in pages)) > MOST_WORDS:
            break
    return sorted(cases, key=lambda case: case.lesson.pk)


def split(cases: Sequence[Case], seed: int) -> tuple[list[Case], list[Case]]:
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


def _lessons(keys: Sequence[int]) -> Iterable[Lesson]:
    lessons = lessons_for(CLASSIFIER).select_related("document", "values__definition")
    for start in range(0, len(keys), _LOADED_AT_ONCE):
        wanted = keys[start : start + _LOADED_AT_ONCE]
        found = lessons.in_bulk(wanted)
        yield from (found[key] for key in wanted if key in found)


def _find_families(cases: Sequence[Case]) -> None:
    """Join documents with the same words, and those that look alike and have the same values."""
    parent = {case.lesson.content: case.lesson.content for case in cases}

    def root(content: str) -> str:
        while parent[content] != content:
            content = parent[content]
        return content

    same_values = defaultdict(list)
    for case in cases:
        same_values[case.label, _values(case.example.record)].append(case.lesson)
    for (_, values), lessons in same_values.items():
        least = _RESCAN if len(values) > 1 else _NEAR_COPY
        earlier = empty_memory()
        for at, lesson in enumerate(lessons):
            for other, likeness in earlier.nearest(bytes(lesson.fingerprint), 5):
                if likeness >= least:
                    first, second = sorted((root(lesson.content), root(lessons[other].content)))
                    parent[second] = first
            earlier.add(at, bytes(lesson.fingerprint))
    for case in cases:
        case.family = root(case.lesson.content)


def _values(record: Record) -> frozenset[tuple[str, str]]:
    cells = (cell for rows in record.tables.values() for row in rows for cell in row.cells.items())
    return frozenset(
        (name, value.value.casefold())
        for name, value in chain(record.fields.items(), cells)
        if value
    )
