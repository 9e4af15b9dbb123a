"""Evidence from the page itself: a candidate's labels, its position and how often it occurs."""

from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
from rapidfuzz import fuzz

from extraction.engine.caching import cached_on_first
from extraction.engine.candidates.pool import CandidatePool
from extraction.engine.evidence.columns import Features
from extraction.engine.evidence.label_classes import CLASSES, CONCEPTS, announced, label_vector
from extraction.engine.evidence.labels import FieldLabels
from extraction.engine.evidence.places import by_attribute, heading_of, label_of
from extraction.engine.layout import Layout, TextRun, TextSlice, span_confidence
from extraction.engine.structure import block_of, gap_between, label_beside
from extraction.engine.text import fold, shape, terms
from scoring.schema import FieldType
from scoring.values import NUMERIC

# What a label above is worth, by the number of runs in between.
_REACH = np.array([1, 0.4, 0.25, 0.2])
_MEANINGS = (*CLASSES, *(f"word {concept}" for concept in CONCEPTS))
_SIDES = ("left", "above", "heading", "beside", "right")


class PageEvidence:
    """The evidence for a pool of candidates. Most of it is the same for every field."""

    def __init__(self, layout: Layout, pool: CandidatePool, kind: FieldType) -> None:
        self._pool, self._places = pool, by_attribute(pool.places)
        places, starts = self._places, [candidate.span[0] for candidate in pool.candidates]
        is_figure = kind is not FieldType.TEXT
        self._labels = {
            "left": places["left"],
            "above": places["above"],
            "heading": [
                heading_of(start) if is_figure else _block_heading(start.cell) for start in starts
            ],
            "beside": [
                _beside(start, left) for start, left in zip(starts, places["left"], strict=True)
            ],
            "right": [_following(candidate.span[-1]) for candidate in pool.candidates],
        }
        self._in_totals = np.array([announced(left).name == "total" for left in places["left"]])
        self._opens_cell = np.array([start.start == 0 for start in starts])
        self._shared = pool.traits() | _position(layout, pool, places) | _closeness(starts, places)
        self._shared["repeats"] = np.log(np.clip(_repeats(layout, kind, pool), 1, 6))

    def features(self, own: FieldLabels) -> Features:
        features = self._shared | self._own_labels(own)
        if not own.topics:
            for side in _SIDES:
                table = np.array(list(map(label_vector, self._labels[side]))).T
                table *= _REACH.take(self._places["depth"]) if side == "above" else 1
                used = np.flatnonzero(table.any(axis=1)).tolist()
                features |= {f"{side}: {_MEANINGS[at]}": table[at] for at in used}
        else:
            features |= self._by_logic(own, features)
        if own.examples:
            features |= _like_examples(own.examples, self._pool)
        return features

    def _by_logic(self, own: FieldLabels, features: Features) -> Features:
        """What follows from the name of a field that has no role."""
        if own.type not in NUMERIC:
            texts = (" ".join(terms(c.text)[:8]) for c in self._pool.candidates)
            logic = {"own_name": np.array([own.match(text)[0] > 0.85 for text in texts])}
            if own.shape:
                fits = np.array([bool(own.shape.fullmatch(c.text)) for c in self._pool.candidates])
                logic |= {"right_shape": fits, "wrong_shape": ~fits}
            return logic
        pairs = list(zip(self._labels["left"], self._labels["heading"], strict=True))
        crossed = np.array(
            [own.match(f"{left} {top}")[0] * bool(left and top) for left, top in pairs]
        )
        alone = np.maximum(features["label_left"], features["label_heading"])
        is_sum = np.array([announced(left).name in ("total", "subtotal") for left, _ in pairs])
        is_row = ~is_sum * (features["label_left"] == 0) * ~features["unlabelled"]
        percent = features.get("percent", np.zeros(len(pairs)))
        is_rate = own.is_about("percent", "rate")
        return {
            # In a grid, the row's label and the column's heading may each give half of a name.
            "crossed": np.maximum(crossed - alone, 0),
            "sums_its_column": is_sum * features["label_heading"] * own.is_about("total"),
            "part_of_its_total": is_row * own.is_about("total"),
            "wrong_unit": percent * (not is_rate and own.is_about("amount", "total")),
            "right_unit": percent * is_rate * (alone > 0),
        }

    def _own_labels(self, own: FieldLabels) -> Features:
        labels = chain.from_iterable(self._labels[side] for side in _SIDES)
        matches = np.fromiter(chain.from_iterable(map(own.match, labels)), float)
        sides = matches.reshape(len(_SIDES), -1, 2).swapaxes(1, 2)
        (left, rival_left), (above, rival_above), (heading, _), (beside, _), (right, _) = sides
        depth, shared = np.array(self._places["depth"]), self._shared
        # Right under its own heading, what stands on its left is another column's value.
        headed = (above >= 0.75) & (depth == 0) & self._opens_cell & (shared["left_colon"] == 0)
        rival_left = rival_left * np.where(headed, 0.3, 1)
        # Otherwise a label on the left has the first claim.
        reach = _REACH.take(depth) * (1 - 0.7 * np.maximum(left, rival_left))
        nothing = np.zeros(len(left))
        fit = own.range_side * (
            shared.get("range_start", nothing) - shared.get("range_end", nothing)
        )
        labelled = np.array(list(map(bool, self._places["left"])))
        skips = np.minimum(self._places["skipped"], 3) * (labelled & (fit <= 0) & ~headed)
        # In a row of totals, the heading says which of them it is.
        skips = skips * ~((heading >= 0.9) & self._in_totals)
        best = np.maximum.reduce([left * 0.8**skips, above * reach, beside * 0.8])
        return {
            "label_left": left
            if own.type is FieldType.AMOUNT
            else np.where(skips, 0.6 * left, left),
            "rival_left": rival_left,
            "label_above": above * reach,
            "rival_above": rival_above * reach,
            "label_heading": heading,
            "label_adrift": beside,
            "label_right": right,
            "label_best": best,
            "label_behind": best - best.max(),
            "headed": headed,
            "skips": skips,
            "range_fits": fit > 0,
            "range_misfits": fit < 0,
            "unlabelled": ~labelled,
        }


