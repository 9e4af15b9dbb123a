"""The base model: what a candidate is worth before anything has been taught, in log-odds.

`base_model.json` is fitted on generated documents by `python -m extraction.generator.fit`. It has a
scorer for each role, and one for each type of field that has no role.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

from extraction.engine.candidates.search import FieldSearch
from extraction.engine.evidence.labels import ADDRESS, labels_of
from extraction.engine.ranking.trees import Forest
from scoring.schema import Field, FieldRole, FieldType

BASE_MODEL = Path(__file__).parents[1] / "base_model.json"
# The trees look only at the best few of the linear stage.
RERANKED = 12
# However sure the base model is, memory and a trained model must be able to overrule it. So the
# best candidate scores at most the first, and gaps beyond the second are compressed.
_CEILING, _EASY_GAP = 6.5, 7.0

# What generated documents do not teach: how far people's corrections count, and other sources,
# the type's own definition and a few things that follow from logic.
_OF_MEMORY = {
    "vote": 8.0, "same_place": 5.0, "same_left": 1.5, "same_shape": 1.0, "known_sender": -4.0,
    "known_share": 2.0,
}  # fmt: skip
_OF_MEMORY_FOR_TEXT = _OF_MEMORY | {
    "known_share": 3.0, "known_lead": 1.0, "same_lines": 1.0, "same_right": 1.0, "same_below": 1.0,
}  # fmt: skip
_OF_OTHER_LAYOUTS = {
    "usual_left": 2.0, "ever_left": 1.0, "usual_above": 1.0, "usual_place": 2.0, "usual_vote": 2.0,
}  # fmt: skip
_FIXED = {
    "refused": -8.0, "was_empty": 2.0, "unprinted": -3.0, "was_unprinted": 16.0,
    "certain": 30.0, "encoded": 10.0, "caption": 6.0, "barcode": -3.0, "proposed": 5.0,
    "proposed_own_field": 3.5, "proposed_unprinted": -0.2, "agreed": 1.5,
    "required": -3.0, "own_company": 6.0, "other_order": -1.0, "from_terms": 3.0,
    "only_match": 6.0, "in_passing": -6.0, "summed_to_total": 4.0, "called_yours": -5.0,
    "mended_by_sum": 0.5, "other_party": -3.0, "unannounced": -4.0, "no_name": -4.0,
    "short_for_a_firm": -2.5, "odd_year": -4.0, "like_address": -4.0,
    "unexplained": -3.5, "beside_a_firm": -2.5, "wraps_label": -3.0, "continues": -4.0,
    "contact_person": -3.0, "own_name": -4.0, "crossed": 10.0, "sums_its_column": 7.0,
    "wrong_unit": -7.0, "right_unit": 2.5, "right_shape": 2.0, "wrong_shape": -5.0,
    "part_of_its_total": -2.0, "for_a_discount": -5.0, "beside_a_vat_id": -2.0,
    "words_inside": -3.0, "debited": -10.0, "leads_with_title": -3.0, "cuts_address": -5.0,
    "labelled_money": -5.0, "proposed_untaught": 8.0,
}  # fmt: skip
_FIXED_FOR_TEXT = _FIXED | {
    "known": 2.0,
    "known_near": 1.5,
    "respelled": -0.5,
    "read_so_before": 1.0,
}
FIXED_FEATURES = frozenset(_FIXED_FOR_TEXT | _OF_MEMORY_FOR_TEXT | _OF_OTHER_LAYOUTS)
# The least that memory counts, where people only confirmed what the base model had found.
_UNSURPRISED = 0.25
_SCORED_AS = {FieldType.FLAG: FieldType.CHOICE}
_ROLE_TYPES = {
    FieldRole.SUPPLIER: (FieldType.TEXT,),
    FieldRole.BUYER: (FieldType.TEXT,),
    FieldRole.DOCUMENT_NUMBER: (FieldType.CODE,),
    FieldRole.ORDER_NUMBER: (FieldType.CODE,),
    FieldRole.SUPPLIER_ID: (),
    FieldRole.PAYMENT_REFERENCE: (),
}


class Scorer(msgspec.Struct, frozen=True, dict=True):
    """Weights for the features, and trees that correct their sum."""

    weights: dict[str, float]
    forest: Forest | None = None

    @cached_property
    def names(self) -> list[str]:
        return list(self.weights)

    @cached_property
    def _weights(self) -> np.ndarray:
        return np.array(list(self.weights.values()), np.float32)

    def scores(self, table: np.ndarray) -> np.ndarray:
        """`table` has a row for each candidate, and a column for each of `names`."""
        scores = (table @ self._weights).astype(float)
        if self.forest:
            best = np.argsort(-scores, kind="stable")[:RERANKED]
            margins = self.forest.margin(with_standing(table[best], scores[best]))
            scores += margins.min()
            scores[best] += margins - margins.min()
        return scores


def with_standing(table: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """One field's features, with each candidate's score and its lead over the best other."""
    first, second = np.sort(np.append(scores, 0))[:-3:-1]
    return np.column_stack([table, scores, scores - np.where(scores == first, second, first)])


def scorer_name(field: Field, kind: FieldType) -> str:
    role = labels_of(field).role
    if labels_of(field).topics and kind is FieldType.TEXT:
        return f"labelled {ADDRESS}" if role else kind.value
    if labels_of(field).topics or kind not in _ROLE_TYPES.get(
        field.role or FieldRole.NONE, (kind,)
    ):
        return _SCORED_AS.get(kind, kind).value
    return role


def base_scores(
    name: str, features: Callable[[Sequence[str]], np.ndarray], is_read: np.ndarray
) -> np.ndarray:
    """Each candidate's score. One that was not read from the page scores zero."""
    scorer = base_model()[name]
    own = scorer.scores(features(scorer.names)[is_read])
    scores = np.zeros(len(is_read))
    scores[is_read] = min(own.max(), _CEILING) - _EASY_GAP * np.log1p((own.max() - own) / _EASY_GAP)
    return scores


def fixed_scores(search: FieldSearch, rows: Mapping[str, int], table: np.ndarray) -> np.ndarray:
    """Memory counts in full only where it knows better, so that learning does no harm."""
    is_text, past = search.kind is FieldType.TEXT, search.history
    worth = _UNSURPRISED + (1 - _UNSURPRISED) * past.surprise
    # The base model knows a role's labels better than a few other senders' documents do.
    elsewhere = worth * (1 if search.labels.topics else 0.25 + 0.75 * past.trust)
    own = _OF_MEMORY_FOR_TEXT if is_text else _OF_MEMORY
    weights = (
        {name: worth * weight for name, weight in own.items()}
        | {name: elsewhere * weight for name, weight in _OF_OTHER_LAYOUTS.items()}
        | (_FIXED_FOR_TEXT if is_text else _FIXED)
    )
    present = [name for name in weights if name in rows]
    return np.array([weights[name] for name in present]) @ table[[rows[name] for name in present]]


@cache
def base_model() -> dict[str, Scorer]:
    return msgspec.json.decode(BASE_MODEL.read_bytes(), type=dict[str, Scorer])
