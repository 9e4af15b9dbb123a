"""A value that a field might have."""

from dataclasses import dataclass, field

from extraction.engine.layout import Span


@dataclass(slots=True, eq=False)
class Candidate:
    """`value` is None for "the field is empty". A value that is not in print has no span."""

    value: str | None
    span: Span = ()
    text: str = ""
    traits: dict[str, float] = field(default_factory=dict)
    source: str | None = None
