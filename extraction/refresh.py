"""Whether a waiting document's machine values are behind what has been learned since.

A claim waits only for what is likely to change its values. A worker also takes in the rest.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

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


class _Waiting(NamedTuple):
    pk: int
    type_id: int
    type_name: str
    definition: int
    type_confidence: float | None
    unsure: bool
    fingerprint: bytes
    last_confirmed: int
    nearest: float
    made_under: int
    extractor: int | None
    classifier: int | None

    @property
    def was_classified(self) -> bool:
        return self.type_confidence is not None


_COLUMNS = (
    *("pk", "document_type", "document_type__name", "document_type__current"),
    *("type_confidence", "type_unsure"),
    *("context__fingerprint", "context__last_confirmed", "context__nearest_similarity"),
    *("context__definition", "context__extractor", "context__classifier"),
)


def refreshable() -> QuerySet[Document]:
    return Document.objects.filter(
        machine_fixed_at=None,
        erased_at=None,
        machine__source=BUILT_IN,
        context__isnull=False,
        batch__pinned_version=None,
    )


def stale_among(pks: Collection[int], *, thorough: bool = False) -> dict[int, Staleness]:
    """The documents whose machine values something learned since is likely to change.

    Three small queries and no model instances, because every first claim waits for it.
    """
    waiting = [_Waiting(*row) for row in refreshable().filter(pk__in=pks).values_list(*_COLUMNS)]
    if not waiting:
        return {}
    models = {CLASSIFIER, *(document.type_name for document in waiting)}
    published = ModelVersion.objects.filter(model__in=models, status=Status.PUBLISHED)
    in_use = dict(published.values_list("model", "pk"))

    log = ConfirmedDocument.objects.filter(pk__gt=min(d.last_confirmed for d in waiting))
    if not any(document.was_classified for document in waiting):
        log = log.filter(document_type__in={document.type_id for document in waiting})
    if not thorough and not any(document.unsure for document in waiting):
        log = log.filter(was_corrected=True)
    entries = log.order_by("-pk").values_list("pk", "document_type", "fingerprint", "was_corrected")
    newest = list(entries[: MOST_UNSEEN + 1])
    found = {document.pk: _staleness(document, in_use, newest, thorough) for document in waiting}
    return {pk: stale for pk, stale in found.items() if stale != Staleness()}


def _staleness(
    document: _Waiting,
    in_use: dict[str, int],
    log: list[tuple[int, int, bytes | memoryview, bool]],
    thorough: bool,
) -> Staleness:
    unsure, was_classified, nearest = document.unsure, document.was_classified, document.nearest
    unseen = [entry for entry in log if entry[0] > document.last_confirmed]
    if len(unseen) > MOST_UNSEEN:
        return Staleness(of_type=was_classified, of_values=True)
    of_type = unsure and in_use.get(CLASSIFIER) != document.classifier
    of_values = (
        in_use.get(document.type_name) != document.extractor
        or document.definition != document.made_under
    )
    for _, its_type, fingerprint, was_corrected in unseen:
        is_own_type = its_type == document.type_id
        if not (was_corrected or thorough or unsure):
            continue
        if not fingerprint:
            # A withdrawal. What was withdrawn is gone, so its likeness can no longer be told.
            of_values |= is_own_type
            continue
        likeness = similarity(bytes(document.fingerprint), bytes(fingerprint))
        of_type |= was_classified and likeness >= SAME_KIND and (unsure or not is_own_type)
        corrects_it = was_corrected and likeness >= max(RELATED, SHARE_OF_NEAREST * nearest)
        of_values |= is_own_type and (corrects_it or (thorough and likeness > nearest))
    return Staleness(of_type, of_values)
