"""Bringing a waiting document's machine values up to date with what has been learned since.

A claim waits only for what is likely to change its values. A worker also takes in the rest.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from documents.lifecycle import mark_changed
from documents.models import BUILT_IN, Document, Job
from documents.pages import load_pages
from extraction.classifying import SAME_KIND, choose_type
from extraction.engine.fingerprints import similarity
from extraction.machine_values import extract_values, store_values
from extraction.models import CLASSIFIER, ConfirmedDocument, ModelVersion, Status

logger = logging.getLogger(__name__)

# A correction matters to a document that is this similar, unless it has far closer neighbours.
RELATED = 0.25
SHARE_OF_NEAREST = 0.6
# Past this many entries, extracting again is cheaper than asking whether any of them matters.
MOST_UNSEEN = 1000


@dataclass(frozen=True)
class _Staleness:
    of_type: bool = False
    of_values: bool = False


def is_stale(pk: int) -> bool:
    """Whether something learned since is likely to change the document's machine values."""
    return _staleness(pk, thorough=False) != _Staleness()


def refresh_if_stale(document: Document) -> bool:
    """Call outside any transaction. True if the stored values, and perhaps the type, changed."""
    return _refresh(document.pk, thorough=False)


def refresh_queue_head(head: list[int], progress: Callable[[], None]) -> None:
    """Refresh the documents that are likely to be claimed next, so that no claim waits for it."""
    for pk in head:
        _refresh(pk, thorough=False)
        progress()
    for pk in head:
        # A newer approval may hold a correction, and its indexing does all this again.
        if Job.objects.filter(step="index_confirmed", claims=0).exists():
            return
        _refresh(pk, thorough=True)
        progress()


def refreshable() -> QuerySet[Document]:
    return Document.objects.filter(
        machine_fixed_at=None,
        erased_at=None,
        machine__source=BUILT_IN,
        context__isnull=False,
        batch__pinned_version=None,
    )


def _refresh(pk: int, *, thorough: bool) -> bool:
    stale = _staleness(pk, thorough=thorough)
    try:
        return (stale.of_type or stale.of_values) and _extract_again(pk, stale)
    except Exception:
        # The earlier values will do. Otherwise one document could stop the whole queue.
        logger.exception("Document %s could not be refreshed.", pk)
        return False


def _extract_again(pk: int, stale: _Staleness) -> bool:
    related = refreshable().select_related("batch", "context", "document_type__current")
    if (document := related.filter(pk=pk).first()) is None:
        return False
    pages, document_type = load_pages(document), document.document_type
    if stale.of_type:
        choice = choose_type(document, pages, document.context)
        document_type = choice.document_type
        document.type_confidence, document.type_unsure = choice.confidence, choice.unsure
    assert document_type is not None
    extracted = extract_values(document, document_type, pages, document.context)
    with transaction.atomic():
        if stored := store_values(document, extracted):
            mark_changed(document)
    return stored


def _staleness(pk: int, *, thorough: bool) -> _Staleness:
    """Three small queries and no model instances, because every first claim waits for it."""
    columns = (
        *("document_type", "document_type__name", "document_type__current"),
        *("type_confidence", "type_unsure"),
        *("context__fingerprint", "context__last_confirmed", "context__nearest_similarity"),
        *("context__definition", "context__extractor", "context__classifier"),
    )
    if not (found := list(refreshable().filter(pk=pk).values_list(*columns))):
        return _Staleness()
    type_id, name, definition, type_confidence, unsure, *context = found[0]
    own_print, last_confirmed, nearest, made_under, extractor, classifier = context
    was_classified = type_confidence is not None

    published = ModelVersion.objects.filter(model__in=[name, CLASSIFIER], status=Status.PUBLISHED)
    in_use = dict(published.values_list("model", "pk"))
    of_type = unsure and in_use.get(CLASSIFIER) != classifier
    of_values = in_use.get(name) != extractor or definition != made_under

    log = ConfirmedDocument.objects.filter(pk__gt=last_confirmed)
    if not was_classified:
        log = log.filter(document_type=type_id)
    if not thorough and not unsure:
        log = log.filter(was_corrected=True)
    unseen = list(
        log.values_list("document_type", "fingerprint", "was_corrected")[: MOST_UNSEEN + 1]
    )
    if len(unseen) > MOST_UNSEEN:
        return _Staleness(of_type=was_classified, of_values=True)
    for its_type, fingerprint, was_corrected in unseen:
        is_own_type = its_type == type_id
        if not fingerprint:
            # A withdrawal. What was withdrawn is gone, so its likeness can no longer be told.
            of_values |= is_own_type
            continue
        likeness = similarity(bytes(own_print), bytes(fingerprint))
        of_type |= was_classified and likeness >= SAME_KIND and (unsure or not is_own_type)
        corrects_it = was_corrected and likeness >= max(RELATED, SHARE_OF_NEAREST * nearest)
        of_values |= is_own_type and (corrects_it or (thorough and likeness > nearest))
    return _Staleness(of_type, of_values)
