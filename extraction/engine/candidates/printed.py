"""Print and memory as sources: what one field might be, by the kind of value that it holds."""

import re
from dataclasses import replace
from decimal import Decimal

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.codes import code_traits
from extraction.engine.candidates.currencies import currency_candidates
from extraction.engine.candidates.kinds import kind_candidates
from extraction.engine.candidates.search import FieldSearch
from extraction.engine.candidates.texts import choice_candidates, text_candidates
from extraction.engine.evidence.history import FieldHistory, weigh
from extraction.engine.evidence.label_classes import class_of
from extraction.engine.evidence.parties import PARTIES
from extraction.engine.evidence.places import Place
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import NUMERIC, parse_value

_PLAIN_CODE = re.compile(r"[\w./-]*\d{4}[\w./-]*")
# These have a shape of their own, so that any other print in their place is not they.
_SHAPED = (FieldRole.BANK_ACCOUNT, FieldRole.SUPPLIER_TAX_ID)
# Any code may look like these.
_ONLY_LABELLED = (FieldRole.SUPPLIER_ID, FieldRole.PAYMENT_REFERENCE)


class PrintSource:
    """What is printed, or follows from the print."""

    def candidates(self, search: FieldSearch) -> list[Candidate]:
        document, field, own, past = search.document, search.field, search.labels, search.history
        labels = {label for place in past.places for label in (place.left, place.above) if label}

        def wanted(place: Place) -> bool:
            return any(
                label in labels or own.match(label)[0] for label in (place.left, place.above)
            )

        if field.list_name:
            # The list's own match fills it.
            return []
        if search.kind is FieldType.DATE:
            return document.dates.thinned(wanted).candidates
        if search.kind in NUMERIC:
            found = document.amounts.thinned(wanted).candidates
            found = found + document.summed_taxes if field.role is FieldRole.TAX else found
            return list(map(_negated, found)) if _turns_sign(search) else found
        if field.role is FieldRole.CURRENCY:
            return _currencies(search)
        if field.role is FieldRole.DOCUMENT_KIND:
            return kind_candidates(document.layout, field, document.amounts.candidates)
        if search.kind is FieldType.CHOICE:
            return choice_candidates(document.layout, field)
        if search.kind is FieldType.CODE:
            found = document.codes.thinned(wanted).candidates
            if field.role in _ONLY_LABELLED and not past.places:
                return [c for c in found if c.place and _is_labelled(c.place, search)]
            is_plain = _has_plain_codes(past) or field.role in _SHAPED
            return found if is_plain else found + _free_codes(search, found)
        texts = text_candidates(document.layout, field, own, past)
        if search.kind is FieldType.FLAG:
            answers = ((parse_value(field, c.text, document.locale), c) for c in texts)
            return [replace(c, value=value, traits={"choice": 1}) for value, c in answers if value]
        if field.role in (FieldRole.SUPPLIER, FieldRole.BUYER):
            return [text for text in texts if not _holds_its_label(text)]
        return texts

    def rows(self, table: Field, locale: str) -> None:
        """Rows in print are read by the engine's `tables`."""


class MemorySource:
    """What people confirmed on similar documents."""

    def candidates(self, search: FieldSearch) -> list[Candidate]:
        is_text = search.kind is FieldType.TEXT
        resembling = search.known.in_print(search.document.layout) if is_text else []
        return resembling + search.known.unprinted()

    def rows(self, table: Field, locale: str) -> None:
        """No row is carried over from another document."""


def _is_labelled(place: Place, search: FieldSearch) -> bool:
    return max(search.labels.match(label)[0] for label in (place.left, place.above)) > 0.7


def _holds_its_label(candidate: Candidate) -> bool:
    label, colon, _ = candidate.text.partition(":")
    return bool(colon) and class_of(label) in PARTIES


def _currencies(search: FieldSearch) -> list[Candidate]:
    choices = search.field.choices
    currencies = currency_candidates(search.document.layout, search.document.locale)
    signs = {summary.value for summary in search.history.summaries}
    for candidate in currencies:
        if candidate.text in signs or candidate.text in choices:
            candidate.value = candidate.text
    return [c for c in currencies if not choices or c.value in choices]


def _has_plain_codes(past: FieldHistory) -> bool:
    """Whether the sender is known, and its codes have always been one word around a number."""
    values = [summary.value for summary in past.summaries if summary.value]
    return past.trust == 1 and len(values) > 2 and all(map(_PLAIN_CODE.fullmatch, values))


def _free_codes(search: FieldSearch, found: list[Candidate]) -> list[Candidate]:
    """Any short print where the field is expected, though it does not look like a code."""
    taken = {candidate.span for candidate in found}
    spans = text_candidates(search.document.layout, search.field, search.labels, search.history)
    free = [c for c in spans if c.span not in taken and len(c.span) < 3 and len(c.text) < 48]
    # In a row of headings, what follows one label is the next label.
    free = [c for c in free if any(map(str.isdigit, c.text)) or not class_of(c.text, first=8)]
    for candidate in free:
        spaces = candidate.text.count(" ")
        traits = {"free": 1.0, "free_span": spaces**0.5}
        candidate.traits = code_traits(candidate.span[0], candidate.text) | traits
    return free


def _turns_sign(search: FieldSearch) -> bool:
    """Whether people turn the printed sign round on documents of this kind from this sender."""
    past, is_credit_note = search.history, search.document.is_credit_note
    alike = [
        (neighbour, summary)
        for neighbour, summary in zip(past.neighbours, past.summaries, strict=True)
        if summary.places and neighbour.summary.credit_note == is_credit_note
    ]
    shares = weigh([neighbour for neighbour, _ in alike])
    turned = sum(share for share, (_, own) in zip(shares, alike, strict=True) if own.negated)
    return turned > 0.5 and (is_credit_note or past.trust > 0.9)


def _negated(candidate: Candidate) -> Candidate:
    """An amount that was printed with no sign, as negative."""
    amount = Decimal(candidate.value or 0)
    return replace(candidate, value=str(-amount)) if amount > 0 else candidate
