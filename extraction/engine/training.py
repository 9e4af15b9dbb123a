"""Trains a model from confirmed documents."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from extraction.engine.candidates.candidate import CERTAIN
from extraction.engine.candidates.document import DocumentIndex
from extraction.engine.candidates.lexicon import Lexicon, WordCounts
from extraction.engine.digests import remember
from extraction.engine.evidence.history import trust
from extraction.engine.examples import Example
from extraction.engine.extract import index_document, table_layouts
from extraction.engine.fingerprints import fingerprint
from extraction.engine.memory import Memory, Neighbour
from extraction.engine.model import FORMAT, Model
from extraction.engine.ranking.calibrating import fit_confidence_model
from extraction.engine.ranking.fitting import RankingCase, fit_ranker, ranking_case
from extraction.engine.ranking.together import shortlists_for
from extraction.engine.sources import FactSource
from extraction.engine.summaries import LayoutSummary, load_summary
from extraction.engine.tables import TableExample, train_tables
from scoring.schema import Field, FieldType, Schema

# Older documents still teach through memory. More than this many only slow training down.
MAX_EXAMPLES = 2000
_STRANGERS = 0.2


def train(schema: Schema, examples: Sequence[Example], seed: int = 0) -> Model:
    """Each example is seen as a new document would be: with a memory of all the others."""
    return next(train_in_stages(schema, [examples], seed))


def train_in_stages(
    schema: Schema, stages: Sequence[Sequence[Example]], seed: int = 0
) -> Iterator[Model]:
    """A model after each stage, fitted to its examples and to those of the stages before.

    Each example is studied once, and no model knows anything of a later stage.
    """
    staged = [(example, stage) for stage, examples in enumerate(stages) for example in examples]
    latest = sorted(staged, key=lambda pair: pair[0].key)[-MAX_EXAMPLES:]
    training_set = _TrainingSet(schema)
    for stage in range(len(stages)):
        training_set.add({at: example for at, (example, own) in enumerate(latest) if own == stage})
        yield training_set.fit(seed)


class _TrainingSet:
    """What the examples so far have to teach."""

    def __init__(self, schema: Schema) -> None:
        self._schema, self._memory = schema, Memory()
        self._cases: dict[Field, list[RankingCase]] = defaultdict(list)
        self._tables: dict[Field, list[TableExample]] = defaultdict(list)
        self._words: dict[Field, WordCounts] = defaultdict(WordCounts)
        self._lexicons: dict[Field, Lexicon] = {}

    def add(self, examples: Mapping[int, Example]) -> None:
        prints = {key: fingerprint(example.pages) for key, example in examples.items()}
        digests = {
            key: each.digest or remember(self._schema, each) for key, each in examples.items()
        }
        for key, digest in digests.items():
            self._memory.add(key, prints[key], digest)
        summaries = {key: load_summary(digest) for key, digest in digests.items()}
        for summary in summaries.values():
            for field, text in self._printed_texts(summary).items():
                self._words[field].add(text)
        self._lexicons = {field: counts.lexicon() for field, counts in self._words.items()}
        strangers = 0
        for at, (key, example) in enumerate(examples.items()):
            neighbours = self._memory.neighbours(prints[key], without=key)
            self._add_tables(example, summaries[key], neighbours)
            lexicons = self._lexicons | {
                field: self._words[field].without(self._lexicons[field], text)
                for field, text in self._printed_texts(summaries[key]).items()
            }
            document = index_document(self._schema, example.pages, neighbours)
            self._add_cases(key, example, lexicons, document)
            # Where every sender repeats, memory alone is always right, and the model would learn
            # nothing for the next sender. So some are seen again with no memory, or as strangers.
            if at % 12 == 11:
                self._add_cases(key, example, lexicons, document.with_neighbours([]))
            if not neighbours or trust(neighbours[0].similarity) < 0.5:
                strangers += 1
            elif strangers < _STRANGERS * at:
                strangers += 1
                others = [neighbour for neighbour in neighbours if not trust(neighbour.similarity)]
                self._add_cases(key, example, lexicons, document.with_neighbours(others))

    def fit(self, seed: int) -> Model:
        rankers, judged = {}, []
        for field in filter(self._cases.__contains__, self._schema.scalars):
            lexicon = self._lexicons.get(field, Lexicon())
            rankers[field.name], own = fit_ranker(field, self._cases[field], lexicon, seed)
            judged += own
        tables = {
            table.name: model
            for table, examples in self._tables.items()
            if (model := train_tables(table, examples, self._schema.locale, seed))
        }
        return Model(FORMAT, rankers, tables, fit_confidence_model(judged, seed))

    def _printed_texts(self, summary: LayoutSummary) -> dict[Field, str]:
        """What was typed and is not in print belongs to its sender, and stays out of a lexicon."""
        return {
            field: own.value
            for field in self._schema.scalars
            if field.type is FieldType.TEXT
            and (own := summary.fields.get(field.name))
            and own.value
            and own.places
        }

    def _add_cases(
        self, key: int, example: Example, lexicons: Mapping[Field, Lexicon], document: DocumentIndex
    ) -> None:
        truth = example.record.fields
        sources = (FactSource(example.pages), *example.sources)
        for field, shortlist in shortlists_for(document, sources).items():
            # What an e-invoice says teaches nothing about reading print.
            if field.name in truth and not shortlist.feature(CERTAIN).any():
                lexicons.get(field, Lexicon()).apply(shortlist)
                self._cases[field].append(ranking_case(key, shortlist, field, truth[field.name]))

    def _add_tables(
        self, example: Example, own: LayoutSummary, neighbours: list[Neighbour]
    ) -> None:
        for table in self._schema.tables:
            if (rows := example.record.tables.get(table.name)) is not None:
                layouts = table_layouts(table, neighbours)
                self._tables[table].append(
                    TableExample(example.pages, rows, layouts, own.tables.get(table.name))
                )
