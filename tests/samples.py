"""Makes the documents that tests use: PDFs, scans, archives and emails."""

import io
import zipfile
from email.message import EmailMessage

from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from reading.pdf.files import draw, open_pdf

WIDTH, HEIGHT = A4
ITEMS = (("Copy paper", "2", "40.00", "80.00"), ("Stapler", "1", "20.00", "20.00"))


def drawn_pdf(*pages, size=A4, **options) -> bytes:
    """A page for each function given, which draws on a reportlab canvas. Same input, same bytes."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=size, invariant=True, **options)
    for page in pages:
        canvas.setFont("Helvetica", 12)
        page(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def text_pdf(*pages, **options) -> bytes:
    """A page for each list of lines. A line that is a tuple is spread over columns."""

    def printer(lines):
        def print_lines(canvas):
            for row, line in enumerate(lines):
                cells = [line] if isinstance(line, str) else line
                for column, cell in enumerate(cells):
                    left = 60 if column == 0 else 560 - 90 * (len(cells) - column)
                    canvas.drawString(left, HEIGHT - 80 - 20 * row, cell)

        return print_lines

    return drawn_pdf(*map(printer, pages), **options)


def invoice_pdf(
    *,
    supplier="Northwind Supplies Ltd",
    number="INV-1001",
    date="2024-03-15",
    total="120.00",
    items=ITEMS,
    subtotal=None,
    tax=None,
    extra=(),
) -> bytes:
    """Values are printed as given. An item is its description, quantity, unit price and amount."""
    sums = [("Subtotal", subtotal), ("Tax", tax), ("Total", total)]
    return text_pdf(
        [
            supplier,
            "12 Harbour Road, Bristol",
            "",
            "INVOICE",
            f"Invoice number: {number}",
            f"Invoice date: {date}",
            "",
            *([("Description", "Quantity", "Unit price", "Amount")] if items else []),
            *[tuple(map(str, item)) for item in items],
            "",
            *[("", label, str(amount)) for label, amount in sums if amount is not None],
            "",
            *extra,
        ]
    )


def picture(pdf: bytes, *, page=1, dpi=150) -> Image.Image:
    with open_pdf(pdf) as document:
        return draw(document[page - 1], dpi / 72)


def encode(image: Image.Image, kind="PNG", **options) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def scan(pdf: bytes, *, page=1, dpi=150, kind="PNG") -> bytes:
    """One page as an image file, which has to be read by OCR."""
    return encode(picture(pdf, page=page, dpi=dpi), kind)


def zip_of(files: dict[str, bytes], method=zipfile.ZIP_DEFLATED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def email(
    text="Please find our invoice attached.",
    *,
    html=None,
    sender="billing@example.com",
    subject="Your invoice",
    attachments: dict[str, bytes] | None = None,
) -> bytes:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "accounts@example.org", subject
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    for name, content in (attachments or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()
