"""Finds a confirmed document's values in its print, and keeps what that teaches."""

from collections import Counter
from contextlib import suppress
from decimal import Decimal, InvalidOperation

import msgspec
import numpy as np
from msgspec.structs import replace
from rapidfuzz import fuzz

from extraction.engine.candidates.amounts import AMBIGUOUS
from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.dates import orders_giving
from extraction.engine.candidates.document import DocumentIndex
from extraction.engine.candidates.pool import CandidatePool
from extraction.engine.candidates.search import FieldSearch
from extraction.engine.candidates.shortlist import Shortlist, shortlist_for
from extraction.engine.evidence.labels import labels_of
from extraction.engine.evidence.places import Place
from extraction.engine.examples import Example
from extraction.engine.layout import span_text
from extraction.engine.locating import locate
from extraction.engine.summaries import FieldSummary, LayoutSummary
from extraction.engine.tables import learn_layout
from extraction.engine.text import fold
from scoring.records import Box, Value
from scoring.schema import Field, FieldRole, FieldType, Schema
from scoring.values import NUMERIC, is_decimal, key_function, parse_amount

_MAX_PLACES = 4
_MAX_REFUSED = 3
_SENDER = Field("supplier", FieldType.TEXT, role=FieldRole.SUPPLIER)
# A name that scores within this of the best may as well be the sender's.
_NEAR_BEST = 2.5


def remember(schema: Schema, example: Example) -> bytes:
    """The digest of a confirmed document, for `Memory`: its `LayoutSummary`, encoded."""
    pages, record, locale = example.pages, example.record, schema.locale
    known = [f for f in schema.scalars if f.name in record.fields and not f.formula]
    values = [(field, record.fields[field.name]) for field in known]
    document = DocumentIndex(pages, schema, (), lambda: [_clues(*pair) for pair in values])
    summaries, marks = {}, {}
    orders: Counter[str] = Counter()
    for field, value in values:
        found = _in_print(document, field, value.value) if value else CandidatePool([], [])
        summaries[field.name] = _summarise(document, field, value, found)
        for candidate in found.candidates:
            text, meaning = candidate.span[0].figures, candidate.value or ""
            is_number = field.type in NUMERIC and is_decimal(meaning)
            if field.type is FieldType.DATE:
                fitting = orders_giving(text, meaning, locale)
                orders.update(fitting if len(fitting) == 1 else ())
            elif is_number and (printed := AMBIGUOUS.search(text)):
                marks[printed[1]] = abs(Decimal(meaning)) < 1000
    tables = {
        table.name: layout
        for table in schema.tables
        if table.name in record.tables
        and (layout := learn_layout(table, pages, record.tables[table.name], locale))
    }
    order = max(orders, key=orders.__getitem__, default="")
    letterhead = _letterhead(document, summaries)
    summary = LayoutSummary(summaries, tables, order, marks, document.is_credit_note, letterhead)
    return msgspec.msgpack.encode(summary)


def _in_print(document: DocumentIndex, field: Field, value: str) -> CandidatePool:
    spans = locate(document.layout, field, value, document.locale)
    return document.pool([Candidate(value, span, span_text(span)) for span in spans])


def _letterhead(
    document: DocumentIndex, summaries: dict[str, FieldSummary]
) -> tuple[tuple[str, Place], ...]:
    """The confirmed supplier as it is printed, or else each name that may be the sender's."""
    field = document.schema.field_with(FieldRole.SUPPLIER)
    own = summaries.get(field.name) if field else None
    if own and own.value and own.places:
        return ((own.reading or own.value, own.places[0]),)
    shortlist = shortlist_for(FieldSearch(document, _SENDER))
    scores = shortlist.prior[: len(shortlist.places)]
    best = [at for at in np.argsort(-scores)[:3] if scores[at] > scores.max() - _NEAR_BEST]
    return tuple((shortlist.candidates[at].text, shortlist.places[at]) for at in best)


def _summarise(
    document: DocumentIndex, field: Field, value: Value | None, found: CandidatePool
) -> FieldSummary:
    if field.role is FieldRole.DOCUMENT_KIND:
        # A sender's credit notes look like its invoices, so only the title can tell.
        return FieldSummary(field.type, value.value if value else None)
    shortlist, key = shortlist_for(FieldSearch(document, field)), key_function(field)
    odds, wanted = np.exp(shortlist.prior), value and key(value.value)
    right = [(c.value and key(c.value)) == wanted for c in shortlist.candidates]
    foreseen = round(float(odds @ right / odds.sum()), 2)
    return replace(_places(document, field, value, found, shortlist), foreseen=foreseen)


def _places(
    document: DocumentIndex,
    field: Field,
    value: Value | None,
    found: CandidatePool,
    shortlist: Shortlist,
) -> FieldSummary:
    key = key_function(field)
    if value and found.places and field.type is FieldType.TEXT:
        # A text's own spelling and place outweigh any hint, so nothing need be refused.
        found = _likeliest(found, {}, value)
        reading = found.candidates[0].text
        reading = "" if key(reading) == key(value.value) else reading
        return FieldSummary(field.type, value.value, tuple(found.places), reading)
    candidates, places, prior = shortlist.candidates, shortlist.places, shortlist.prior
    scores = dict(zip(places, prior, strict=False))
    likeliest = np.argsort(-prior[: len(places)])[:_MAX_REFUSED].tolist()
    is_computed = value and any(c.value == value.value and not c.span for c in candidates)
    if value and _follows_from_terms(document, field, value.value):
        # Print that shows the same day does so by chance, and any other day is not the due date.
        found = found.only(
            [at for at, place in enumerate(found.places) if scores.get(place, -9) > prior[-1]]
        )
    elif value and not found.places and field.type not in (FieldType.TEXT, FieldType.CHOICE):
        # The person may only have mended a misread digit, which says nothing against the place.
        mended = [at for at in likeliest if fuzz.ratio(candidates[at].value, value.value) >= 75]
        kept = () if is_computed else tuple(places[at] for at in mended[:1])
        return FieldSummary(field.type, value.value, kept)
    # What the hints would have put before the confirmed value is what the person turned down.
    bar = max([scores.get(place, 0) - 1 for place in found.places], default=prior[-1] - 1)
    wanted = key(value.value) if value else None
    starts = {(place.x0, place.y) for place in found.places}
    refused = [
        at
        for at in likeliest
        if prior[at] > bar
        and (places[at].x0, places[at].y) not in starts
        and key(candidates[at].value or "") != wanted
    ]
    named = refused and not found.places and field.role is FieldRole.SUPPLIER
    return FieldSummary(
        field.type,
        value.value if value else None,
        tuple(_likeliest(found, scores, value).places) if value else (),
        candidates[refused[0]].text if named else "",
        tuple(places[at] for at in refused),
        negated=field.type in NUMERIC and _lacks_its_sign(found, document.locale),
    )


def _follows_from_terms(document: DocumentIndex, field: Field, value: str) -> bool:
    if field.role is not FieldRole.DUE_DATE or not document.terms:
        return False
    return any(
        document.terms[0].due_after(c.value) == value for c in document.dates.candidates if c.value
    )


def _lacks_its_sign(found: CandidatePool, locale: str) -> bool:
    """Whether the confirmed amount is negative, and printed only as positive."""
    printed = (parse_amount(c.span[0].figures, locale) or "" for c in found.candidates)
    is_negative = any((c.value or "").startswith("-") for c in found.candidates)
    return is_negative and not any(amount.startswith("-") for amount in printed)


def _likeliest(found: CandidatePool, scores: dict[Place, float], value: Value) -> CandidatePool:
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
    return clues | labels_of(field).last_words
