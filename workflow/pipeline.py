"""A document's way through the machine, top to bottom.

reading -> splitting -> classifying -> extracting -> routing -> review, or finished
        \\-> teaching -> taught

Each step does its slow work first and then commits, so after a crash the work resumes there.
While a document waits for review, `workflow.refreshing` classifies and extracts it again as the
machine learns.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings
from PIL.Image import Image

from documents.jobs import schedule
from documents.leases import Lease
from documents.lifecycle import advance
from documents.models import Job, Mode, State
from documents.originals import read_original
from documents.page_images import keep_picture
from documents.pages import load_pages, store_pages
from extraction.classifying import choose_type
from extraction.confirmed import add_confirmed, summary_of
from extraction.cuts import plan_cuts
from extraction.language_models.answers import should_ask
from extraction.machine_values import MemoryChanged, extract_values, layout_of, store_values
from extraction.memories import memory_of
from extraction.plugins import ExtractionFailed
from extraction.recognition import context_of
from extraction.versioning.model_files import UnreadableVersion
from extraction.versioning.retraining import train_after_teaching
from reading.pages import Page, UnreadableFile
from reading.read import read_pages
from verification.routing import prepare_routing, route
from workflow.einvoice_prints import with_prints_compared
from workflow.predictions import place_predictions
from workflow.second_look import second_look
from workflow.splitting.parts import cut_as_planned
from workflow.states import state_after_reading, state_after_splitting

MACHINE_STATES = (
    State.READING,
    State.TEACHING,
    State.SPLITTING,
    State.CLASSIFYING,
    State.EXTRACTING,
    State.ROUTING,
)


def process_document(lease: Lease) -> None:
    """Take a document from the state that it is in to where it rests."""
    document = lease.document
    try:
        pages = _read(lease) if document.state == State.READING else load_pages(document)
        if document.state == State.TEACHING:
            _teach(lease, pages)
        if document.state == State.SPLITTING:
            _split(lease, pages)
        if document.state == State.CLASSIFYING:
            _classify(lease, pages)
        if document.state == State.EXTRACTING:
            _extract(lease, pages)
        if document.state == State.ROUTING:
            _route(lease)
    except (UnreadableFile, ExtractionFailed) as error:
        with lease.finishing():
            fail_document(lease.job, str(error))
    except UnreadableVersion as error:
        cause = f"The model version that this run asks for cannot be used. {error}"
        with lease.finishing():
            fail_document(lease.job, cause)


def fail_document(job: Job, cause: str) -> None:
    assert job.document
    # The step that failed may have changed it in memory alone.
    job.document.refresh_from_db()
    advance(job.document, State.FAILED, problem=cause)


def _read(lease: Lease) -> list[Page]:
    document = lease.document

    def on_page(page: Page, picture: Image | None) -> None:
        lease.progress()
        if picture is not None:
            lease.check()
            if document.batch.mode == Mode.REVIEW:
                keep_picture(document, page.number, picture)

    pages = read_pages(read_original(document), document.media_type, settings.LIMITS, on_page)
    pages = with_prints_compared(lease, pages)
    document.page_count = len(pages)
    predicted = place_predictions(document, pages)
    with _moving_on(lease, state_after_reading(document)):
        store_pages(document, pages)
        if predicted:
            predicted.save(update_fields=["fields", "notices"])
    return pages


def _teach(lease: Lease, pages: Sequence[Page]) -> None:
    document = lease.document
    truth, context = document.truth, context_of(document, pages)
    if truth:
        summary = summary_of(truth, pages)
        memory = memory_of(truth.definition.document_type_id)
        nearest = memory.nearest(bytes(context.fingerprint), 1)
        layout = layout_of(document, pages, truth.schema, truth.record, nearest)
    with lease.finishing():
        # Gold that was attached meanwhile has left the document to this job.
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


def _split(lease: Lease, pages: Sequence[Page]) -> None:
    document, plan = lease.document, plan_cuts(pages)
    if any(cut.sure for cut in plan.cuts):
        with lease.finishing():
            cut_as_planned(document, pages, plan)
    else:
        document.proposed_cuts = [cut.page for cut in plan.cuts]
        with _moving_on(lease, state_after_splitting(document), "proposed_cuts"):
            pass


def _classify(lease: Lease, pages: Sequence[Page]) -> None:
    document = lease.document
    context = context_of(document, pages)
    choice = choose_type(document, pages, context)
    document.document_type = choice.document_type
    document.type_confidence, document.type_unsure = choice.confidence, choice.unsure
    with _moving_on(lease, State.EXTRACTING, "document_type", "type_confidence", "type_unsure"):
        context.save()


def _extract(lease: Lease, pages: Sequence[Page]) -> None:
    document, kind = lease.document, lease.document.document_type
    assert kind is not None
    context = context_of(document, pages)
    values = extract_values(document, kind, pages, context)
    # A test set's later runs have the pages of its first, which have had this.
    if not (document.batch.extractor or document.batch.rerun_of_id):
        first_reading, pages = pages, second_look(document, pages, values.record, lease.progress)
        if pages != list(first_reading):
            values = extract_values(document, kind, pages, context)
            with _moving_on(lease, State.EXTRACTING):
                context.save()
                document.stored_pages.all().delete()
                store_pages(document, pages)
    if should_ask(document, values.record, pages):
        # That job has a queue of its own, and sends the document back here with the answer.
        with lease.finishing():
            schedule("ask_language_model", document=document, batch=document.batch)
        return
    try:
        with _moving_on(lease, State.ROUTING):
            store_values(document, values)
    except MemoryChanged:
        document.refresh_from_db()
        _extract(lease, pages)


def _route(lease: Lease) -> None:
    plan = prepare_routing(lease.document)
    with lease.finishing():
        route(lease.document, plan)


@contextmanager
def _moving_on(lease: Lease, state: State, *changed: str) -> Iterator[None]:
    """The transaction that stores a step's result, after which this worker does the next."""
    with lease.continuing(state):
        yield
        lease.document.state = state
        lease.document.save(update_fields=["state", *changed])
