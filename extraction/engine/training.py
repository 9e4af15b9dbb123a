"""Trains a model from confirmed documents."""

from collections.abc import Iterator, Sequence

from extraction.engine.candidates.options import options_for
from extraction.engine.digests import remember
from extraction.engine.evidence.precedents import trust
from extraction.engine.examples import Example
from extraction.engine.extract import survey_for, table_layouts
from extraction.engine.fingerprints import fingerprint
from extraction.engine.memory import Memory, Neighbour
from extraction.engine.model import FORMAT, Model
from extraction.engine.ranking.calibrating import fit_critic
from extraction.engine.ranking.fitting import Lesson, fit_ranker, lesson_from
from extraction.engine.tables import TableExample, TableModel, train_tables
from scoring.schema import Field, Schema

# Older documents still teach through memory. More than this many only slow training down.
MAX_EXAMPLES = 2000
_STRANGERS = 0.2


def train(schema: Schema, examples: Sequence[Example], seed: int = 0) -> Model:
    """Each example is seen as a new document would be: with a memory of all the others."""
    latest = sorted(examples, key=lambda example: example.key)[-MAX_EXAMPLES:]
    prints = [fingerprint(example.pages) for example in latest]
    memory = Memory()
    for at, example in enumerate(latest):
        memory.add(at, prints[at], example.digest or remember(schema, example))
    lessons: dict[str, list[Lesson]] = {field.name: [] for field in schema.scalars}
    for at, neighbours in _sittings(memory, prints):
        survey, truth = survey_for(schema, latest[at].pages, neighbours), latest[at].record.fields
        for field in schema.scalars:
            if field.name in truth:
                options = options_for(survey, field)
                lessons[field.name].append(lesson_from(at, options, field, truth[field.name]))
    rankers, judged = {}, []
    for field in schema.scalars:
        if lessons[field.name]:
            rankers[field.name], own = fit_ranker(field, lessons[field.name], seed)
            judged += own

    def table_model(table: Field) -> TableModel | None:
        rows = [
            TableExample(
                example.pages,
                example.record.tables[table.name],
                table_layouts(table, memory.neighbours(prints[at], without=at)),
            )
            for at, example in enumerate(latest)
            if table.name in example.record.tables
        ]
        return train_tables(table, rows, schema.locale, seed) if rows else None

    tables = {table.name: model for table in schema.tables if (model := table_model(table))}
    return Model(FORMAT, rankers, tables, fit_critic(judged, seed))


def _sittings(memory: Memory, prints: Sequence[bytes]) -> Iterator[tuple[int, list[Neighbour]]]:
    """Each document with its neighbours, and some again as a new sender's or with none.

    Where every sender repeats, memory alone is always right, and the model would learn nothing
    that it could use on the first document of the next sender.
    """
    strangers = 0
    for at, own in enumerate(prints):
        neighbours = memory.neighbours(own, without=at)
        yield at, neighbours
        if at % 12 == 11:
            yield at, []
        if not neighbours or trust(neighbours[0].similarity) < 0.5:
            strangers += 1
        elif strangers < _STRANGERS * at:
            strangers += 1
            yield at, [neighbour for neighbour in neighbours if not trust(neighbour.similarity)]
