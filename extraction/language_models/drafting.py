"""A draft of a document type from one sample, with the sample's values."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

import msgspec

from extraction.engine.layout import TextLine, TextRun, layout_of
from extraction.language_models import prompts
from extraction.language_models.asking import json_in, paid_call
from extraction.language_models.clients import ModelFailed, Question
from extraction.language_models.models import LanguageModel
from reading.pages import Page
from scoring.json_schemas import name_of
from scoring.schema import NAME, FieldType, Schema, parse_schema
from scoring.values import parse_amount, parse_date, parse_number

MOST_FIELDS = 60
_MOST_LABEL_WORDS = 5
_LABELLED = re.compile(r"([^:：]*[^\W\d_][^:：\d]*)[:：]\s*(?!//)(\S.*)")
_MONEY = re.compile(r"[.,]\d\d\D*$|[$€£¥₹]")
_KINDS = [kind.value for kind in FieldType if kind not in (FieldType.TABLE, FieldType.CHOICE)]
_INSTRUCTIONS = f"""You design the form for keying documents like this one. {prompts.DATA_ONLY}
Give a title for this kind of document, the fields that a clerk would key, and its tables. Label \
each in the document's language, describe it in a few words, and copy its value here. For a \
column, copy its value in the first row. A code is an identifier, an amount is money, and a flag \
is a tick box."""


class DraftField(msgspec.Struct):
    label: str
    type: str = "text"
    description: str = ""
    value: str = ""


class DraftTable(msgspec.Struct):
    label: str
    columns: list[DraftField]


class TypeDraft(msgspec.Struct):
    title: str
    fields: list[DraftField] = []
    tables: list[DraftTable] = []


def draft_by_model(pages: Sequence[Page], model: LanguageModel) -> TypeDraft:
    """Raises ModelFailed."""
    text = prompts.text_of(next(prompts.pieces_of(pages, model.piece_characters)))
    string = {"type": "string"}
    field = _object(label=string, type=string | {"enum": _KINDS}, description=string, value=string)
    fields = {"type": "array", "items": field}
    tables = {"type": "array", "items": _object(label=string, columns=fields)}
    shape = _object(title=string, fields=fields, tables=tables)
    reply = paid_call(model, Question(_INSTRUCTIONS, prompts.fenced("document", text), shape))
    try:
        return msgspec.convert(json_in(reply), TypeDraft)
    except msgspec.ValidationError:
        raise ModelFailed("its answer is not a draft of a type") from None


def draft_from_labels(pages: Sequence[Page]) -> TypeDraft:
    """From what stands after a colon, beside or under a label, or under a row of headings."""
    lines = layout_of(pages).lines
    titles = [cell for line in lines[:8] for cell in line.cells if _is_label(cell)]
    largest = max((cell.size for cell in titles), default=0)
    draft = TypeDraft(next((c.text.capitalize() for c in titles if c.size > 0.85 * largest), ""))
    at = 0
    while at < len(lines):
        line, rows = lines[at], _rows_under(lines[at], lines[at + 1 :])
        at += 1 + len(rows)
        columns = [_field(cell.text, _under(cell, rows[0])) for cell in line.cells] if rows else []
        if len(rows) > 1 or any(column.type == FieldType.AMOUNT for column in columns[2:]):
            draft.tables.append(DraftTable("Rows" if draft.tables else "Items", columns))
        else:
            draft.fields += columns or _pairs_in(line)
    return draft


def as_type(draft: TypeDraft) -> tuple[Schema, dict[str, str]]:
    """The type, with its roles guessed, and the sample's value at each path."""
    fields, values = _named(draft.fields[:MOST_FIELDS], "")
    for table in draft.tables:
        name = _name(table.label)
        columns, cells = _named(table.columns[:MOST_FIELDS], f"{name}.")
        if name and columns and all(name != each["name"] for each in fields):
            fields.append({"name": name, "label": table.label, "type": "table", "columns": columns})
            values |= cells
    given = {"name": _name(draft.title) or "document", "label": draft.title[:100], "fields": fields}
    return parse_schema(given), values


