"""Running a test set again, on any version, from the pages that were already read."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from documents.errors import Conflict, Refused
from documents.jobs import schedule
from documents.models import Batch, Document, Mode, Stage, State, SuppliedRecord
from documents.visibility import visible_batches
from extraction.models import ModelVersion

# A batch that the machine alone worked on can be scored as well, once gold is attached to it.
_RUNNABLE = Q(is_test=True) | Q(
    Exists(Document.objects.filter(batch=OuterRef("pk"), truth__isnull=False)),
    mode=Mode.MACHINE_ONLY,
)


def can_run_again(batch: Batch) -> bool:
    return Batch.objects.filter(_RUNNABLE, pk=batch.pk).exists()


def runnable_on(version: ModelVersion, user: User) -> QuerySet[Batch]:
    """The first runs of the test sets that this version would have a part in."""
    return _concerning(version, visible_batches(user)).filter(_RUNNABLE, rerun_of=None)


@transaction.atomic
def rerun(batch: Batch, version: ModelVersion | None, *, author: User) -> Batch:
    """A new run of a test set, on this version or else on the published ones."""
    first = batch.rerun_of or batch
    if not can_run_again(first):
        raise Refused(f"{first} is not a test set. Upload its files with gold to make one.")
    if first.documents.filter(state=State.READING).exists():
        raise Conflict(f"{first} is still being read. Run it again when that has ended.")
    if version and not version.is_usable:
        status = version.get_status_display()
        raise Conflict(f"Version {version.number} cannot be run: its status is “{status}”.")
    if version and not _concerning(version, Batch.objects.filter(pk=first.pk)).exists():
        raise Refused(f"{first} holds no document that {version} would be asked about.")
    run = Batch.objects.create(
        name=f"{str(first)[:80]}, {f'on {version}' if version else 'again'}",
        mode=Mode.MACHINE_ONLY,
        document_type=first.document_type,
        is_test=True,
        split=False,
        extractor="" if version else first.extractor,
        rerun_of=first,
        pinned_version=version.pk if version else None,
        is_simulated=first.is_simulated,
        created_by=author,
    )
    # Gold that names no document counts against every run alike.
    unmatched = list(first.unmatched.filter(stage=Stage.TRUTH))
    for record in unmatched:
        record.pk, record.batch = None, run
    SuppliedRecord.objects.bulk_create(unmatched)
    schedule("copy_test_set", subject="0", batch=run)
    return run


def _concerning(version: ModelVersion, batches: QuerySet[Batch]) -> QuerySet[Batch]:
    if version.is_classifier:
        return batches.filter(document_type=None)
    of_its_type = Document.objects.filter(
        batch=OuterRef("pk"), truth__definition__document_type__name=version.model
    )
    return batches.filter(
        Q(document_type__name=version.model) | Q(Exists(of_its_type), document_type=None)
    )
