"""A document's way through the machine, top to bottom.

reading -> classifying -> extracting -> routing -> review, or finished
        \\-> teaching -> taught
"""

from django.conf import settings
from PIL.Image import Image

from documents.jobs import schedule
from documents.leases import Lease, LeaseLost
from documents.lifecycle import advance, state_after_reading
from documents.models import Mode, State
from documents.originals import read_original
from documents.page_images import keep_picture
from documents.pages import load_pages, store_pages
from extraction.classifying import choose_type
from extraction.confirmed import add_confirmed, summary_of
from extraction.machine_values import extract_values, layout_of, store_values
from extraction.memories import memory_of
from extraction.plugins import ExtractionFailed
from extraction.recognition import context_of
from extraction.versioning.model_files import UnreadableVersion
from extraction.versioning.retraining import train_after_teaching
from reading.pages import Page, UnreadableFile
from workflow.vendor_boxes import turn_vendor_boxes


def read_document(lease: Lease) -> None:
    from reading.read import read_pages

    document = lease.document

    def on_page(page: Page, picture: Image | None) -> None:
        lease.progress()
        if picture is None:
            return
        if not lease.held.exists():
            # It may have been erased, and then must leave no picture behind.
            raise LeaseLost
        if document.batch.mode == Mode.REVIEW:
            keep_picture(document, page.number, picture)

    try:
        pages = read_pages(read_original(document), document.media_type, settings.LIMITS, on_page)
    except UnreadableFile as error:
        with lease.finishing():
            advance(document, State.FAILED, problem=str(error))
        return
    with lease.finishing():
        # Gold may have been attached while the pages were read.
        document.refresh_from_db()
        store_pages(document, pages)
        turn_vendor_boxes(document, pages)
        advance(document, state_after_reading(document))


def classify_document(lease: Lease) -> None:
    document = lease.document
    pages = load_pages(document)
    context = context_of(document, pages)
    try:
        choice = choose_type(document, pages, context)
    except UnreadableVersion as error:
        return _fail(lease, _unusable(error))
    with lease.finishing():
        context.save()
        advance(
            document,
            State.EXTRACTING,
            document_type=choice.document_type,
            type_confidence=choice.confidence,
            type_unsure=choice.unsure,
        )


def extract_document(lease: Lease) -> None:
    document = lease.document
    assert document.document_type is not None
    pages = load_pages(document)
    context = context_of(document, pages)
    try:
        extracted = extract_values(document, document.document_type, pages, context)
    except UnreadableVersion as error:
        return _fail(lease, _unusable(error))
    except ExtractionFailed as error:
        return _fail(lease, str(error))
    with lease.finishing():
        store_values(document, extracted)
        advance(document, State.ROUTING)


def teach_document(lease: Lease) -> None:
    document = lease.document
    truth, pages = document.truth, load_pages(document)
    context = context_of(document, pages)
    if truth:
        summary = summary_of(truth, pages)
        memory = memory_of(truth.definition.document_type_id)
        nearest = memory.nearest(bytes(context.fingerprint), 1)
        layout = layout_of(document, pages, truth.schema, truth.record, nearest)
    with lease.finishing():
        # Gold that is being attached passes over a document that has a job, so look again.
        document.refresh_from_db()
        if document.truth != truth:
            advance(document, State.TEACHING)
        elif truth is None:
            problem = "The gold has no record for this file, so there is nothing to learn from it."
            advance(document, State.FAILED, problem=problem)
        else:
            add_confirmed(document, truth, context, summary=summary)
            advance(document, State.TAUGHT, layout=layout)
            schedule("note_supplier", document=document, batch=document.batch)
            train_after_teaching(document.batch)


def _unusable(error: UnreadableVersion) -> str:
    return f"The model version that this run asks for cannot be used. {error}"


def _fail(lease: Lease, problem: str) -> None:
    with lease.finishing():
        advance(lease.document, State.FAILED, problem=problem)
