"""A document type with what it has been taught, as the service would hold it."""

from extraction.engine.digests import remember
from extraction.engine.examples import Example
from extraction.engine.extract import extract
from extraction.engine.fingerprints import fingerprint
from extraction.engine.memory import Memory
from extraction.engine.training import train
from scoring.builtin_types import BUILTIN_TYPES
from scoring.records import Record, Value
from scoring.schema import parse_schema
from tests.extraction.tables.printing import typed


def schema_of(locale="en_US", **fields):
    """Each keyword is a field's type, or its whole definition."""
    listed = [
        {"name": name, **(field if isinstance(field, dict) else {"type": field})}
        for name, field in fields.items()
    ]
    return parse_schema({"name": "paper", "locale": locale, "fields": listed})


def _pages(document):
    return typed(document) if isinstance(document, str) else document


class Desk:
    def __init__(self, schema=BUILTIN_TYPES["invoice"]):
        self.schema, self.memory, self.examples, self.model = schema, Memory(), [], None

    def confirm(self, document, sources=(), **values):
        fields = {name: value and Value(value) for name, value in values.items()}
        example = Example(
            len(self.examples), _pages(document), Record(fields=fields), None, sources
        )
        self.examples.append(example)
        self.memory.add(example.key, fingerprint(example.pages), remember(self.schema, example))

    def train(self):
        self.model = train(self.schema, self.examples)

    def record(self, document, **options):
        return extract(self.schema, _pages(document), self.memory, self.model, **options)

    def values(self, document, **options):
        fields = self.record(document, **options).fields
        return {name: value.value for name, value in fields.items() if value}


def bill(
    sender="Harbour Marine Supplies Ltd",
    ours="HM-1001",
    job="77120",
    day="14/03/2024",
    total="120.00",
    title="INVOICE",
    extra="",
):
    return f"""
{sender}
4 Quay Street
Plymouth PL1 2AB

{title}
Invoice number: {ours}          Berth ticket: {job}
Date: {day}
{extra}

Description                 Amount
Mooring and chandlery       {total}

Total                       {total}
Thank you for sailing with us
"""
