"""Trains a model from confirmed documents."""

from collections.abc import Sequence

from extraction.engine.calibrating import fit_critic
from extraction.engine.digests import remember
from extraction.engine.examples import Example
from extraction.engine.extract import survey_for, table_layouts
from extraction.engine.fingerprints import fingerprint
from extraction.engine.fitting import Lesson, fit_ranker, lesson_from
from extraction.engine.memory import Memory
from extraction.engine.model import FORMAT, Model
from extraction.engine.options import options_for
from extraction.engine.tables import TableExample, train_tables
from scoring.schema import Schema

# Older documents still teach through memory. More than this many only slow training down.
MAX_EXAMPLES = 2000


def train(schema: Schema, examples: Sequence[Example], seed: int = 0) -> Model:
    """Each example is seen as a new document would be: with a memory of all the others."""
    latest = sorted(examples, key=lambda example: example.key)[-MAX_EXAMPLES:]
    prints = [fingerprint(example.pages) for example in latest]
    memory = Memory()
    for at, example in enumerate(latest):
        memory.add(at, prints[at], remember(schema, example))
    lessons: dict[str, list[Lesson]] = {field.name: [] for field in schema.scalars}
    rows: dict[str, list[TableExample]] = {table.name: [] for table in schema.tables}
    for at, example in enumerate(latest):
        record, neighbours = example.record, memory.neighbours(prints[at], without=at)
        survey = survey_for(schema, example.pages, neighbours)
        for field in schema.scalars:
            if field.name in record.fields:
                lessons[field.name].append(
                    lesson_from(options_for(survey, field), field, record.fields[field.name])
                )
        for table in schema.tables:
            if table.name in record.tables:
                layouts = table_layouts(table, neighbours)
                rows[table.name].append(
                    TableExample(example.pages, record.tables[table.name], layouts)
                )
    rankers, judged = {}, []
    for field in schema.scalars:
        if lessons[field.name]:
            rankers[field.name], own = fit_ranker(field, lessons[field.name], seed)
            judged += own
    tables = {
        t.name: train_tables(t, rows[t.name], schema.locale, seed)
        for t in schema.tables
        if rows[t.name]
    }
    trained = {name: table for name, table in tables.items() if table}
    return Model(FORMAT, rankers, trained, fit_critic(judged, seed))
