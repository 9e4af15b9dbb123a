"""Running a test set again, on any version, from the pages that were already read."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from documents.errors import Conflict, Refused
from documents.jobs import schedule
from documents.leases import Lease
from documents.lifecycle import advance, state_after_reading
from documents.models import Batch, Document, Mode, Stage, State, SuppliedRecord, ValueSet
from documents.pages import load_pages, store_pages
from documents.visibility import visible_batches
from extraction.models import ModelVersion

COPIED_AT_ONCE = 25
_COPIED_COLUMNS = (
    *("name", "sent_as", "reference", "sender", "subject"),
    *("file", "sha256", "media_type", "size", "first_page"),
)


def runnable_on(version: ModelVersion, user: User) -> QuerySet[Batch]:
    """The first runs of the test sets that this version would have a part in."""
    return _concerning(version, visible_batches(user)).filter(is_test=True, rerun_of=None)


@transaction.atomic
def rerun(batch: Batch, version: ModelVersion | None, *, author: User) -> Batch:
    """A new run of a test set, on this version or else on the published ones."""
    first = batch.rerun_of or batch
    if not first.is_test:
        raise Refused(f"{first} has no gold, so it is not a test set.")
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


def copy_test_set(lease: Lease) -> None:
    """Copy the next few documents, so that no transaction is long. The subject is the last id."""
    run = lease.job.batch
    assert run and run.rerun_of
    wanted = run.rerun_of.documents.filter(split_from=None, erased_at=None).order_by("pk")
    with lease.finishing():
        originals = list(wanted.filter(pk__gt=int(lease.job.subject))[:COPIED_AT_ONCE])
        for original in originals:
            _copy(original, run)
        if len(originals) == COPIED_AT_ONCE:
            schedule("copy_test_set", subject=str(originals[-1].pk), batch=run)


def _copy(original: Document, run: Batch) -> None:
    columns = {name: getattr(original, name) for name in _COPIED_COLUMNS}
    document = Document.objects.create(batch=run, document_type=run.document_type, **columns)
    if original.truth_id:
        truth = ValueSet.objects.get(pk=original.truth_id)
        truth.pk, truth.document, truth.revision = None, document, 1
        truth.save(force_insert=True)
        document.truth = truth
        document.save(update_fields=["truth"])
    if original.page_count:
        store_pages(document, load_pages(original))
        advance(document, state_after_reading(document))
    else:
        advance(document, State.FAILED, problem=original.problem)


def _concerning(version: ModelVersion, batches: QuerySet[Batch]) -> QuerySet[Batch]:
    if version.is_classifier:
        return batches.filter(document_type=None)
    of_its_type = Document.objects.filter(
        batch=OuterRef("pk"), truth__definition__document_type__name=version.model
    )
    return batches.filter(
        Q(document_type__name=version.model) | Q(Exists(of_its_type), document_type=None)
    )
