"""How an outcome's numbers are laid out as bytes.

Every column is a run of fixed-size items, so the database can join the rows of a whole report
end to end, and NumPy can read the result without touching each row in Python.
A change here needs a migration that repacks the rows: an erased document's cannot be rebuilt.
"""

import hashlib
import struct
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from documents.models import State, Truth
from scoring.measures.outcomes import OUTCOMES, Evaluation
from scoring.schema import Schema

STATES: tuple[str, ...] = (
    State.REVIEW,
    State.APPROVED,
    State.AUTO_APPROVED,
    State.EXTRACTED,
    State.TAUGHT,
    State.REJECTED,
    State.FAILED,
    State.DUPLICATE,
    State.SPLIT,
)
TRUTHS: tuple[str, ...] = (Truth.NONE, Truth.GOLD, Truth.AUDIT, Truth.REVIEW)
COMPARISONS = tuple(f"{side}_{way}" for side in ("machine", "final") for way in Evaluation)

# A code is a field's place in `Schema.paths` times KINDS, plus the place of its kind in
# FIELD_KINDS (for `causes`, in CAUSES; `edits`, the rows of the log, have no kinds).
CODED = (*COMPARISONS, "touches", "edits", "causes")
OF_THE_APPROVAL = ("touches", "edits")
KINDS = 16
# A table has one of OUTCOMES for each of its rows, and one more for the whole of it.
FIELD_KINDS = (*OUTCOMES, *(f"whole {outcome}" for outcome in OUTCOMES))

# These have an item for each code of `causes` and of `edits`.
FLOATS = ("amount_gaps", "edit_seconds")
# `confidences` has one for each code of `machine_value`, counted in steps.
CONFIDENCE_STEPS = 10**9
NO_CONFIDENCE = 2 * CONFIDENCE_STEPS

# The `facts` column, in type codes that both `struct` and NumPy know. An unknown id or count is 0
# and an unknown float is NaN.
FACTS = {
    "document": "q",
    "batch": "q",
    "layout": "q",
    "source": "q",
    "test_file": "q",
    "arrived": "d",
    "at": "d",
    "review_seconds": "d",
    "lowest_confidence": "d",
    "type_confidence": "d",
    "weighted_spp": "d",
    "weighted_htp": "d",
    "expected_weighted_spp": "d",
    "expected_weighted_htp": "d",
    "type": "I",
    "predicted_type": "I",
    "truth_definition": "I",
    "final_definition": "I",
    "reviewer": "I",
    "model": "i",
    "spp": "I",
    "htp": "I",
    "logged_edits": "I",
    "strict_spp": "I",
    "strict_htp": "I",
    "without_box": "I",
    **{f"{comparison}_{outcome}": "I" for comparison in COMPARISONS for outcome in OUTCOMES},
    **{f"{column}_size": "I" for column in CODED},
    "state": "B",
    "truth": "B",
    "real_work": "?",
    "simulated": "?",
    "seen_in_training": "?",
    "classified": "?",
    "reviewed": "?",
    "final_checked": "?",
}
NO_MODEL = -1

_FACTS = struct.Struct("<" + "".join(FACTS.values()))


def pack_facts(facts: Mapping[str, float | None]) -> bytes:
    values = ((facts.get(name), kind) for name, kind in FACTS.items())
    return _FACTS.pack(
        *((float("nan") if kind == "d" else 0) if v is None else v for v, kind in values)
    )


def pack(kind: str, items: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(items)}{kind}", *items)


def encode(schema: Schema, kinds: Sequence[str], items: Iterable[tuple[str, str]]) -> list[int]:
    """The codes of some pairs of a path and one of `kinds`."""
    places = _places(schema)
    return [places[path] + kinds.index(kind) for path, kind in items]


def confidence_step(confidence: float | None) -> int:
    if confidence is None:
        return NO_CONFIDENCE
    return round(min(1.0, max(0.0, confidence)) * CONFIDENCE_STEPS)


def anonymous_key(*parts: object) -> int:
    """A positive number that stands for some text in grouping, and does not give it away."""
    digest = hashlib.blake2b(ascii(parts).encode(), digest_size=8).digest()
    # 53 bits, which a JSON reader keeps exactly.
    return int.from_bytes(digest) >> 11 or 1


@lru_cache(maxsize=512)
def _places(schema: Schema) -> dict[str, int]:
    return {path: at * KINDS for at, path in enumerate(schema.paths)}
