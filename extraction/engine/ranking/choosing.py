"""From a field's shortlist to its value, its alternatives and its confidence."""

from collections.abc import Iterator

import numpy as np

from extraction.engine.candidates.candidate import CERTAIN, PROPOSED_BY, Candidate
from extraction.engine.candidates.document import DocumentIndex
from extraction.engine.candidates.shortlist import Shortlist
from extraction.engine.evidence.labels import labels_of
from extraction.engine.locating import locate, placed
from extraction.engine.model import Model, Ranker, is_stale
from extraction.engine.ranking.confidence import (
    RankedValue,
    choices_of,
    describe_choice,
    untrained_calibration,
)
from extraction.engine.text import union
from scoring.parties import account_key, same_company
from scoring.records import E_INVOICE, Notice, Record, Value
from scoring.schema import Field, FieldRole, Schema

MAX_ALTERNATIVES = 3
# The most confidence that rests on an outside source which no model has learned to weigh.
UNLEARNED = 0.6
_LEAST_ALTERNATIVE = 1e-4
_COMPARED = (FieldRole.SUPPLIER, FieldRole.DOCUMENT_NUMBER, FieldRole.TOTAL, FieldRole.BANK_ACCOUNT)


def choose(
    document: DocumentIndex, field: Field, shortlist: Shortlist, model: Model | None
) -> tuple[Value | None, float]:
    """The value, or None for an empty field, and the chance that a reviewer leaves it so."""
    ranker = _ranker(field, model)
    if ranker:
        ranker.lexicon.apply(shortlist)
    scores = ranker.scores(shortlist) if ranker else shortlist.prior
    choices = choices_of(shortlist, field)
    first, *others = choices.ranked(scores)
    chosen = shortlist.candidates[first.at]
    if chosen.traits.get(CERTAIN):
        return _certain(document, field, shortlist, chosen, others) if chosen.value else None, 1.0
    calibration = ranker.calibration if ranker else untrained_calibration(field)
    odds = float(choices.terms(first) @ calibration)
    if ranker and model and model.critic and not is_stale(model):
        odds = model.critic.revise(describe_choice(field, shortlist.describe(first.at), odds))
    confidence = float(1 / (1 + np.exp(-np.clip(odds, -9, 9))))
    if _rests_on_a_stranger(shortlist, choices.keys, first, ranker):
        confidence = min(confidence, UNLEARNED)
    if chosen.value is None:
        return None, round(confidence, 4)
    # The alternatives share what doubt is left, in proportion to their own chances.
    scale = (1 - confidence) / max(1 - first.chance, 1e-12)
    alternatives = [
        _value(document, field, candidate, min(other.chance * scale, confidence))
        for other in others[: MAX_ALTERNATIVES + 1]
        if (candidate := shortlist.candidates[other.at]).value is not None
        and other.chance * scale > _LEAST_ALTERNATIVE
    ]
    value = _value(document, field, chosen, confidence)
    value.alternatives = tuple(alternatives[:MAX_ALTERNATIVES])
    return value, confidence


def disagreements(schema: Schema, record: Record) -> Iterator[Notice]:
    """Where a file's data says one thing and its print another."""
    for field in schema.scalars:
        value = record.fields[field.name]
        if field.role not in _COMPARED or not value or not value.alternatives:
            continue
        other = value.alternatives[0]
        if value.source == E_INVOICE and not value.box:
            message = (
                f"{field.title} is {value.value} in the e-invoice's data, "
                f"but the page shows {other.text}."
            )
            yield Notice("print-differs", message, (field.name,))
        elif (
            field.role is FieldRole.BANK_ACCOUNT
            and value.source == "payment-code"
            and not value.text
        ):
            message = f"The payment code pays to {value.value}, but the page shows {other.text}."
            yield Notice("print-differs", message, (field.name,))


def _ranker(field: Field, model: Model | None) -> Ranker | None:
    ranker = model.fields.get(field.name) if model else None
    if model and ranker and ranker.type is field.type:
        return ranker if is_stale(model) or ranker.role == labels_of(field).role else None
    return None


def _certain(
    document: DocumentIndex,
    field: Field,
    shortlist: Shortlist,
    chosen: Candidate,
    others: list[RankedValue],
) -> Value:
    """The e-invoice's value. Where it is not in print, what the print says is the alternative."""
    value = _value(document, field, chosen, 1.0)
    rival = shortlist.candidates[others[0].at] if others else None
    if not value.box and rival and rival.span and rival.value:
        is_same = account_key(rival.value) == account_key(value.value)
        if not is_same and not same_company(rival.value, value.value):
            value.alternatives = (_value(document, field, rival, 0.0),)
    return value


def _rests_on_a_stranger(
    shortlist: Shortlist, keys: list[str | None], first: RankedValue, ranker: Ranker | None
) -> bool:
    """Whether an unlearned outside source gives the value, where the print alone would not."""
    own = [c for c, key in zip(shortlist.candidates, keys, strict=True) if key == keys[first.at]]
    names = {PROPOSED_BY + (c.source or "") for c in own if c.traits.get("proposed")}
    if not names or (ranker and names.intersection(ranker.features)):
        return False
    unaided = np.where(shortlist.feature("proposed"), -np.inf, shortlist.prior)
    return keys[int((unaided - 1.5 * shortlist.feature("agreed")).argmax())] != keys[first.at]


def _value(document: DocumentIndex, field: Field, candidate: Candidate, confidence: float) -> Value:
    value = Value(candidate.value or "", confidence=round(confidence, 4), source=candidate.source)
    if span := candidate.span:
        value.text, value.page = candidate.text, span[0].cell.line.page.number
        value.box = union(part.box for part in span)
    elif candidate.source not in ("memory", "computed") and not field.options:
        spans = locate(document.layout, field, value.value, document.locale, exact=True)
        value = placed(value, spans[0]) if spans else value
    if candidate.mark and not value.box:
        value.page, value.box = candidate.mark
    return value
