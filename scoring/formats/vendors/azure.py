"""Azure Document Intelligence: the REST result of version 3 or 4, or an SDK's dump of it."""

from collections.abc import Iterator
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

TITLE = "Azure"


class _Point(ResponsePart):
    x: float
    y: float


class _Region(ResponsePart):
    page_number: int
    polygon: list[float | _Point] = []


class _AzureMoney(ResponsePart):
    amount: float | None = None
    currency_code: str | None = None
    code: str | None = None


class _AzureField(ResponsePart):
    content: str = ""
    confidence: float | None = None
    bounding_regions: list[_Region] = []
    value_string: str | None = None
    value_date: str | None = None
    value_number: float | None = None
    value_integer: float | None = None
    value_currency: _AzureMoney | None = None
    value_array: list["_AzureField"] = []
    value_object: dict[str, "_AzureField"] = {}
    # The version 3 SDKs put any kind of value under one key.
    value_type: str = ""
    value: Any = None
    # The JavaScript SDK does too, but for arrays and objects.
    kind: str = ""
    values: list["_AzureField"] = []
    properties: dict[str, "_AzureField"] = {}


class _Document(ResponsePart):
    doc_type: str = ""
    fields: dict[str, _AzureField] = {}


class _AzurePage(ResponsePart):
    page_number: int
    width: float = 0
    height: float = 0


_SDK_KINDS = {
    "string": "valuestring", "date": "valuedate", "float": "valuenumber",
    "integer": "valueinteger", "currency": "valuecurrency", "list": "valuearray",
    "dictionary": "valueobject", "number": "valuenumber",
}  # fmt: skip


def recognises(top: dict[str, Any]) -> bool:
    return (
        "analyzeresult" in top
        or {"apiversion", "modelid"} <= top.keys()
        or {"status", "createddatetime"} <= top.keys()
    )


def read(top: dict[str, Any]) -> Response:
    response = Response("azure")
    if top.get("status", "succeeded") != "succeeded":
        cause = msgspec.convert(top.get("error", {}), dict).get("message", "no result")
        response.failure = f"The Azure job is {top['status']}: {cause}"
        return response
    result = folded(msgspec.convert(top.get("analyzeresult", top), dict[str, Any]))
    if "documentresults" in result:
        response.failure = "This is a Form Recognizer 2 response; version 3 or later is needed"
    elif "documents" not in result and result.get("modelid") in (
        "prebuilt-read",
        "prebuilt-layout",
    ):
        response.failure = f"The Azure model {result['modelid']} gives no fields"
    pages = convert(result.get("pages", []), list[_AzurePage], skip=("words", "lines"))
    sizes = {page.page_number: (page.width, page.height) for page in pages}
    documents = convert(result.get("documents", []), list[_Document])
    if documents[1:]:
        response.warnings.append(
            f"Azure found {len(documents)} documents in the file. Only the first one's values "
            "are used: split the file to have the others'."
        )
    for document in documents[:1]:
        response.kind = document.doc_type.rpartition(":")[2].partition(".")[0]
        for name, given in document.fields.items():
            field = _as_rest(given)
            response.fields += _found(name, field, sizes)
            response.rows += (list(_found(name, _as_rest(row), sizes)) for row in field.value_array)
            if (money := field.value_currency) and (code := money.currency_code or money.code):
                response.fields.append(VendorValue("Currency", code))
    return response


def _as_rest(field: _AzureField) -> _AzureField:
    if field.values or field.properties:
        return _AzureField(value_array=field.values, value_object=field.properties)
    key = _SDK_KINDS.get(field.value_type or field.kind)
    if field.value is None or key is None:
        return field
    typed = msgspec.convert({key: field.value}, _AzureField)
    typed.content, typed.confidence = field.content, field.confidence
    typed.bounding_regions = field.bounding_regions
    return typed


def _found(
    name: str, field: _AzureField, sizes: dict[int, tuple[float, float]]
) -> Iterator[VendorValue]:
    for key, part in field.value_object.items():
        yield from _found(f"{name}.{key}", _as_rest(part), sizes)
    if field.value_object or field.value_array:
        return
    numbers = (
        field.value_number,
        field.value_integer,
        (field.value_currency or _AzureMoney()).amount,
    )
    day = field.value_date and field.value_date[:10]  # JavaScript adds midnight in UTC.
    normal = next((decimal_text(n) for n in numbers if n is not None), day)
    found = VendorValue(name, field.value_string or field.content, normal, field.confidence)
    for region in field.bounding_regions[:1]:
        flat = [
            number
            for point in region.polygon
            for number in ((point.x, point.y) if isinstance(point, _Point) else (point,))
        ]
        points = list(zip(flat[::2], flat[1::2], strict=False))
        found.page = region.page_number
        found.box = box_around(points, *sizes.get(region.page_number, (0, 0)))
    yield found
