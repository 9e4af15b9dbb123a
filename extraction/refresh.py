"""Bringing a waiting document's machine values up to date with what has been learned since."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import QuerySet

from documents.models import Document, State
from documents.outcomes import rescore
from documents.pages import load_pages
from extraction.classifying import SAME_KIND, choose_type
from extraction.engine.fingerprints import similarity
from extraction.machine import BUILT_IN, extract_values, store_values
from extraction.models import CLASSIFIER, Lesson, ModelVersion, Profile, Status

# A correction matters to a document that is this similar, unless it has far closer neighbours.
RELATED = 0.25
SHARE_OF_NEAREST = 0.6
# Past this many lessons, extracting again is cheaper than asking whether any of them matters.
MOST_UNSEEN = 300
QUEUE_HEAD = 12

_Entry = tuple[int, bytes, bool]


def refresh_if_stale(document: Document) -> bool:
    """Call outside any transaction. True if the values, and perhaps the type, were replaced."""
    current = (
        _refreshable()
        .filter(pk=document.pk)
        .select_related("batch", "profile", "document_type__current")
        .first()
    )
    if current is None or not _refresh(current):
        return False
    document.refresh_from_db()
    return True


def refresh_queue_head(progress: Callable[[], None]) -> None:
    """Refresh the documents that are likely to be claimed next, so that no claim waits for it."""
    waiting = (
        _refreshable().filter(state=State.REVIEW).order_by("-batch__priority", "created_at", "pk")
    )
    for pk in waiting.values_list("pk", flat=True)[:QUEUE_HEAD]:
        refresh_if_stale(Document(pk=pk))
        progress()


def _refreshable() -> QuerySet[Document]:
    return Document.objects.filter(
        machine_fixed_at=None,
        erased_at=None,
        machine__source=BUILT_IN,
        profile__isnull=False,
        batch__pinned_version=None,
    )


def _refresh(document: Document) -> bool:
    profile, document_type = document.profile, document.document_type
    assert document_type is not None
    log = Lesson.objects.filter(pk__gt=profile.last_lesson)
    unseen = list(log.values_list("document_type", "fingerprint", "is_news")[: MOST_UNSEEN + 1])
    versions = ModelVersion.objects.filter(
        model__in=[document_type.name, CLASSIFIER], status=Status.PUBLISHED
    )
    in_use = dict(versions.values_list("model", "pk"))
    sort_again = document.type_confidence is not None and (
        (document.type_unsure and in_use.get(CLASSIFIER) != profile.classifier_id)
        or _type_in_doubt(document, profile, unseen)
    )
    stale = (
        in_use.get(document_type.name) != profile.extractor_id
        or profile.definition_id != document_type.current_id
        or len(unseen) > MOST_UNSEEN
        or any(_matters(profile, entry) for entry in unseen if entry[0] == document_type.pk)
    )
    if not stale and not sort_again:
        return False
    pages = load_pages(document)
    if sort_again:
        choice = choose_type(document, pages, profile)
        document_type = choice.document_type
        document.type_confidence, document.type_unsure = choice.confidence, choice.unsure
    extracted = extract_values(document, document_type, pages, profile)
    with transaction.atomic():
        if stored := store_values(document, extracted):
            rescore(document)
    return stored


def _matters(profile: Profile, entry: _Entry) -> bool:
    _, fingerprint, is_news = entry
    if not fingerprint:
        # A withdrawal. What was withdrawn is gone, so its likeness can no longer be told.
        return True
    likeness = similarity(bytes(profile.fingerprint), bytes(fingerprint))
    nearest = profile.nearest_similarity
    return likeness > nearest or (is_news and likeness >= max(RELATED, SHARE_OF_NEAREST * nearest))


def _type_in_doubt(document: Document, profile: Profile, unseen: list[_Entry]) -> bool:
    return len(unseen) > MOST_UNSEEN or any(
        similarity(bytes(profile.fingerprint), bytes(fingerprint)) >= SAME_KIND
        for type_id, fingerprint, _ in unseen
        if fingerprint and (document.type_unsure or type_id != document.document_type_id)
    )
