"""Gathers the print that one field might be, by the kind of value that it holds."""

import re
from decimal import Decimal

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.codes import code_traits, currency_candidates
from extraction.engine.candidates.known_values import KnownValues
from extraction.engine.candidates.survey import Pool, Survey
from extraction.engine.candidates.texts import (
    choice_candidates,
    text_candidates,
)
from extraction.engine.evidence.labels import CODE_ROLES, announced, profile
from extraction.engine.evidence.places import Place
from extraction.engine.evidence.precedents import Precedents, weigh
from extraction.engine.text import terms
from scoring.schema import Field, FieldType
from scoring.values import NUMERIC

_PLAIN_CODE = re.compile(r"[\w./-]*\d{4}[\w./-]*")


def search_type(field: Field) -> FieldType:
    """An identifier is looked for as one, even in a field that was declared as text."""
    return FieldType.CODE if profile(field).role in CODE_ROLES else field.type


def printed_candidates(survey: Survey, field: Field, past: Precedents, known: KnownValues) -> Pool:
    own = profile(field)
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
    if kind is FieldType.CODE:
        pool = survey.codes.thinned(wanted)
        return pool if _has_plain_codes(past) else pool + _free_codes(survey, field, past, pool)
    spans = text_candidates(sheet, field, own, past)
    distinct = {(c.span, known.key(c.value or "")): c for c in spans + known.in_print(sheet)}
    return survey.pool(list(distinct.values()))


def _has_plain_codes(past: Precedents) -> bool:
    """Whether the sender is known, and its codes have always been one word around a number."""
    values = [trace.value for trace in past.traces if trace.value]
    return past.trust == 1 and len(values) > 2 and all(map(_PLAIN_CODE.fullmatch, values))


def _free_codes(survey: Survey, field: Field, past: Precedents, found: Pool) -> Pool:
    """Any short print where the field is expected, though it does not look like a code."""
    taken = {candidate.span for candidate in found.candidates}
    spans = text_candidates(survey.sheet, field, profile(field), past)
    free = [c for c in spans if c.span not in taken and len(c.span) < 3 and len(c.text) < 48]
    # In a row of headings, what follows one label is the next label.
    free = [c for c in free if any(map(str.isdigit, c.text)) or not _is_label(c.text)]
    for candidate in free:
        spaces = candidate.text.count(" ")
        candidate.traits = code_traits(candidate.span[0]) | {"free_span": spaces**0.5}
    return survey.pool(free)


def _is_label(text: str) -> bool:
    return announced(" ".join(terms(text)))[1] > 0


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
