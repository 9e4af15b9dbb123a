"""Evidence from the page itself: a candidate's labels, its position and how often it occurs."""

from collections import Counter
from itertools import chain, islice
from typing import Any

import numpy as np

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.survey import Pool
from extraction.engine.evidence.columns import Features
from extraction.engine.evidence.labels import Profile, announced, mentions
from extraction.engine.evidence.places import Place, by_attribute
from extraction.engine.evidence.vocabulary import YOURS
from extraction.engine.layout import Cell, Sheet, span_confidence
from extraction.engine.text import fold
from scoring.schema import Field, FieldType
from scoring.values import key_function

# What a label above is worth, by the number of cells in between.
_REACH = np.array([1, 0.4, 0.25, 0.2])


def page_features(sheet: Sheet, field: Field, own: Profile, pool: Pool) -> Features:
    if not pool.places:
        return {"repeats": np.zeros(0)}
    traits, places = pool.traits(), by_attribute(pool.places)
    repeats = np.log(np.minimum(np.maximum(_repeats(sheet, field, pool), 1), 6))
    return (
        traits
        | _labels(own, pool, places, traits)
        | _position(sheet, pool, places)
        | {"repeats": repeats}
    )


def _labels(own: Profile, pool: Pool, places: dict[str, Any], traits: Features) -> Features:
    matches = np.fromiter(
        chain.from_iterable(map(own.match, places["left"] + places["above"])), float
    )
    (left, rival_left), (above, rival_above) = matches.reshape(2, -1, 2).swapaxes(1, 2)
    # Right under its own heading, what stands on its left is another column's value and no label.
    opens_cell = np.array([candidate.span[0].start == 0 for candidate in pool.candidates])
    headed = (above >= 0.75) & (np.array(places["depth"]) == 0) & opens_cell & (not own.role)
    rival_left = rival_left * ~headed
    # Otherwise a label on the left has the first claim.
    reach = _REACH.take(places["depth"]) * (1 - 0.7 * np.maximum(left, rival_left))
    nothing = np.zeros(len(left))
    fit = own.range_side * (traits.get("range_start", nothing) - traits.get("range_end", nothing))
    labelled = np.array(list(map(bool, places["left"])))
    skips = np.minimum(places["skipped"], 3) * (labelled & (fit <= 0) & ~headed)
    adrift = [
        0 if label else _label_adrift(candidate.span[0].cell, own)
        for candidate, label in zip(pool.candidates, places["left"], strict=True)
    ]
    features = {
        "label_left": left if own.is_money else np.where(skips, 0.6 * left, left),
        "rival_left": rival_left,
        "label_above": above * reach,
        "rival_above": rival_above * reach,
        "skips": skips,
        "range_fits": fit > 0,
        "range_misfits": fit < 0,
        "label_adrift": np.array(adrift),
        "unlabelled": ~labelled,
    }
    if own.role == "supplier_tax_id":
        features["near_buyer"] = np.array(list(map(_is_buyers, pool.candidates, pool.places)))
    return features


def _label_adrift(cell: Cell, own: Profile) -> float:
    """On a crooked photograph a label ends up a line above or below its value, and alone."""
    best = 0.0
    for line in (cell.line.neighbour(-1), cell.line.neighbour(1)):
        if line and len(line.cells) == 1:
            label = line.cells[0]
            if label.right < cell.left and not label.text[-1].isdigit():
                best = max(best, own.match(" ".join(label.terms[-4:]))[0])
    return best


def _is_buyers(candidate: Candidate, place: Place) -> bool:
    if mentions(place.left, "buyer") or not YOURS.isdisjoint(place.left.split()):
        return True
    cell, start, _ = candidate.span[0]
    labelled = cell if start else cell.before or cell
    block = islice(cell.stacked(-1, labelled.left, cell.right), 6)
    return any(announced(" ".join(upper.terms[:4]))[0] == "buyer" for upper in block)


def _position(sheet: Sheet, pool: Pool, places: dict[str, Any]) -> Features:
    cells = [candidate.span[0].cell for candidate in pool.candidates]
    return {
        "printed": np.ones(len(cells)),
        "x0": np.array(places["x0"]),
        "x1": np.array(places["x1"]),
        "y": np.array(places["y"]),
        "line": np.log1p(places["line"]),
        "later_page": np.array(places["page"]) > sheet.first_page,
        "last_page": np.array(places["pages_after"]) == 0,
        "size": np.minimum(np.array([cell.size for cell in cells]) / sheet.size, 3),
        "crowded": np.minimum([len(cell.line.cells) for cell in cells], 10) / 5,
        "ends_line": np.array([cell.after is None for cell in cells]),
        "characters": np.minimum([len(candidate.text) for candidate in pool.candidates], 60) / 20,
        "ocr_doubt": 1
        - np.array([span_confidence(candidate.span) for candidate in pool.candidates]),
    }


def _repeats(sheet: Sheet, field: Field, pool: Pool) -> list[int]:
    if field.type is FieldType.TEXT:
        texts = [fold(candidate.text) for candidate in pool.candidates]
        return [sheet.everything.count(text) if len(text) > 3 else 1 for text in texts]
    key = key_function(field)
    keys = [key(candidate.value or "") for candidate in pool.candidates]
    counts = Counter(keys)
    return [counts[one] for one in keys]
