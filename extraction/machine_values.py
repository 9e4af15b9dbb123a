"""Making a document's machine values, and noting what they were made from."""

from collections.abc import Sequence
from dataclasses import dataclass

from documents.models import BUILT_IN, Document, DocumentType
from documents.values import store_machine
from extraction.confirmed import last_confirmed, lock_confirmed
from extraction.cuts import cut_notices
from extraction.language_models.answers import answer_notices, answer_sources
from extraction.memories import memory_of
from extraction.models import CompanyProfile, ConfirmedDocument, ExtractionContext, TrainingSample
from extraction.plugin_calls import ask_plugin
from extraction.proposals import cap_rows, read_values, with_boxes
from extraction.recognition import SAME_LAYOUT, letterhead, named_sender
from extraction.remembered import is_remembered, note_remembered, values_in
from extraction.versioning.versions import in_use
from lists.filling import fill_from_lists
from reading.pages import Page
from scoring.records import Notice, Record
from scoring.schema import Schema


class MemoryChanged(Exception):
    """A document was unlearned while these values were made, so they have to be made again."""


@dataclass(frozen=True)
class MachineValues:
    document_type: DocumentType
    record: Record
    context: ExtractionContext
    layout: str
    seen_in_training: bool


def extract_values(
    document: Document,
    document_type: DocumentType,
    pages: Sequence[Page],
    context: ExtractionContext,
) -> MachineValues:
    """The slow part, which writes nothing. It updates `context` for `store_values` to save."""
    schema, plugin = document_type.schema, document.batch.extractor
    # Read before the memory is, so that a document confirmed meanwhile counts as unseen.
    context.last_confirmed, context.definition = last_confirmed(), document_type.definition
    memory = memory_of(document_type.pk)
    company = CompanyProfile.load()
    if plugin:
        record = ask_plugin(plugin, document, schema, pages)
        cap_rows(record, schema)
        record = with_boxes(record, schema, pages)
    else:
        context.extractor, model = in_use(document_type.name, document.batch)
        sources = answer_sources(document, document_type)
        record = read_values(schema, pages, memory, model, sources=sources, own_company=company)
        record.notices += answer_notices(document, document_type, record)
    fill_from_lists(schema, record, pages, company.tax_ids)
    record.notices += (*page_notices(pages), *cut_notices(document))
    for rows in record.tables.values():
        for number, row in enumerate(rows, 1):
            row.id = f"r{number}"
    nearest = memory.nearest(bytes(context.fingerprint), 1)
    context.nearest_similarity = nearest[0][1] if nearest else 0
    layout = layout_of(document, pages, schema, record, nearest)
    return MachineValues(
        document_type, record, context, layout, not plugin and _was_learned(context)
    )


def page_notices(pages: Sequence[Page]) -> tuple[Notice, ...]:
    return tuple(dict.fromkeys(notice for page in pages for notice in page.notices))


def store_values(document: Document, extracted: MachineValues) -> bool:
    """Call inside a transaction. False, and no change, once the machine values are fixed."""
    version = extracted.context.extractor
    extracted.record.type_confidence = document.type_confidence
    if not store_machine(
        document,
        extracted.document_type.definition,
        extracted.record,
        source=document.batch.extractor or BUILT_IN,
        model_version=version.number if version else None,
    ):
        return False
    document.layout, document.seen_in_training = extracted.layout, extracted.seen_in_training
    document.save(update_fields=["layout", "seen_in_training", "type_confidence", "type_unsure"])
    extracted.context.save()
    assert document.machine
    if any(map(is_remembered, values_in(document.machine.fields))):
        _check_memory_stands(extracted)
        note_remembered(document, document.machine.fields)
    return True


def _check_memory_stands(extracted: MachineValues) -> None:
    """An erasure that committed during the extraction could not follow its values here."""
    lock_confirmed()
    since = ConfirmedDocument.objects.filter(pk__gt=extracted.context.last_confirmed)
    if since.filter(document_type=extracted.document_type, withdraws__isnull=False).exists():
        raise MemoryChanged


def layout_of(
    document: Document,
    pages: Sequence[Page],
    schema: Schema,
    record: Record,
    nearest: list[tuple[int, float]],
) -> str:
    """The document's group: its sender, else that of a confirmed document that looks the same."""
    if sender := named_sender(schema, record):
        return sender
    alike = ConfirmedDocument.objects.filter(
        pk__in=[key for key, share in nearest if share >= SAME_LAYOUT]
    )
    return alike.values_list("document__layout", flat=True).first() or letterhead(document, pages)


def _was_learned(context: ExtractionContext) -> bool:
    if ConfirmedDocument.objects.filter(content=context.content).exists():
        return True
    versions = [pk for pk in (context.extractor_id, context.classifier_id) if pk]
    return TrainingSample.objects.filter(content=context.content, version__in=versions).exists()
