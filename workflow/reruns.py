"""Filling a new run of a test set, from the pages that its first run read."""

from documents.jobs import schedule
from documents.leases import Lease
from documents.lifecycle import advance
from documents.locks import take_turns
from documents.models import Batch, Document, State, ValueSet
from documents.pages import load_pages, store_pages
from documents.search.index import index_documents
from extraction.models import ExtractionContext
from workflow.states import state_after_splitting

COPIED_AT_ONCE = 25
_COPIED_COLUMNS = (
    *("name", "sent_as", "reference", "sender", "subject"),
    *("file", "sha256", "media_type", "size"),
)


def copy_test_set(lease: Lease) -> None:
    """Copy the next few documents, so that no transaction is long. The subject is the last id."""
    run = lease.job.batch
    assert run and run.rerun_of
    wanted = run.rerun_of.documents.filter(split_from=None, erased_at=None).order_by("pk")
    if not run.rerun_of.is_test:
        wanted = wanted.exclude(truth=None)
    with lease.finishing():
        # Or an erasure could miss the copy that is being made.
        take_turns("intake")
        originals = list(wanted.filter(pk__gt=int(lease.job.subject))[:COPIED_AT_ONCE])
        for original in originals:
            _copy(original, run)
        if len(originals) == COPIED_AT_ONCE:
            schedule("copy_test_set", subject=str(originals[-1].pk), batch=run)


def _copy(original: Document, run: Batch) -> None:
    columns = {name: getattr(original, name) for name in _COPIED_COLUMNS}
    document = Document.objects.create(batch=run, document_type=run.document_type, **columns)
    index_documents([document])
    if original.truth_id:
        truth = ValueSet.objects.get(pk=original.truth_id)
        truth.pk, truth.document, truth.revision = None, document, 1
        truth.save(force_insert=True)
        document.truth = truth
        document.save(update_fields=["truth"])
    # A copy of a taught document is told by the words of its first reading.
    for known in ExtractionContext.objects.filter(pk=original.pk).values("fingerprint", "content"):
        ExtractionContext.objects.create(document=document, **known)
    if original.page_count:
        store_pages(document, load_pages(original))
        advance(document, state_after_splitting(document))
    else:
        advance(document, State.FAILED, problem=original.problem)
