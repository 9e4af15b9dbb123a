"""What has been put on top of a PDF page: form fields, typed notes and pinned files."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from reading.pdf.files import flatten
from scoring.records import Box, Notice

WRITTEN_ON = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
TICKABLE = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class Annotations(NamedTuple):
    tick_boxes: list[tuple[Box, bool]]
    """Each in the PDF's own space, and whether it is ticked."""
    notices: tuple[Notice, ...]


def read_annotations(document: pdfium.PdfDocument, page: pdfium.PdfPage) -> Annotations:
    boxes, notices, form = [], [], document.formenv
    for annotation, kind in _annotations(page):
        if raw.FPDFAnnot_GetFlags(annotation) & UNSEEN:
            continue
        if form and raw.FPDFAnnot_GetFormFieldType(form, annotation) in TICKABLE:
            place = raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(annotation, place)
            box = place.left, place.bottom, place.right, place.top
            boxes.append((box, bool(raw.FPDFAnnot_IsChecked(form, annotation))))
        elif kind == raw.FPDF_ANNOT_FILEATTACHMENT:
            pinned = raw.FPDFAnnot_GetFileAttachment(annotation)
            name = pdfium.PdfAttachment(pinned, document).get_name() if pinned else ""
            listed = map(document.get_attachment, range(document.count_attachments()))
            if all(each.get_name() != name for each in listed):
                message = f"The file {name!r} is pinned to a page, and was not read."
                notices.append(Notice("unread_part", message))
    return Annotations(boxes, tuple(notices))


def with_typing_printed(
    document: pdfium.PdfDocument, page: pdfium.PdfPage, number: int
) -> pdfium.PdfPage:
    """The page, with what was typed into its form fields or onto it made part of its print."""
    if not {kind for _, kind in _annotations(page)}.intersection(WRITTEN_ON):
        return page
    flatten(page)
    page.close()
    return document[number - 1]


def _annotations(page: pdfium.PdfPage) -> Iterator[tuple[Any, int]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        yield annotation, raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
