"""Work that a migration leaves to a job, because it needs the present code."""

from django.db import transaction

from delivery.feed import publish
from documents.leases import Lease
from documents.lifecycle import DELIVERED, mark_changed
from documents.locks import lock_families
from documents.models import State
from extraction.learning import learn_from


def restore_live_work(lease: Lease) -> None:
    """Deliver and learn what was approved in a batch while attached gold had made it a test set."""
    assert lease.job.batch
    for document in list(lease.job.batch.documents.filter(erased_at=None).order_by("pk")):
        with transaction.atomic():
            lock_families([document])
            document.refresh_from_db()
            if document.erased_at:
                continue
            last = document.feed_entries.order_by("pk").last()
            if document.state in DELIVERED:
                learn_from(document)
                if last is None or last.value_set_id != document.final_id:
                    publish(document)
            elif document.state == State.REJECTED and last and last.value_set_id:
                publish(document)
            mark_changed(document)
        lease.progress()
