"""Making a document's machine values, and noting what they were made from."""

from collections.abc import Sequence
from dataclasses import dataclass

from documents.models import BUILT_IN, Document, DocumentType
from documents.values import store_machine
from extraction.asking import ask_plugin
from extraction.lessons import last_lesson
from extraction.memories import memory_of
from extraction.models import Lesson, Profile, Sample
from extraction.profiles import SAME_LAYOUT, letterhead, named_sender
from extraction.proposals import cap_rows, read_values
from extraction.versioning.versions import in_use
from reading.pages import Page
from scoring.records import Record
from scoring.schema import Schema


@dataclass(frozen=True)
class Extracted:
    document_type: DocumentType
    record: Record
    profile: Profile
    layout: str
    seen_in_training: bool


def extract_values(
    document: Document, document_type: DocumentType, pages: Sequence[Page], profile: Profile
) -> Extracted:
    """The slow part, which writes nothing. It updates `profile` for `store_values` to save."""
    schema, plugin = document_type.schema, document.batch.extractor
    # Read before the memory is, so that a lesson which arrives meanwhile counts as unseen.
    profile.last_lesson, profile.definition = last_lesson(), document_type.definition
    memory = memory_of(document_type.pk)
    if plugin:
        record = ask_plugin(plugin, document, schema, pages)
        cap_rows(record)
    else:
        profile.extractor, model = in_use(document_type.name, document.batch)
        record = read_values(schema, pages, memory, model)
    record.notices += tuple(dict.fromkeys(notice for page in pages for notice in page.notices))
    for rows in record.tables.values():
        for number, row in enumerate(rows, 1):
            row.id = f"r{number}"
    nearest = memory.nearest(bytes(profile.fingerprint), 1)
    profile.nearest_similarity = nearest[0][1] if nearest else 0
    layout = layout_of(document, pages, schema, record, nearest)
    return Extracted(document_type, record, profile, layout, not plugin and _was_learned(profile))


def store_values(document: Document, extracted: Extracted) -> bool:
    """Call inside a transaction. False, and no change, once the machine values are fixed."""
    version = extracted.profile.extractor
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
    extracted.profile.save()
    return True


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
    alike = Lesson.objects.filter(pk__in=[key for key, share in nearest if share >= SAME_LAYOUT])
    return alike.values_list("document__layout", flat=True).first() or letterhead(document, pages)


def _was_learned(profile: Profile) -> bool:
    if Lesson.objects.filter(content=profile.content).exists():
        return True
    versions = [pk for pk in (profile.extractor_id, profile.classifier_id) if pk]
    return Sample.objects.filter(content=profile.content, version__in=versions).exists()
