"""Asking a live extractor that was installed through an entry point."""

import logging
from collections.abc import Sequence
from importlib.metadata import entry_points

from documents.models import Document
from documents.originals import page_in_file, read_original
from extraction.plugins import EXTRACTOR_ENTRY_POINTS, ExtractionFailed, ExtractionRequest
from reading.pages import Page
from scoring.record_input import read_fields
from scoring.records import Record, RecordError
from scoring.schema import Schema

logger = logging.getLogger(__name__)


def ask_plugin(name: str, document: Document, schema: Schema, pages: Sequence[Page]) -> Record:
    installed = entry_points(group=EXTRACTOR_ENTRY_POINTS)
    if name not in installed.names:
        raise ExtractionFailed(f"No extractor named {name!r} is installed on the worker.")
    content, first_page = read_original(document), page_in_file(document, pages[0]).number
    request = ExtractionRequest(
        schema, pages, document.name, document.media_type, content, first_page
    )
    try:
        answer = installed[name].load()(request)
    except ExtractionFailed as error:
        raise ExtractionFailed(f"The extractor {name!r} failed: {error}") from error
    except Exception as error:
        # Another program's message may hold a key or a value, so only its kind is passed on.
        kind = type(error).__name__
        logger.error("The extractor %s raised %s on document %s.", name, kind, document.pk)
        raise ExtractionFailed(f"The extractor {name!r} stopped with {kind}.") from error
    try:
        return read_fields(answer, schema, strict=False)
    except RecordError as error:
        raise ExtractionFailed(f"The extractor {name!r} gave a bad answer. {error}") from error