def _beside(start: TextSlice, left: str) -> str:
    cell = start.cell
    is_open = start.start == 0 and (
        not left or (cell.before and cell.left - cell.before.right > 0.2)
    )
    return label_of(label.terms) if is_open and (label := label_beside(cell)) else ""


@cached_on_first
def _block_heading(cell: TextRun) -> str:
    block = block_of(cell)
    upper = block[: block.index(cell)]
    top = next((near for near in reversed(upper) if near.text[-1] == ":"), block[0])
    return label_of(top.terms[:7]) if top is not cell else ""


def _following(end: TextSlice) -> str:
    """A few words after the value, which some languages put there: "am 6.12. fällig"."""
    return " ".join(terms(end.cell.text[end.end : end.end + 24])[:2])


def _closeness(starts: list[TextSlice], places: dict[str, Any]) -> Features:
    """How closely each candidate is bound to the print on its left and above it."""
    leads, gaps, drops, stacked, larger = [], [], [], [], []
    for cell, start, _ in starts:
        before, above = cell.before, cell.above
        leads.append(cell.text[:start].rstrip(" #") if start else before.text if before else "")
        gaps.append(0 if start or not before else cell.left - before.right)
        drops.append(min(max(gap_between(above, cell), 0), 4) / 4 if above else 1)
        larger.append([cell.size / (near or cell).size for near in (above, cell.below)])
        stacked.append(bool(above and above.text[-1].isdigit()))
    return {
        "left_colon": np.array([lead.endswith((":", "：")) for lead in leads]),
        "left_gap": np.array(gaps),
        "inside_cell": np.array([start.start > 0 for start in starts]),
        "gap_above": np.array(drops),
        "under_figure": np.array(stacked),
        # A form's captions are in smaller print than what is filled in under them.
        "larger_than_above": np.array([own[0] > 1.15 for own in larger]),
        "smaller_than_below": np.array([own[1] < 0.87 for own in larger]),
        "opens_words": np.array([_opens_words(start) for start in starts]),
        "left_words": np.array([label.count(" ") for label in places["left"]]) / 5,
    }


def _opens_words(part: TextSlice) -> bool:
    """As the number of a box or a paragraph does."""
    return part.start == 0 and part.end < 4 and len(part.cell.text) > 9 and part.text[0].isdigit()


def _position(layout: Layout, pool: CandidatePool, places: dict[str, Any]) -> Features:
    cells = [candidate.span[0].cell for candidate in pool.candidates]
    return {
        "printed": np.ones(len(cells)),
        "x0": np.array(places["x0"]),
        "x1": np.array(places["x1"]),
        "y": np.array(places["y"]),
        "line": np.log1p(np.minimum(places["line"], 12)),
        "later_page": np.array(places["page"]) > layout.first_page,
        "last_page": np.array(places["pages_after"]) == 0,
        "size": np.minimum(np.array([cell.size for cell in cells]) / layout.size, 3),
        "crowded": np.minimum([len(cell.line.cells) for cell in cells], 10) / 5,
        "ends_line": np.array([cell.after is None for cell in cells]),
        "characters": np.minimum([len(candidate.text) for candidate in pool.candidates], 60) / 20,
        "ocr_doubt": 1 - np.array([span_confidence(c.span) for c in pool.candidates]),
    }


def _repeats(layout: Layout, kind: FieldType, pool: CandidatePool) -> list[int]:
    if kind is FieldType.TEXT:
        texts = [fold(candidate.text) for candidate in pool.candidates]
        return [layout.everything.count(text) if len(text) > 3 else 1 for text in texts]
    keys = [fold(candidate.value or "") for candidate in pool.candidates]
    counts = Counter(keys)
    return [counts[one] for one in keys]


def _like_examples(examples: tuple[str, ...], pool: CandidatePool) -> Features:
    texts = [candidate.value or "" for candidate in pool.candidates]
    shapes = [max(fuzz.ratio(shape(text), shape(one)) for one in examples) for text in texts]
    letters = [max(fuzz.ratio(fold(text), fold(one)) for one in examples) for text in texts]
    return {
        "example_shape": np.maximum(np.array(shapes) - 60, 0) / 40,
        "example_unlike": np.array(shapes) < 50,
        "example_letters": np.maximum(np.array(letters) - 60, 0) / 40,
    }
