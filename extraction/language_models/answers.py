"""A model's place in a document's way: whether to ask, the job that does, and its stored answer."""

from collections.abc import Iterator, Sequence

from documents.jobs import schedule
from documents.leases import Lease
from documents.models import Document, DocumentType, Job, State
from documents.pages import load_pages
from extraction.engine.sources import RecordSource, Source
from extraction.language_models.asking import ask_about
from extraction.language_models.clients import ModelFailed
from extraction.language_models.connections import up_to_date
from extraction.language_models.models import LanguageModelUse, StoredAnswer, StoredReply, When
from reading.pages import Page
from scoring.records import E_INVOICE, Notice, Record, dump_fields, filled_values, load_fields
from scoring.schema import Schema

UNSURE_BELOW = 0.8


def should_ask(document: Document, record: Record, pages: Sequence[Page]) -> bool:
    """`record` is what the engine made of it."""
    use = LanguageModelUse.objects.filter(document_type=document.document_type_id).first()
    if use is None or document.batch.extractor or not (record.fields or record.tables):
        return False
    if any(fact.source == E_INVOICE for page in pages for fact in page.facts):
        return False
    assert document.document_type
    if _answer_of(document, document.document_type):
        return False
    return use.when == When.ALWAYS or is_unsure(document.document_type.schema, record)


def is_unsure(schema: Schema, record: Record) -> bool:
    """Of any value that a model could give, or of any field's being empty."""
    filled = ((path, value.confidence or 0) for path, value in filled_values(record))
    return any(
        confidence < UNSURE_BELOW
        and not (schema.paths[path].formula or schema.paths[path].match_on)
        for path, confidence in (*filled, *record.empty_confidence.items())
    )


def ask_language_model(lease: Lease) -> None:
    """A job. Whatever comes of it, the document is then extracted again, and goes on."""
    document = lease.document
    assert document.document_type
    answer = StoredAnswer()
    # A manager may have changed their mind while it waited.
    if use := LanguageModelUse.objects.filter(document_type=document.document_type).first():
        model = use.language_model
        answer.source = model.source
        try:
            found = ask_about(
                document, document.document_type, load_pages(document), up_to_date(model)
            )
            answer.fields = dump_fields(found.record)
            if names := ", ".join(dict.fromkeys(found.misshapen)):
                answer.problem = f"The language model {model} gave no usable value for: {names}."
        except ModelFailed as error:
            answer.problem = f"The language model {model} gave no values: {error}."
    with lease.finishing():
        _store(document, answer)


def give_up_asking(job: Job, cause: str) -> None:
    assert job.document
    _store(job.document, StoredAnswer(problem=f"The language model could not be asked. {cause}"))


def answer_sources(document: Document, document_type: DocumentType) -> list[Source]:
    answer = _answer_of(document, document_type)
    if answer is None or answer.fields is None:
        return []
    return [RecordSource(answer.source, load_fields(answer.fields, document_type.schema))]


def answer_notices(
    document: Document, document_type: DocumentType, record: Record
) -> tuple[Notice, ...]:
    """Why a person must see a document that a model was asked about."""
    answer = _answer_of(document, document_type)
    if answer is None:
        return ()
    own = " These are the engine's own." if answer.fields is None else ""
    failed = [Notice("language-model", answer.problem + own)] if answer.problem else []
    return (*failed, *_not_in_print(document_type.schema, record, answer.source))


def erase_answers(document: Document) -> None:
    StoredAnswer.objects.filter(document=document).delete()
    StoredReply.objects.filter(document=document).delete()


def _not_in_print(schema: Schema, record: Record, source: str) -> Iterator[Notice]:
    paths = (
        path for path, value in filled_values(record) if value.source == source and not value.box
    )
    # A choice or a tick is a judgement about the page, which no word on it need spell out.
    fields = {path: schema.paths[path] for path in paths if not schema.paths[path].options}
    if fields:
        titles = ", ".join(field.title for field in fields.values())
        names = tuple(dict.fromkeys(path.partition(".")[0] for path in fields))
        yield Notice(
            "not-in-print", f"The language model gave what is not on the page: {titles}.", names
        )


def _answer_of(document: Document, document_type: DocumentType) -> StoredAnswer | None:
    return StoredAnswer.objects.filter(document=document, document_type=document_type).first()


def _store(document: Document, answer: StoredAnswer) -> None:
    answer.document, answer.document_type_id = document, document.document_type_id or 0
    StoredAnswer.objects.bulk_create([answer], ignore_conflicts=True)
    schedule(State.EXTRACTING, document=document, batch=document.batch)
