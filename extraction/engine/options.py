"""Everything that one field of one document might be, with the evidence for each."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

import numpy as np
from rapidfuzz import fuzz, process

from extraction.engine.candidates import Candidate
from extraction.engine.labels import Profile, announced, mentions, profile
from extraction.engine.layout import span_confidence
from extraction.engine.places import Place
from extraction.engine.precedents import Precedents, weigh
from extraction.engine.printed_codes import code_traits, currency_candidates
from extraction.engine.printed_texts import (
    choice_candidates,
    known_candidates,
    mend,
    text_candidates,
)
from extraction.engine.priors import prior_weights
from extraction.engine.survey import Pool, Survey
from extraction.engine.text import fold
from extraction.engine.vocabulary import YOURS
from scoring.schema import Field, FieldType
from scoring.values import NUMERIC, key_function

MAX_OPTIONS = 40
_MAX_UNPRINTED = 4
_CODE_ROLES = ("invoice_number", "order_number", "supplier_tax_id", "iban")

Features = dict[str, np.ndarray]


@dataclass
class Options:
    """The first candidates are in print, one for each of `places`. The last is "empty"."""

    candidates: list[Candidate]
    places: list[Place]
    features: Features
    prior: np.ndarray

    def feature(self, name: str) -> np.ndarray:
        return self.features[name] if name in self.features else np.zeros(len(self.prior))


def search_type(field: Field) -> FieldType:
    """An identifier is looked for as one, even in a field that was declared as text."""
    return FieldType.CODE if profile(field).role in (*_CODE_ROLES, "currency") else field.type


def options_for(survey: Survey, field: Field) -> Options:
    own = profile(field)
    past = Precedents(field, survey.sheet, survey.neighbours)
    weights = prior_weights(search_type(field), own.role)
    pool = _printed(survey, field, own, past)
    features = pool.traits() | _label_features(pool, own) | _position_features(survey, pool)
    features |= past.agreement(pool.places) | _value_features(survey, field, pool, past)
    features["printed"] = np.ones(len(pool.places))
    features["known_sender"] = features["printed"] * past.trust * past.share(lambda t: t.places)
    best = np.sort(np.argsort(-_score(features, weights), kind="stable")[:MAX_OPTIONS])
    pool = pool.only(best.tolist())
    if search_type(field) is FieldType.TEXT:
        mend(survey.sheet, pool.candidates, own.role, past)
    rest = Pool([*_unprinted(field, past), _empty(field, past)], [])
    others = rest.traits()
    count = len(best) + len(rest.candidates)
    joined: Features = defaultdict(lambda: np.zeros(count, np.float32))
    for name, column in features.items():
        joined[name][: len(best)] = column[best]
    for name, column in others.items():
        joined[name][len(best) :] = column
    joined["similarity"][:] = past.similarity
    return Options(
        pool.candidates + rest.candidates, pool.places, dict(joined), _score(joined, weights)
    )


def _score(features: Features, weights: dict[str, float]) -> np.ndarray:
    names = [name for name in features if name in weights]
    return np.array([weights[name] for name in names]) @ np.array(
        [features[name] for name in names]
    )


def _printed(survey: Survey, field: Field, own: Profile, past: Precedents) -> Pool:
    labels = {label for place in past.places for label in (place.left, place.above) if label}

    def wanted(place: Place) -> bool:
        return any(label in labels or own.match(label)[0] for label in (place.left, place.above))

    sheet, kind = survey.sheet, search_type(field)
    if kind is FieldType.DATE:
        return survey.dates.thinned(wanted)
    if kind in NUMERIC:
        pool = survey.amounts.thinned(wanted)
        return _negated(pool) if _books_as_negative(survey, past) else pool
    if own.role == "currency":
        currencies = currency_candidates(sheet, survey.locale)
        signs = {trace.value for trace in past.traces}
        for candidate in currencies:
            if candidate.text in signs or candidate.text in field.choices:
                candidate.value = candidate.text
        return survey.pool([c for c in currencies if not field.choices or c.value in field.choices])
    if kind is FieldType.CHOICE:
        return survey.pool(choice_candidates(sheet, field))
    spans = text_candidates(sheet, field, own, past)
    if kind is FieldType.CODE:
        pool = survey.codes.thinned(wanted)
        taken = {candidate.span for candidate in pool.candidates}
        free = [c for c in spans if c.span not in taken and len(c.span) < 3 and len(c.text) < 48]
        for candidate in free:
            candidate.traits = code_traits(candidate.span[0]) | {
                "free_span": candidate.text.count(" ") ** 0.5
            }
        return pool + survey.pool(free)
    key = key_function(field)
    distinct = {
        (c.span, key(c.value or "")): c for c in spans + known_candidates(sheet, field, past)
    }
    survey.wording.add_traits(distinct.values())
    return survey.pool(list(distinct.values()))


def _books_as_negative(survey: Survey, past: Precedents) -> bool:
    """Whether people turn the printed sign round on documents of this kind from this sender."""
    alike = [
        (neighbour, trace)
        for neighbour, trace in zip(past.neighbours, past.traces, strict=True)
        if trace.places and neighbour.digest.credit_note == survey.is_credit_note
    ]
    shares = weigh([neighbour for neighbour, _ in alike])
    turned = sum(share for share, (_, trace) in zip(shares, alike, strict=True) if trace.negated)
    return turned > 0.5 and (survey.is_credit_note or past.trust > 0.9)


def _negated(pool: Pool) -> Pool:
    """Amounts that were printed with no sign, as negative."""
    negative = [
        Candidate(str(-Decimal(c.value)), c.span, c.text, c.traits)
        if c.value and Decimal(c.value) > 0
        else c
        for c in pool.candidates
    ]
    return Pool(negative, pool.places)


def _label_features(pool: Pool, own: Profile) -> Features:
    rows = []
    for candidate, place in zip(pool.candidates, pool.places, strict=True):
        left, rival_left = own.match(place.left)
        above, rival_above = own.match(place.above)
        # A label on the left has the first claim, and one far above a weak one.
        reach = (1, 0.4, 0.25, 0.2)[place.depth] * (1 - 0.7 * max(left, rival_left))
        ends = candidate.traits.get("range_start", 0) - candidate.traits.get("range_end", 0)
        fit = ends * own.range_side
        rows.append((
            left * (1 if place.skipped == 0 or fit > 0 or own.is_money else 0.6), rival_left,
            above * reach, rival_above * reach, min(place.skipped, 3) * (fit <= 0 and place.left != ""), fit > 0, fit < 0,
            0 if place.left else _label_adrift(candidate, own),
                _is_buyers(candidate, place) if own.role == "supplier_tax_id" else 0,
        ))  # fmt: skip
    names = "label_left rival_left label_above rival_above skips range_fits range_misfits label_adrift near_buyer"
    return _columns(names, rows)


def _label_adrift(candidate: Candidate, own: Profile) -> float:
    """On a crooked photograph a label ends up a line above or below its value, and alone."""
    cell = candidate.span[0].cell
    lines = (cell.line.neighbour(step) for step in (-1, 1))
    labels = [line.cells[0] for line in lines if line and len(line.cells) == 1]
    return max(
        (
            own.match(" ".join(label.terms[-4:]))[0]
            for label in labels
            if label.right < cell.left and not label.text[-1].isdigit()
        ),
        default=0,
    )


def _is_buyers(candidate: Candidate, place: Place) -> bool:
    if mentions(place.left, "buyer") or not YOURS.isdisjoint(place.left.split()):
        return True
    cell = candidate.span[0].cell
    block = islice(
        cell.stacked(
            -1,
            cell.line.cells[max(cell.index - 1, 0)].left
            if cell.text == candidate.text
            else cell.left,
            cell.right,
        ),
        6,
    )
    return any(announced(" ".join(upper.terms[:4]))[0] == "buyer" for upper in block)


def _position_features(survey: Survey, pool: Pool) -> Features:
    sheet = survey.sheet
    rows = []
    for candidate, place in zip(pool.candidates, pool.places, strict=True):
        cell = candidate.span[0].cell
        rows.append((
            place.x0, place.x1, place.y, np.log1p(place.line), place.page > sheet.first_page,
            place.pages_after == 0, min(cell.size / sheet.size, 3), min(len(cell.line.cells), 10) / 5,
            cell.after is None, not place.left, min(len(candidate.text), 60) / 20, 1 - span_confidence(candidate.span),
        ))  # fmt: skip
    return _columns(
        "x0 x1 y line later_page last_page size crowded ends_line unlabelled characters ocr_doubt",
        rows,
    )


def _value_features(survey: Survey, field: Field, pool: Pool, past: Precedents) -> Features:
    key = key_function(field)
    keys = [key(candidate.value or "") for candidate in pool.candidates]
    features = {}
    if field.type is FieldType.TEXT:
        everything = survey.sheet.everything
        counts = [everything.count(fold(c.text)) if len(c.text) > 3 else 1 for c in pool.candidates]
    else:
        counts = list(map(Counter(keys).__getitem__, keys))
    features["repeats"] = np.log(np.clip(counts, 1, 6))
    if field.type in NUMERIC or field.type is FieldType.DATE:
        return features
    shares: dict[str, float] = defaultdict(float)
    times: Counter[str] = Counter()
    for trace, weight in zip(past.traces, past.weights, strict=True):
        if trace.value:
            shares[key(trace.value)] += weight
            times[key(trace.value)] += 1
    if field.type is FieldType.CODE:
        # An identifier that was seen once is more likely a reference to that document.
        shares = {
            known: share for known, share in shares.items() if times[known] > 1 or len(known) > 8
        }
    features["known"] = np.array([k in shares for k in keys], float)
    features["known_share"] = np.array([shares.get(k, 0) for k in keys], float)
    features["known_times"] = np.log1p([times[k] for k in keys])
    if field.type is FieldType.TEXT and shares and keys:
        read = [key(candidate.text) for candidate in pool.candidates]
        pairs = Counter((key(t.reading or t.value), key(t.value)) for t in past.traces if t.value)
        readings = Counter(reading for reading, _ in pairs.elements())
        features["reading_share"] = np.array(
            [pairs[r, k] / (readings[r] + 0.5) for r, k in zip(read, keys, strict=True)]
        )
        # Where people have confirmed several spellings of one text, the commonest is the likeliest.
        alike = process.cdist(list(times), list(times), scorer=fuzz.ratio) >= 90
        leads = dict(
            zip(times, list(times.values()) / (alike @ list(times.values()) + 0.5), strict=True)
        )
        features["known_lead"] = np.array([leads.get(k, 0) for k in keys], float)
        near = process.cdist(read, list(shares), scorer=fuzz.ratio, score_cutoff=70)
        features["known_near"] = np.maximum(near.max(axis=1) - 70, 0) / 30
        features["respelling"] = (
            np.array([1 - fuzz.ratio(*pair) / 100 for pair in zip(read, keys, strict=True)]) * 10
        )
        features["nearest_known"] = features["known"] * (
            features["respelling"] <= (100.01 - near.max(axis=1)) / 10
        )
    return features


def _unprinted(field: Field, past: Precedents) -> list[Candidate]:
    """Values that people gave to this sender's documents though they are not in print."""
    if field.type in NUMERIC or field.type is FieldType.DATE:
        return []
    shares: dict[str, float] = defaultdict(float)
    times: Counter[str] = Counter()
    for trace, weight in zip(past.traces, past.weights, strict=True):
        if trace.value and (not trace.places or field.type is FieldType.CHOICE):
            shares[trace.value] += weight * past.trust
            times[trace.value] += 1
    repeated = field.type is not FieldType.CODE or profile(field).role == "currency"
    return [
        Candidate(value, traits={"unprinted": 1, "was_unprinted": share}, remembered=True)
        for value, share in sorted(shares.items(), key=lambda item: -item[1])[:_MAX_UNPRINTED]
        if share > 0.02 and (repeated or times[value] > 1)
    ]


def _empty(field: Field, past: Precedents) -> Candidate:
    empty = [trace.value is None for trace in past.traces]
    return Candidate(
        None,
        traits={
            "empty": 1,
            "required": field.required,
            "was_empty": past.trust * past.share(lambda trace: trace.value is None),
            "often_empty": sum(empty) / (len(empty) + 1),
        },
    )


def _columns(names: str, rows: list) -> Features:
    table = np.array(rows, float).reshape(len(rows), names.count(" ") + 1)
    return dict(zip(names.split(), table.T, strict=True))
