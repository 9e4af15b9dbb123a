"""One invoice as each vendor would describe it. Its total is on page 2, at BOX."""

BOX = (0.0, 0.5, 0.25, 0.75)


def textract():
    def field(kind, text, confidence=90.0, label=None, **more):
        area = {"Left": 0, "Top": 0.5, "Width": 0.25, "Height": 0.25}
        value = {"Text": text, "Confidence": confidence, "Geometry": {"BoundingBox": area}}
        labelled = {"LabelDetection": {"Text": label}} if label else {}
        return {"Type": {"Text": kind}, "ValueDetection": value, "PageNumber": 2} | labelled | more

    line = [field("ITEM", "Brake\npads"), field("QUANTITY", "2"), field("PRICE", "$1,200.50")]
    first = [
        field("VENDOR_NAME", "ACME", 60.0),
        field("VENDOR_NAME", "Acme Ltd", 95.0),
        field("INVOICE_RECEIPT_DATE", "March 1, 2024"),
        field("INVOICE_RECEIPT_ID", "007"),
        field("PO_NUMBER", ""),
        field("OTHER", "T-9", label="Truck no:"),
    ]
    second = [field("TOTAL", "$1,200.50", Currency={"Code": "USD"})]
    groups = [{"LineItems": [{"LineItemExpenseFields": line}]}]
    return {
        "DocumentMetadata": {"Pages": 2},
        "ExpenseDocuments": [
            {"SummaryFields": first, "LineItemGroups": groups},
            {"SummaryFields": second},
        ],
    }


def azure(sdk=False):
    def field(kind, value, content=""):
        corners = [(0, 5), (2, 5), (2, 7.5), (0, 7.5)]
        if sdk:
            kind = {"array": "list", "object": "dictionary", "number": "float"}.get(kind, kind)
            region = {"page_number": 2, "polygon": [{"x": x, "y": y} for x, y in corners]}
            rest = {"value_type": kind, "value": value, "bounding_regions": [region]}
        else:
            region = {"pageNumber": 2, "polygon": [number for xy in corners for number in xy]}
            rest = {"type": kind, f"value{kind.title()}": value, "boundingRegions": [region]}
        return rest | {"content": content, "confidence": 0.9}

    code = "code" if sdk else "currencyCode"
    money = field("currency", {"amount": 1200.5, code: "USD"}, "$1,200.50")
    line = {
        "Description": field("string", "Brake pads", "Brake\npads"),
        "Quantity": field("number", 2, "2"),
        "Amount": money,
    }
    fields = {
        "VendorName": field("string", "Acme Ltd", "Acme Ltd"),
        "InvoiceId": field("string", "007", "007"),
        "InvoiceDate": field("date", "2024-03-01", "01/03/2024"),
        "InvoiceTotal": money,
        "Items": field("array", [field("object", line)]),
        "DueDate": None,
    }
    result = {
        "apiVersion": "2024-11-30",
        "modelId": "prebuilt-invoice",
        "pages": [{"pageNumber": n, "width": 4 * n, "height": 10, "unit": "inch"} for n in (1, 2)],
        "documents": [{"docType": "invoice", "fields": fields}],
    }
    return result if sdk else {"status": "succeeded", "analyzeResult": result}


def google():
    def entity(kind, text, **more):
        corners = [{"y": 0.5}, {"x": 0.25, "y": 0.5}, {"x": 0.25, "y": 0.75}, {"y": 0.75}]
        anchor = {"pageRefs": [{"page": "1", "boundingPoly": {"normalizedVertices": corners}}]}
        return {"type": kind, "mentionText": text, "confidence": 0.9, "pageAnchor": anchor} | more

    value = {"currencyCode": "USD", "units": "1200", "nanos": 500_000_000}
    money = {"normalizedValue": {"text": "1200.5 USD", "moneyValue": value}}
    day = {"dateValue": {"year": 2024, "month": 3, "day": 1}}
    line = [
        entity("line_item/description", "Brake\npads"),
        entity("line_item/quantity", "2"),
        entity("line_item/amount", "$1,200.50", **money),
    ]
    entities = [
        entity("supplier_name", "Acme Ltd", normalizedValue={"text": "Acme Holdings"}),
        entity("invoice_id", "007"),
        entity("invoice_date", "01/03/2024", normalizedValue=day),
        entity("total_amount", "$1,200.50", **money),
        entity("line_item", "Brake pads 2 $1,200.50", properties=line),
    ]
    pages = [{"pageNumber": 1}, {"pageNumber": 2}]
    return {"document": {"text": "", "pages": pages, "entities": entities}}
