"""Google Document AI: a Document, alone or inside a ProcessResponse."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import msgspec

from scoring.formats.vendors.responses import (
    Response,
    ResponsePart,
    VendorValue,
    box_around,
    convert,
    decimal_text,
    folded,
)

TITLE = "Document AI"


# Protocol buffers leave out whatever is zero: the first page's index, a corner on the edge.
class _Vertex(ResponsePart):
    x: float = 0
    y: float = 0


class _Polygon(ResponsePart):
    normalized_vertices: list[_Vertex] = []
    vertices: list[_Vertex] = []


class _PageRef(ResponsePart):
    page: int = 0
    bounding_poly: _Polygon | None = None


class _PageAnchor(ResponsePart):
    page_refs: list[_PageRef] = []


class _TextAnchor(ResponsePart):
    content: str = ""


class _MoneyValue(ResponsePart):
    units: int = 0
    nanos: int = 0
    currency_code: str = ""


class _Day(ResponsePart):
    year: int = 0
    month: int = 0
    day: int = 0


class _Normalized(ResponsePart):
    text: str = ""
    money_value: _MoneyValue | None = None
    date_value: _Day | None = None
    float_value: float | None = None


class _Entity(ResponsePart):
    type: str = ""
    mention_text: str = ""
    confidence: float | None = None
    text_anchor: _TextAnchor | None = None
    page_anchor: _PageAnchor | None = None
    normalized_value: _Normalized | None = None
    properties: list["_Entity"] = []


class _Size(ResponsePart):
    width: float = 0
    height: float = 0


class _DocumentPage(ResponsePart):
    page_number: int = 0
    dimension: _Size | None = None


class _Shard(ResponsePart):
    shard_count: int = 0


_PAGE_TEXT = ("image", "blocks", "paragraphs", "lines", "tokens", "symbols", "tables")


def recognises(top: dict[str, Any]) -> bool:
    document = _document(top)
    return isinstance(document.get("entities"), list) or (
        isinstance(document.get("pages"), list) and bool({"text", "mimetype"} & document.keys())
    )


def read(top: dict[str, Any]) -> Response:
    document = _document(top)
    shards = convert(document.get("shardinfo", {}), _Shard).shard_count
    response = Response("google", uri=str(document.get("uri", "")), is_part=shards > 1)
    response.is_numbered = "shardinfo" in document
    if cause := msgspec.convert(document.get("error", {}), dict).get("message"):
        response.failure = f"Document AI failed: {cause}"
    pages = convert(document.get("pages", []), list[_DocumentPage], skip=_PAGE_TEXT)
    for entity in convert(document.get("entities", []), list[_Entity]):
        found = list(_found(entity, "", pages))
        if entity.properties:
            response.rows.append(found)
        else:
            response.fields += found
        if entity.type in ("receipt_date", "invoice_date", "invoice_id"):
            response.kind = entity.type.partition("_")[0]
        if (normal := entity.normalized_value) and normal.money_value:
            response.fields.append(VendorValue("Money.Currency", normal.money_value.currency_code))
    return response


def _document(top: dict[str, Any]) -> dict[str, Any]:
    return folded(top["document"]) if isinstance(top.get("document"), dict) else top


def _found(entity: _Entity, parent: str, pages: list[_DocumentPage]) -> Iterator[VendorValue]:
    # The pretrained parsers put the parent in a child's type, and custom extractors do not.
    name = entity.type if "/" in entity.type or not parent else f"{parent}/{entity.type}"
    for child in entity.properties:
        yield from _found(child, name, pages)
    if entity.properties:
        return
    text = entity.mention_text or (entity.text_anchor.content if entity.text_anchor else "")
    found = VendorValue(name, text, _normal(entity.normalized_value), entity.confidence)
    for ref in entity.page_anchor.page_refs[:1] if entity.page_anchor else ():
        page = pages[ref.page] if 0 <= ref.page < len(pages) else _DocumentPage()
        found.page = page.page_number or ref.page + 1
        shape, size = ref.bounding_poly or _Polygon(), page.dimension or _Size()
        if shape.normalized_vertices:
            size = _Size(width=1, height=1)
        points = [(point.x, point.y) for point in shape.normalized_vertices or shape.vertices]
        found.box = box_around(points, size.width, size.height)
    yield found


def _normal(value: _Normalized | None) -> str | None:
    if value is None:
        return None
    if money := value.money_value:
        return format((money.units + Decimal(money.nanos).scaleb(-9)).normalize(), "f")
    if day := value.date_value:
        return f"{day.year:04}-{day.month:02}-{day.day:02}"
    return value.text or (None if value.float_value is None else decimal_text(value.float_value))
