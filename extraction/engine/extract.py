"""Extracts a document's values from its pages."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.options import options_for
from extraction.engine.candidates.survey import Survey
from extraction.engine.evidence.labels import profile
from extraction.engine.evidence.precedents import weigh
from extraction.engine.fingerprints import fingerprint
from extraction.engine.memory import Memory, Neighbour
from extraction.engine.model import Model
from extraction.engine.ranking.confidence import case_of, choices_of, untrained_calibration
from extraction.engine.ranking.rules import obey_rules
from extraction.engine.tables import TableLayout, extract_table
from extraction.engine.text import union
from reading.pages import Page
from scoring.records import Record, Value
from scoring.schema import Field, FieldType, Schema

MAX_ALTERNATIVES = 3
_LEAST_ALTERNATIVE = 1e-4
_TABLE_LAYOUTS = 5


def extract(
    schema: Schema, pages: Sequence[Page], memory: Memory, model: Model | None = None
) -> Record:
    """A record that mentions every field of the type. Its `file` and `type` are left unset."""
    survey = survey_for(schema, pages, memory.neighbours(fingerprint(pages)))
    record = Record()
    for field in schema.scalars:
        record.fields[field.name], confidence = _extract_field(survey, field, model)
        if record.fields[field.name] is None:
            record.empty_confidence[field.name] = confidence
    amounts = [
        record.fields[field.name] for field in schema.scalars if field.type is FieldType.AMOUNT
    ]
    totals = [Decimal(amount.value) for amount in amounts if amount]
    for table in schema.tables:
        layouts = table_layouts(table, survey.neighbours)
        trained = model.tables.get(table.name) if model else None
        found = extract_table(table, pages, schema.locale, layouts, totals, trained)
        record.tables[table.name] = found.rows
        record.empty_confidence[table.name] = found.confidence
    obey_rules(schema, record)
    return record


def survey_for(schema: Schema, pages: Sequence[Page], neighbours: Sequence[Neighbour]) -> Survey:
    def clues(field: Field) -> set[str]:
        traces = [
            n.digest.fields[field.name] for n in neighbours[:4] if field.name in n.digest.fields
        ]
        labels = [place.left or place.above for trace in traces for place in trace.places]
        return set(" ".join(labels).split()) | profile(field).last_words

    return Survey(pages, schema, neighbours, lambda: [clues(field) for field in schema.scalars])


def table_layouts(table: Field, neighbours: Sequence[Neighbour]) -> list[TableLayout]:
    having = [neighbour for neighbour in neighbours if table.name in neighbour.digest.tables]
    weighed = sorted(zip(weigh(having), having, strict=True), key=lambda pair: -pair[0])
    return [neighbour.digest.tables[table.name] for _, neighbour in weighed[:_TABLE_LAYOUTS]]


def _extract_field(survey: Survey, field: Field, model: Model | None) -> tuple[Value | None, float]:
    options = options_for(survey, field)
    ranker = model.fields.get(field.name) if model else None
    if ranker and (ranker.type, ranker.role) != (field.type, profile(field).role):
        ranker = None
    scores = ranker.scores(options) if ranker else options.prior
    choices = choices_of(options, field)
    first, *others = choices.ranked(scores)
    odds = float(
        choices.terms(first) @ (ranker.calibration if ranker else untrained_calibration(field))
    )
    if ranker and model and model.critic:
        odds = model.critic.revise(case_of(field, options.describe(first.at), odds))
    confidence = float(1 / (1 + np.exp(-np.clip(odds, -9, 9))))
    chosen = options.candidates[first.at]
    if chosen.value is None:
        return None, round(confidence, 4)
    # The alternatives share what doubt is left, in proportion to their own chances.
    scale = (1 - confidence) / max(1 - first.chance, 1e-12)
    alternatives = [
        _value(candidate, min(verdict.chance * scale, confidence))
        for verdict in others[: MAX_ALTERNATIVES + 1]
        if (candidate := options.candidates[verdict.at]).value is not None
        and verdict.chance * scale > _LEAST_ALTERNATIVE
    ]
    value = _value(chosen, confidence)
    value.alternatives = tuple(alternatives[:MAX_ALTERNATIVES])
    return value, confidence


def _value(candidate: Candidate, confidence: float) -> Value:
    value = Value(candidate.value or "", confidence=round(confidence, 4), source=candidate.source)
    if span := candidate.span:
        value.text, value.page = candidate.text, span[0].cell.line.page.number
        value.box = union(part.box for part in span)
    return value
