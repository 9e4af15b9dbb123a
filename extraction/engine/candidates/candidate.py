"""A value that a field might have."""

from dataclasses import dataclass, field

from extraction.engine.evidence.places import Place
from extraction.engine.layout import Span
from scoring.records import Box

# The trait of a candidate that wins over all others, and the start of one that names its source.
CERTAIN, PROPOSED_BY = "certain", "proposed by "


@dataclass(slots=True, eq=False)
class Candidate:
    """`value` is None for "the field is empty". A value that is not in print has no span."""

    value: str | None
    span: Span = ()
    text: str = ""
    traits: dict[str, float] = field(default_factory=dict)
    source: str | None = None
    # The page and box of a value that stands on the page but is not print, such as a tick.
    mark: tuple[int, Box] | None = None
    place: Place | None = None
