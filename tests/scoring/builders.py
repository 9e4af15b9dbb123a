"""Short ways to write the types and records that the scoring tests use."""

import json

from scoring.record_input import read_record
from scoring.schema import parse_schema

INVOICE_JSON = {
    "name": "invoice",
    "locale": "en_GB",
    "fields": [
        {"name": "number", "type": "code"},
        {"name": "date", "type": "date"},
        {"name": "total", "type": "amount", "weight": 3},
        {"name": "supplier", "type": "text"},
        {"name": "sku", "type": "code"},
        {"name": "order", "type": "code"},
        {
            "name": "items",
            "type": "table",
            "columns": [
                {"name": "price", "type": "amount"},
                {"name": "year", "type": "number"},
                {"name": "name", "type": "text"},
            ],
        },
    ],
}
INVOICE = parse_schema(INVOICE_JSON)

# The worked example of docs/reference/measures.md.
TRUTH = {"number": "A-1", "date": "2024-03-01", "total": "2734", "supplier": "Acme"}
TRUTH |= {"sku": None, "order": None}
MACHINE = {"number": "A-1", "date": "2024-03-01", "total": "52734", "sku": "12"}
FINAL = TRUTH | {"sku": "12"}


def record(schema=INVOICE, file="a.pdf", **fields):
    return read_record({"file": file, "fields": fields}, [schema], strict=False)


def items(*rows):
    return [dict(zip(("price", "year", "name", "_id"), row, strict=False)) for row in rows]


def write_lines(path, records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records), encoding="utf-8")
    return path
