"""Extracts a document's values from its pages."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from extraction.engine.candidates.document import DocumentIndex
from extraction.engine.evidence.history import trust, weigh
from extraction.engine.evidence.labels import labels_of
from extraction.engine.fingerprints import fingerprint
from extraction.engine.layout import layout_of
from extraction.engine.locating import locate_rows
from extraction.engine.memory import Memory, Neighbour
from extraction.engine.model import Model
from extraction.engine.ranking.choosing import UNLEARNED, choose, disagreements
from extraction.engine.ranking.rules import obey_rules
from extraction.engine.ranking.together import shortlists_for
from extraction.engine.sources import FactSource, OwnCompany, Source
from extraction.engine.tables import TableLayout, extract_table
from extraction.engine.tables.learning.coding import code_rows
from reading.pages import Page
from scoring.measures.pairing import pair_rows
from scoring.records import Record, Row
from scoring.schema import Field, FieldRole, FieldType, Schema
from scoring.values import match_key

_TABLE_LAYOUTS = 5
# A taught table that the engine is this sure of is kept, whatever an outside source says.
_SURE_OF_ROWS = 0.9


def extract(
    schema: Schema,
    pages: Sequence[Page],
    memory: Memory,
    model: Model | None = None,
    *,
    sources: Sequence[Source] = (),
    own_company: OwnCompany | None = None,
) -> Record:
    """A record that mentions every field of the type. Its `file` and `type` are left unset.

    `sources` are outside answers for this document. Those of the pages' own facts need no asking.
    """
    document = index_document(schema, pages, memory.neighbours(fingerprint(pages)), own_company)
    facts = FactSource(pages)
    record = Record(fields=dict.fromkeys(field.name for field in schema.scalars))
    for field, shortlist in shortlists_for(document, (facts, *sources)).items():
        record.fields[field.name], confidence = choose(document, field, shortlist, model)
        if record.fields[field.name] is None:
            record.empty_confidence[field.name] = confidence
    _doubt_computed_due_date(schema, record)
    record.notices = (*document.notices(), *disagreements(schema, record))
    for table in schema.tables:
        if (rows := facts.rows(table, schema.locale)) is not None:
            _take_rows(record, document, table, rows, confidence=1.0)
        else:
            _read_table(record, document, table, model, sources)
    obey_rules(schema, record)
    return record


def index_document(
    schema: Schema,
    pages: Sequence[Page],
    neighbours: Sequence[Neighbour],
    own_company: OwnCompany | None = None,
) -> DocumentIndex:
    def clues(field: Field) -> set[str]:
        summaries = filter(None, (n.summary.fields.get(field.name) for n in neighbours[:4]))
        labels = [place.left or place.above for summary in summaries for place in summary.places]
        return set(" ".join(labels).split()) | labels_of(field).last_words

    return DocumentIndex(
        pages, schema, neighbours, lambda: list(map(clues, schema.scalars)), own_company
    )


def table_layouts(table: Field, neighbours: Sequence[Neighbour]) -> list[TableLayout]:
    """The table as it was on documents that look the same. Other senders' habits only mislead."""
    having = [
        n for n in neighbours if table.name in n.summary.tables and trust(n.similarity) >= 0.5
    ]
    weighed = sorted(zip(weigh(having), having, strict=True), key=lambda pair: -pair[0])
    return [neighbour.summary.tables[table.name] for _, neighbour in weighed[:_TABLE_LAYOUTS]]


def _doubt_computed_due_date(schema: Schema, record: Record) -> None:
    """It is no surer than the date that it was counted from."""
    fields = map(schema.field_with, (FieldRole.ISSUE_DATE, FieldRole.DUE_DATE))
    issued, due = (field and record.fields[field.name] for field in fields)
    if issued and due and due.source == "computed":
        due.confidence = min(due.confidence or 0, issued.confidence or 0)


def _read_table(
    record: Record,
    document: DocumentIndex,
    table: Field,
    model: Model | None,
    sources: Sequence[Source],
) -> None:
    schema = document.schema
    amounts = (record.fields[f.name] for f in schema.scalars if f.type is FieldType.AMOUNT)
    totals = [Decimal(amount.value) for amount in amounts if amount]
    layouts = table_layouts(table, document.neighbours)
    trained = model.tables.get(table.name) if model else None
    own = _senders_layouts(document, table)
    found = extract_table(
        table, document.pages, schema.locale, layouts, totals, trained, senders_own=own
    )
    answers = (source.rows(table, schema.locale) for source in sources)
    proposed = next((rows for rows in answers if rows is not None), None)
    is_learned = bool(layouts or trained) and found.confidence >= _SURE_OF_ROWS
    if proposed is not None and not is_learned:
        _take_rows(record, document, table, proposed, UNLEARNED)
        _credit_agreement(record, table, found.rows, found.confidence)
    else:
        record.tables[table.name], record.empty_confidence[table.name] = (
            found.rows,
            found.confidence,
        )


def _credit_agreement(record: Record, table: Field, own: list[Row], confidence: float) -> None:
    """What the print alone gives as well is as sure as it would be without the outside source."""
    rows = record.tables[table.name]

    def keys(row: Row) -> tuple[str, ...]:
        cells = ((column, row.cells.get(column.name)) for column in table.columns)
        return tuple(match_key(column, cell.value) if cell else "" for column, cell in cells)

    theirs, ours = list(map(keys, rows)), list(map(keys, own))
    for at, own_at in pair_rows(theirs, ours):
        for column, given, read in zip(table.columns, theirs[at], ours[own_at], strict=True):
            if given and given == read:
                cell, same = rows[at].cells[column.name], own[own_at].cells[column.name]
                cell.confidence = max(cell.confidence or 0, same.confidence or 0)
    if sorted(theirs) == sorted(ours):
        record.empty_confidence[table.name] = max(UNLEARNED, confidence)


def _senders_layouts(document: DocumentIndex, table: Field) -> list[TableLayout]:
    """The table as it was on this sender's documents, the newest first."""
    newest = sorted(document.neighbours, key=lambda neighbour: -neighbour.key)
    return [
        n.summary.tables[table.name]
        for n in newest
        if table.name in n.summary.tables and document.is_same_sender(n)
    ]


def _take_rows(
    record: Record, document: DocumentIndex, table: Field, rows: list[Row], confidence: float
) -> None:
    located = locate_rows(layout_of(document.pages), table, rows, document.locale)
    record.tables[table.name] = [
        Row({name: replace(cell, confidence=confidence) for name, cell in row.cells.items()})
        for row in located
    ]
    record.empty_confidence[table.name] = confidence
    # No source knows the buyer's accounts, but what one did give is not replaced from memory.
    given = {name for row in rows for name in row.cells}
    history = [
        {name: codes for name, codes in layout.codes.items() if name not in given}
        for layout in _senders_layouts(document, table)
    ]
    code_rows(table, record.tables[table.name], history)