def _named(
    fields: Sequence[DraftField], prefix: str
) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """Of the fields that share a name, the first is kept."""
    named: dict[str, DraftField] = {}
    for field in fields:
        if name := _name(field.label):
            named.setdefault(name, field)
    return [
        {
            "name": name,
            "label": each.label[:100],
            "description": each.description,
            "type": each.type if each.type in _KINDS else "text",
        }
        for name, each in named.items()
    ], {prefix + name: each.value[:200] for name, each in named.items()}


def _name(label: str) -> str:
    name = name_of(label.replace("#", " no ").casefold())
    return name if NAME.fullmatch(name) else ""


def _object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _pairs_in(line: TextLine) -> Iterator[DraftField]:
    cells = iter(line.cells)
    for cell in cells:
        is_marked, after = cell.text.endswith((":", "：")), cell.after
        if (parts := _LABELLED.fullmatch(cell.text)) and len(parts[1].split()) <= _MOST_LABEL_WORDS:
            yield _field(parts[1], parts[2])
        elif not _is_label(cell):
            yield from _ending_in_a_figure(cell.text)
        elif (
            after
            and not _LABELLED.fullmatch(after.text)
            and (_is_figure(after.text) or (is_marked and after.text[-1] not in ":："))
        ):
            yield _field(cell.text, next(cells).text)
        elif cell.below and (is_marked or (_is_figure(cell.below.text) and not cell.below.before)):
            yield _field(cell.text, cell.below.text)


def _ending_in_a_figure(text: str) -> Iterator[DraftField]:
    """As in "Order no. 4711". A short number is passed over, since "Mill Lane 12" is no pair."""
    words = text.split()
    label = list(takewhile(lambda word: not any(map(str.isdigit, word)), words))
    value = " ".join(words[len(label) :])
    if 0 < len(label) <= _MOST_LABEL_WORDS and len(value) > 3 and _is_figure(value):
        yield _field(" ".join(label), value)


def _rows_under(heading: TextLine, below: Sequence[TextLine]) -> list[TextLine]:
    """The lines that fill most columns under a row of headings, and any that wrap among them."""
    if len(heading.cells) < 3 or not all(
        _is_label(c) and c.text[-1] not in ":：" for c in heading.cells
    ):
        return []

    def is_row(line: TextLine) -> bool:
        filled = sum(bool(_under(cell, line)) for cell in heading.cells)
        return filled >= max(3, 0.6 * len(heading.cells)) and any(
            _is_figure(c.text) for c in line.cells
        )

    last = 0
    for count, line in enumerate(below, 1):
        if is_row(line):
            last = count
        elif not last or count - last > 2:
            break
    return list(below[:last])


def _under(heading: TextRun, line: TextLine) -> str:
    near = (
        c for c in line.cells if c.left < heading.right + c.size and c.right > heading.left - c.size
    )
    return next((cell.text for cell in near), "")


def _is_label(cell: TextRun) -> bool:
    words = re.sub(r"[\d.,]+ ?%", "", cell.text)
    return (
        bool(cell.terms)
        and len(cell.words) <= _MOST_LABEL_WORDS
        and not any(map(str.isdigit, words))
    )


def _is_figure(text: str) -> bool:
    return _kind_of(text) != FieldType.TEXT


def _field(label: str, value: str) -> DraftField:
    return DraftField(label.strip(" :：."), _kind_of(value), value=value)


def _kind_of(text: str) -> FieldType:
    if parse_date(text, "en_GB"):
        return FieldType.DATE
    if _MONEY.search(text) and parse_amount(text, "en_GB"):
        return FieldType.AMOUNT
    digits = sum(map(str.isdigit, text))
    if parse_number(text, "en_GB") and (digits < 4 or not text.isdigit()) and text[0] != "0":
        return FieldType.NUMBER
    return (
        FieldType.CODE
        if digits > 1 and (" " not in text or digits > len(text) / 2)
        else FieldType.TEXT
    )
