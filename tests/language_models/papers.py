"""A permit that prints its values with no labels, so that the engine alone cannot find them."""

import io

from reportlab.pdfgen.canvas import Canvas

PERMIT = {
    "name": "permit",
    "locale": "en_GB",
    "fields": [
        {"name": "keeper", "type": "text", "description": "Who looks after the animals"},
        {"name": "warrant", "type": "code"},
        {"name": "animals", "type": "table", "columns": [{"name": "tag", "type": "code"}]},
    ],
}


def pdf_of(*pages):
    """Each page is its lines, and a line's cells are parted by tabs."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True)
    for lines in pages:
        for row, line in enumerate(lines):
            for column, text in enumerate(line.split("\t")):
                canvas.drawString(50 + 130 * column, 790 - 18 * row, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def permit(keeper="Hill Farm", warrant="W-20417-KX", *more):
    return pdf_of(
        [
            "County office for the movement of livestock",
            f"It is hereby made known that {keeper} may move the herd",
            f"as was decided in 88-310 and {warrant} and not otherwise.",
            *more,
        ]
    )


def answer(keeper="Hill Farm", warrant="W-20417-KX"):
    return {"keeper": keeper, "warrant": warrant, "animals": []}
