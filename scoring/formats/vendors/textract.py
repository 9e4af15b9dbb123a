"""Amazon Textract: AnalyzeExpense and GetExpenseAnalysis."""

from collections.abc import Iterator
from typing import Any

from scoring.formats.vendors.responses import (
    Response,
    ResponsePart,
    VendorValue,
    box_around,
    convert,
)

TITLE = "Textract"


class _Rectangle(ResponsePart):
    left: float = 0
    top: float = 0
    width: float = 0
    height: float = 0


class _Geometry(ResponsePart):
    bounding_box: _Rectangle | None = None


class _Detection(ResponsePart):
    text: str = ""
    confidence: float | None = None
    geometry: _Geometry | None = None


class _Currency(ResponsePart):
    code: str = ""
    confidence: float | None = None


class _ExpenseField(ResponsePart):
    type: _Detection | None = None
    label_detection: _Detection | None = None
    value_detection: _Detection | None = None
    page_number: int | None = None
    currency: _Currency | None = None


class _LineItem(ResponsePart):
    line_item_expense_fields: list[_ExpenseField] = []


class _LineItemGroup(ResponsePart):
    line_items: list[_LineItem] = []


class _Expense(ResponsePart):
    summary_fields: list[_ExpenseField] = []
    line_item_groups: list[_LineItemGroup] = []


class _Warning(ResponsePart):
    pages: list[int] = []


def recognises(top: dict[str, Any]) -> bool:
    return bool({"expensedocuments", "jobstatus", "documentmetadata"} & top.keys())


def read(top: dict[str, Any]) -> Response:
    more = bool(top.get("nexttoken"))
    response = Response("textract", is_part=more, is_cut_short=more)
    status = top.get("jobstatus", "SUCCEEDED")
    if status not in ("SUCCEEDED", "PARTIAL_SUCCESS"):
        response.failure = f"The Textract job is {status}: {top.get('statusmessage', 'no result')}"
    elif "expensedocuments" not in top:
        response.failure = "This Textract response is not from AnalyzeExpense"
    if status == "PARTIAL_SUCCESS":
        warnings = convert(top.get("warnings", []), list[_Warning])
        pages = ", ".join(str(page) for warning in warnings for page in warning.pages)
        lost = f"these pages: {pages}" if pages else "some pages"
        response.warnings.append(f"The Textract job is PARTIAL_SUCCESS, and lacks {lost}.")
    # Textract gives each page of a long invoice as an expense of its own.
    for expense in convert(top.get("expensedocuments", []), list[_Expense], skip=("blocks",)):
        for field in expense.summary_fields:
            response.fields += _found(field, "")
            if field.currency and field.currency.code:
                code = field.currency.code
                response.fields.append(VendorValue("Currency", code, None, _chance(field.currency)))
        for group in expense.line_item_groups:
            response.rows += (
                [
                    found
                    for cell in item.line_item_expense_fields
                    for found in _found(cell, "LineItems")
                ]
                for item in group.line_items
            )
    return response


def _found(field: _ExpenseField, group: str) -> Iterator[VendorValue]:
    """The value under its standard name, and under the label printed beside it."""
    value = field.value_detection
    if value is None:
        return
    box = None
    if area := value.geometry and value.geometry.bounding_box:
        corners = (area.left, area.top), (area.left + area.width, area.top + area.height)
        box = box_around(corners, 1, 1)
    for prefix, name in (("", field.type), ("label:", field.label_detection)):
        if name and name.text:
            path = f"{group}.{prefix}{name.text}".lstrip(".")
            yield VendorValue(path, value.text, None, _chance(value), field.page_number, box)


def _chance(part: _Detection | _Currency) -> float | None:
    return None if part.confidence is None else part.confidence / 100
