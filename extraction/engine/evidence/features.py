"""Evidence from the page itself: a candidate's labels, its position and how often it occurs."""

from collections import Counter
from itertools import islice
from math import log1p

import numpy as np

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.survey import Pool
from extraction.engine.evidence.labels import Profile, announced, mentions
from extraction.engine.evidence.places import Place
from extraction.engine.evidence.vocabulary import YOURS
from extraction.engine.layout import Cell, Sheet, span_confidence
from extraction.engine.text import fold
from scoring.schema import Field, FieldType
from scoring.values import key_function

Features = dict[str, np.ndarray]

# What a label above is worth, by the number of cells in between.
_REACH = (1, 0.4, 0.25, 0.2)


def page_features(sheet: Sheet, field: Field, own: Profile, pool: Pool) -> Features:
    rows = [
        _labels(candidate, place, own) | _position(sheet, candidate, place)
        for candidate, place in zip(pool.candidates, pool.places, strict=True)
    ]
    table = np.array([list(row.values()) for row in rows], float)
    features = dict(zip(rows[0], table.T, strict=True)) if rows else {}
    return features | {"repeats": np.log(np.clip(_repeats(sheet, field, pool), 1, 6))}


def _labels(candidate: Candidate, place: Place, own: Profile) -> dict[str, float]:
    left, rival_left = own.match(place.left)
    above, rival_above = own.match(place.above)
    # A label on the left has the first claim.
    reach = _REACH[place.depth] * (1 - 0.7 * max(left, rival_left))
    traits, cell = candidate.traits, candidate.span[0].cell
    fit = own.range_side * (traits.get("range_start", 0) - traits.get("range_end", 0))
    skips = min(place.skipped, 3) if place.left and fit <= 0 else 0
    return {
        "label_left": left * (0.6 if skips and not own.is_money else 1),
        "rival_left": rival_left,
        "label_above": above * reach,
        "rival_above": rival_above * reach,
        "skips": skips,
        "range_fits": fit > 0,
        "range_misfits": fit < 0,
        "label_adrift": 0 if place.left else _label_adrift(cell, own),
        "near_buyer": own.role == "supplier_tax_id" and _is_buyers(candidate, place),
    }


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


def _position(sheet: Sheet, candidate: Candidate, place: Place) -> dict[str, float]:
    cell = candidate.span[0].cell
    return {
        "printed": 1,
        "x0": place.x0,
        "x1": place.x1,
        "y": place.y,
        "line": log1p(place.line),
        "later_page": place.page > sheet.first_page,
        "last_page": place.pages_after == 0,
        "size": min(cell.size / sheet.size, 3),
        "crowded": min(len(cell.line.cells), 10) / 5,
        "ends_line": cell.after is None,
        "unlabelled": not place.left,
        "characters": min(len(candidate.text), 60) / 20,
        "ocr_doubt": 1 - span_confidence(candidate.span),
    }


def _repeats(sheet: Sheet, field: Field, pool: Pool) -> list[int]:
    if field.type is FieldType.TEXT:
        texts = [fold(candidate.text) for candidate in pool.candidates]
        return [sheet.everything.count(text) if len(text) > 3 else 1 for text in texts]
    key = key_function(field)
    keys = [key(candidate.value or "") for candidate in pool.candidates]
    counts = Counter(keys)
    return [counts[one] for one in keys]
