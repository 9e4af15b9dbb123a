"""Tells types apart by their hints alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from extraction.engine.text import terms
from scoring.languages import LANGUAGES, phrases
from scoring.schema import Schema

_TYPE_HINT, _FIELD_HINT = 1.0, 0.3
# Further hints of one kind say little more: every label on an invoice is one of its hints.
_MOST_FIELD_EVIDENCE = 1.5
_PLAINEST_LABELS = 3
_TRANSLATED_TYPES = ("invoice", "credit_note", "receipt")


def hint_evidence(words: Sequence[str], schemas: Sequence[Schema]) -> dict[str, float]:
    """For each type, how much of what it alone is hinted by stands among the folded words."""
    printed = {"".join(words[at : at + size]) for size in (1, 2, 3, 4) for at in range(len(words))}
    found = {
        schema.name: {hint: weight for hint, weight in _hints(schema).items() if hint in printed}
        for schema in schemas
    }
    claims = Counter(hint for hints in found.values() for hint in hints)
    evidence = {}
    for name, hints in found.items():
        of_type = sum(weight / claims[h] for h, weight in hints.items() if weight == _TYPE_HINT)
        of_fields = sum(weight for h, weight in hints.items() if weight < 1 and claims[h] == 1)
        evidence[name] = of_type + min(of_fields, _MOST_FIELD_EVIDENCE)
    return evidence


@lru_cache(maxsize=256)
def _hints(schema: Schema) -> dict[str, float]:
    hints = dict.fromkeys(_joined(_field_hints(schema)), _FIELD_HINT)
    titles = _plainest(f"words.{schema.name}", 1) if schema.name in _TRANSLATED_TYPES else ()
    return hints | dict.fromkeys(_joined(iter((schema.title, *schema.hints, *titles))), _TYPE_HINT)


def _field_hints(schema: Schema) -> Iterator[str]:
    for field in schema.scalars:
        labels = list(_plainest(f"labels.{field.role}", _PLAINEST_LABELS))
        yield from (*(labels or [field.title]), *field.hints)


def _plainest(key: str, count: int) -> Iterator[str]:
    """Each language's first phrases, since the rarer ones are printed on all kinds of document."""
    for language in LANGUAGES:
        yield from phrases(key, language)[:count]


def _joined(hints: Iterator[str]) -> list[str]:
    return [joined for hint in hints if len(joined := "".join(terms(hint))) > 2]
