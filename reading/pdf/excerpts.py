"""Makes a PDF of some of another's pages, with nothing of the other pages left in it."""

import io
import re
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import pypdfium2.raw as raw
from pypdf import PdfReader, PdfWriter
from pypdf.errors import PyPdfError
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from reading.pages import UnreadableFile
from reading.pdf.files import DAMAGED, flatten, open_pdf

# The rest, such as links, thumbnails and article threads, can lead to other pages.
SHOWING_KEYS = {
    *("/Type", "/Parent", "/MediaBox", "/CropBox", "/Rotate", "/UserUnit"),
    *("/Contents", "/Resources", "/Group"),
}
NAMED_RESOURCES = ("/XObject", "/Pattern", "/Font", "/ExtGState", "/Shading", "/Properties")
_NAME = re.compile(rb"/[^\s/<>\[\](){}%]*")


def pdf_of_pages(content: bytes, numbers: Sequence[int]) -> bytes:
    # PDFium mends what is broken and prints the annotations, so pypdf gets a plain, sound file.
    mended, file = io.BytesIO(), io.BytesIO()
    with open_pdf(content) as document:
        for number in numbers:
            with closing(document[number - 1]) as page:
                flatten(page)
        document.save(mended, flags=raw.FPDF_REMOVE_SECURITY)
    try:
        reader, writer = PdfReader(mended), PdfWriter()
        for number in numbers:
            page = reader.pages[number - 1]
            for key in set(page) - SHOWING_KEYS:
                del page[key]
            drawing = page.get_contents()
            _keep_used_resources(page, b"" if drawing is None else drawing.get_data(), set())
            writer.add_page(page)
        # Without this, layers that are switched off would show.
        if layers := reader.root_object.get("/OCProperties"):
            writer.root_object[NameObject("/OCProperties")] = layers.clone(writer)
        writer.write(file)
    except (PyPdfError, RecursionError) as error:
        raise UnreadableFile(DAMAGED) from error
    return file.getvalue()


def _keep_used_resources(owner: Any, drawing: bytes, done: set[int]) -> None:
    """Many programs give all pages one list of resources, which holds every page's scan."""
    done.add(id(owner))
    resources: Any = DictionaryObject(_entries(owner, "/Resources"))
    names = _names(drawing)
    # A form with no list of its own draws from its owner's.
    for name, form in _entries(resources, "/XObject").items():
        if name in names and _draws(form) and "/Resources" not in form:
            names |= _names(form.get_data())
    for kind in set(NAMED_RESOURCES) & set(resources):
        used = {name: each for name, each in resources[kind].items() if name in names}
        resources[NameObject(kind)] = DictionaryObject(used)
    owner[NameObject("/Resources")] = resources
    for kind in NAMED_RESOURCES:
        for each in _entries(resources, kind).values():
            if isinstance(each, dict) and "/Resources" in each and id(each) not in done:
                parts: list[Any] = [each, *_entries(each, "/CharProcs").values()]
                inner = b" ".join(part.get_data() for part in parts if _draws(part))
                _keep_used_resources(each, inner, done)


def _entries(owner: Any, key: str) -> dict[Any, Any]:
    found = owner[key] if key in owner else None  # noqa: SIM401 (`get` leaves a reference as it is)
    return {name: found[name] for name in found} if isinstance(found, dict) else {}


def _draws(part: Any) -> bool:
    return isinstance(part, StreamObject) and part.get("/Subtype") != "/Image"


def _names(drawing: bytes) -> set[str]:
    found = set(_NAME.findall(drawing))
    return {NameObject.read_from_stream(io.BytesIO(name + b" "), None) for name in found}
