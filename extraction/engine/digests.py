"""Finds a confirmed document's values in its print, and keeps what that teaches."""

from collections import Counter
from contextlib import suppress
from decimal import Decimal, InvalidOperation

import msgspec
import numpy as np
from rapidfuzz import fuzz

from extraction.engine.candidates.amounts import AMBIGUOUS
from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.codes import currency_candidates
from extraction.engine.candidates.dates import ORDERS, orders_giving
from extraction.engine.candidates.options import options_for
from extraction.engine.candidates.spans import find_text
from extraction.engine.candidates.survey import Pool, Survey
from extraction.engine.evidence.labels import profile
from extraction.engine.evidence.places import Place
from extraction.engine.examples import Example
from extraction.engine.layout import Span, span_text
from extraction.engine.tables import learn_layout
from extraction.engine.text import fold
from extraction.engine.traces import Digest, Trace
from scoring.records import Box, Value
from scoring.schema import Field, FieldType, Schema
from scoring.values import NUMERIC, key_function, parse_date

_MAX_PLACES = 4
_MAX_REFUSED = 3


def remember(schema: Schema, example: Example) -> bytes:
    """The digest of a confirmed document, for `Memory`."""
    pages, record, locale = example.pages, example.record, schema.locale
    values = [(f, record.fields[f.name]) for f in schema.scalars if f.name in record.fields]
    survey = Survey(pages, schema, (), lambda: [_clues(field, value) for field, value in values])
    traces, marks = {}, {}
    orders: Counter[str] = Counter()
    for field, value in values:
        found = _locate(survey, field, value.value) if value else Pool([], [])
        negated = False
        if value and not found.places and field.type in NUMERIC and value.value.startswith("-"):
            found = _locate(survey, field, value.value[1:])
            negated = bool(found.places)
        traces[field.name] = _trace(survey, field, value, found, negated=negated)
        for candidate in found.candidates:
            text, meaning = candidate.span[0].figures, candidate.value or ""
            if field.type is FieldType.DATE:
                fitting = orders_giving(text, meaning, locale)
                orders.update(fitting if len(fitting) == 1 else ())
            elif field.type in NUMERIC and (printed := AMBIGUOUS.search(text)):
                marks[printed[1]] = "." in meaning
    tables = {
        table.name: layout
        for table in schema.tables
        if table.name in record.tables
        and (layout := learn_layout(table, pages, record.tables[table.name], locale))
    }
    order = max(orders, key=orders.__getitem__, default="")
    return msgspec.msgpack.encode(Digest(traces, tables, order, marks, survey.is_credit_note))


def _trace(
    survey: Survey, field: Field, value: Value | None, found: Pool, *, negated: bool
) -> Trace:
    key = key_function(field)
    if value and found.places and field.type is FieldType.TEXT:
        # A text's own spelling and place outweigh any hint, so nothing need be refused.
        found = _likeliest(found, {}, value)
        reading = found.candidates[0].text
        reading = "" if key(reading) == key(value.value) else reading
        return Trace(field.type, value.value, tuple(found.places), reading)
    options = options_for(survey, field)
    scores = dict(zip(options.places, options.prior, strict=False))
    likeliest = np.argsort(-options.prior[: len(options.places)])[:_MAX_REFUSED].tolist()
    if value and not found.places and field.type not in (FieldType.TEXT, FieldType.CHOICE):
        # The person may only have mended a misread digit, which says nothing against the place.
        mended = [
            at for at in likeliest if fuzz.ratio(options.candidates[at].value, value.value) >= 75
        ]
        return Trace(field.type, value.value, tuple(options.places[at] for at in mended[:1]))
    # What the hints would have put before the confirmed value is what the person turned down.
    bar = max([scores.get(place, 0) - 1 for place in found.places], default=0)
    wanted = key(value.value) if value else None
    starts = {(place.x0, place.y) for place in found.places}
    refused = [
        at
        for at in likeliest
        if options.prior[at] > bar
        and (options.places[at].x0, options.places[at].y) not in starts
        and key(options.candidates[at].value or "") != wanted
    ]
    named = refused and not found.places and profile(field).role == "supplier"
    return Trace(
        field.type,
        value.value if value else None,
        tuple(_likeliest(found, scores, value).places) if value else (),
        options.candidates[refused[0]].text if named else "",
        tuple(options.places[at] for at in refused),
        negated,
    )


def _likeliest(found: Pool, scores: dict[Place, float], value: Value) -> Pool:
    """The place that the person pointed at, then the best scored, then the outermost."""

    def merit(at: int) -> tuple[bool, int, int]:
        place = found.places[at]
        inside = min(place.page - 1, place.pages_after)
        return not _is_at(place, value.page, value.box), -round(scores.get(place, -9)), inside

    return found.only(sorted(range(len(found.places)), key=merit)[:_MAX_PLACES])


def _is_at(place: Place, page: int | None, box: Box | None) -> bool:
    if box is None or page != place.page:
        return False
    return box[0] - 0.02 <= place.x0 <= box[2] and box[1] - 0.01 <= place.y < box[3]


def _locate(survey: Survey, field: Field, value: str) -> Pool:
    """Everywhere that the value is printed."""
    key, sheet = key_function(field), survey.sheet

    def among(pool: Pool) -> Pool:
        keys = [key(candidate.value or "") for candidate in pool.candidates]
        return pool.only([at for at, own in enumerate(keys) if own == key(value)])

    if field.type in NUMERIC:
        return among(survey.amounts)
    if profile(field).role == "currency":
        currencies = currency_candidates(sheet, survey.locale)
        return survey.pool(
            [c for c in currencies if key(value) in (key(c.text), key(c.value or ""))]
        )
    if field.type is FieldType.CODE and (found := among(survey.codes)).places:
        return found
    if field.type is FieldType.DATE:
        spans: list[Span] = [
            (part,)
            for part in survey.date_parts
            if value in (parse_date(part.figures, survey.locale, order) for order in ORDERS)
        ]
    else:
        least = 100 if len(value) < 5 else 72 if field.type is FieldType.TEXT else 85
        matches = find_text(sheet, value, least)
        spans = [span for score, span in matches if score >= matches[0][0] - 3]
    return survey.pool([Candidate(value, span, span_text(span)) for span in spans])


def _clues(field: Field, value: Value | None) -> set[str]:
    """Folded words that point to the page of a long document on which the value stands."""
    if value is None:
        return set()
    clues = {fold(word) for word in f"{value.value} {value.text or ''}".split()}
    if field.type in NUMERIC:
        with suppress(InvalidOperation):
            clues |= {fold(f"{Decimal(value.value):.{places}f}") for places in (0, 2)}
    elif field.type is FieldType.DATE and value.value.count("-") == 2:
        year, month, day = value.value.split("-")
        clues |= {a + b + c for a, b in ((day, month), (month, day)) for c in (year, year[2:])}
    return clues | profile(field).last_words
