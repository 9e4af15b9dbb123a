import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageDraw

from tests.samples import encode, invoice_pdf, picture, text_pdf
from tests.workflow.desk import named

LINES = ["Northwind Supplies Limited", "Receipt for paper and staples", "", "Total 4711.50"]
PAGE = text_pdf([*LINES, "", "Thank you for shopping with us", "Please come again soon"])
TOTAL = (89, 130, 134, 143)  # In points, which at 72 dpi are pixels.


def response(box):
    left, top, right, bottom = box
    area = {"Left": left, "Top": top, "Width": right - left, "Height": bottom - top}
    value = {"Text": "4711.50", "Geometry": {"BoundingBox": area}}
    field = {"Type": {"Text": "TOTAL"}, "ValueDetection": value, "PageNumber": 1}
    saved = json.dumps({"ExpenseDocuments": [{"SummaryFields": [field]}]})
    return SimpleUploadedFile("a.json", saved.encode())


def box_of_total(degrees):
    """Where the total stands on a scan that is turned so, found by turning a mask of it."""
    mask = Image.new("L", (595, 842))
    ImageDraw.Draw(mask).rectangle(TOTAL, 255)
    mask = mask.rotate(degrees, expand=True)
    return [edge / side for edge, side in zip(mask.getbbox(), mask.size * 2, strict=True)]


@pytest.mark.parametrize(
    ("scan_turned", "vendor_saw"), [(90, 90), (180, 180), (262, 262), (90, 0)], ids=str
)
def test_a_vendors_box_lies_on_its_word_as_shown(upload, manager, scan_turned, vendor_saw):
    scan = picture(PAGE, dpi=110).rotate(scan_turned, Image.BICUBIC, True, fillcolor="white")
    saved = response(box_of_total(vendor_saw))

    batch = upload({"a.png": encode(scan)}, document_type="receipt", predictions=saved)

    export = manager.get(f"/api/v1/batches/{batch['id']}/export.jsonl?stage=machine")
    record = json.loads(b"".join(export.streaming_content))
    words = manager.get(f"/api/v1/documents/{record['document']}/pages/1/words/").json()["words"]
    [word] = [word for word in words if word["text"] == "4711.50"]
    assert record["fields"]["total"]["box"] == pytest.approx(word["box"], abs=0.01)


def test_a_prediction_with_no_box_gets_one_where_it_is_printed_and_keeps_its_value(upload):
    given = {"supplier": "Northwind Suplies Ltd", "order_number": "PO-9", "total": "120"}
    record = {"file": "a.pdf", "fields": given | {"items": [{"description": "Stapler"}]}}

    upload({"a.pdf": invoice_pdf()}, document_type="invoice", predictions=[record])

    machine = named("a.pdf").machine.record
    supplier, order, total = (machine.fields[name] for name in given)
    assert (supplier.value, order.value, float(total.value)) == (given["supplier"], "PO-9", 120)
    assert supplier.box[1] < machine.tables["items"][0].cells["description"].box[1] < total.box[1]
    assert (order.box, supplier.text) == (None, None)
