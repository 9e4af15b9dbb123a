"""The type that these tests read, and a reader that gives plain values."""

import json

from scoring.record_files import read_records
from scoring.schema import parse_schema


def bill(locale="en_GB", name="bill"):
    columns = [
        {"name": "description", "type": "text"},
        {"name": "quantity", "type": "number"},
        {"name": "amount", "type": "amount"},
    ]
    fields = [
        {"name": "supplier", "type": "text", "label": "Sold by"},
        {"name": "invoice_number", "type": "code"},
        {"name": "issue_date", "type": "date"},
        {"name": "total", "type": "amount"},
        {"name": "items", "type": "table", "label": "Line items", "columns": columns},
    ]
    return parse_schema({"name": name, "locale": locale, "fields": fields})


def saved(folder, content, name="gold.csv"):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def plain(record):
    fields = {name: value and value.value for name, value in record.fields.items()}
    return fields | {
        name: [{key: cell.value for key, cell in row.cells.items()} for row in rows]
        for name, rows in record.tables.items()
    }


def read(path, *schemas, strict=True, **options):
    records = read_records(path, schemas or [bill()], strict=strict, **options)
    return {record.file: plain(record) for record in records}
