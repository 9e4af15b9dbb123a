"""Whether a waiting document's machine values are behind what has been learned since.

A claim waits only for what is likely to change its values. A worker also takes in the rest.
"""

from dataclasses import dataclass

from django.db.models import QuerySet

from documents.models import BUILT_IN, Document
from extraction.classifying import SAME_KIND
from extraction.engine.fingerprints import similarity
from extraction.models import CLASSIFIER, ConfirmedDocument, ModelVersion, Status

# A correction matters to a document that is this similar, unless it has far closer neighbours.
RELATED = 0.25
SHARE_OF_NEAREST = 0.6
# Past this many entries, extracting again is cheaper than asking whether any of them matters.
MOST_UNSEEN = 1000


@dataclass(frozen=True)
class Staleness:
    of_type: bool = False
    of_values: bool = False


def is_stale(pk: int) -> bool:
    """Whether something learned since is likely to change the document's machine values."""
    return staleness(pk, thorough=False) != Staleness()


def refreshable() -> QuerySet[Document]:
    return Document.objects.filter(
        machine_fixed_at=None,
        erased_at=None,
        machine__source=BUILT_IN,
        context__isnull=False,
        batch__pinned_version=None,
    )


def staleness(pk: int, *, thorough: bool) -> Staleness:
    """Three small queries and no model instances, because every first claim waits for it."""
    columns = (
        *("document_type", "document_type__name", "document_type__current"),
        *("type_confidence", "type_unsure"),
        *("context__fingerprint", "context__last_confirmed", "context__nearest_similarity"),
        *("context__definition", "context__extractor", "context__classifier"),
    )
    if not (found := list(refreshable().filter(pk=pk).values_list(*columns))):
        return Staleness()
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
        return Staleness(of_type=was_classified, of_values=True)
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
    return Staleness(of_type, of_values)
