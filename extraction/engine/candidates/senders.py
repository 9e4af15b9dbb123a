"""Whether a confirmed document came from the same sender. A similar layout does not say so."""

from extraction.engine.candidates.spans import find_text
from extraction.engine.candidates.spelling import is_slip, read_words
from extraction.engine.evidence.places import Place, PlaceFinder
from extraction.engine.memory import Neighbour
from extraction.engine.summaries import LayoutSummary
from scoring.schema import FieldRole, Schema

# In fractions of the page. A name that has moved further may now be the buyer's.
_ACROSS, _DOWN = 0.2, 0.1


class SenderCheck:
    """The sender is the same if the print that named it stands, whole, where it stood."""

    def __init__(self, schema: Schema, places: PlaceFinder) -> None:
        self._places, self._supplier = places, schema.field_with(FieldRole.SUPPLIER)
        self._found: dict[str, list[Place]] = {}

    def __call__(self, neighbour: Neighbour) -> bool:
        names = neighbour.summary.letterhead or self._printed_supplier(neighbour.summary)
        return bool(names) and all(self._stands(name, place) for name, place in names)

    def _printed_supplier(self, summary: LayoutSummary) -> tuple[tuple[str, Place], ...]:
        """What a summary has that was made before letterheads were kept."""
        own = summary.fields.get(self._supplier.name) if self._supplier else None
        if own and own.value and (places := own.places or (own.refused if own.reading else ())):
            return ((own.reading or own.value, places[0]),)
        return ()

    def _stands(self, name: str, known: Place) -> bool:
        if name not in self._found:
            spans = [span for _, span in find_text(self._places.layout, name, least=80)]
            self._found[name] = [
                self._places.place(span, name) for span in spans if is_slip(read_words(span), name)
            ]
        return any(
            abs(place.x0 - known.x0) < _ACROSS
            # The foot of a page moves with the rows above it.
            and (abs(place.y - known.y) < _DOWN or min(place.y, known.y) > 0.45)
            and (place.right == known.right or not place.right.isalpha())
            for place in self._found[name]
        )
