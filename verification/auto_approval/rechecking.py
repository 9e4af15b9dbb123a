"""Gathering evidence for a newly published model, from the test sets that there are."""

from contextlib import suppress

from django.db.models import QuerySet

from documents.errors import Refused
from documents.leases import Lease
from documents.models import Batch, Document
from extraction.models import ModelVersion
from extraction.versioning.reruns import rerun
from extraction.versioning.versions import published
from verification.models import AutoApproval, TypePolicy

TEST_SETS_RUN = 5


def recheck_models(lease: Lease) -> None:
    with lease.finishing():
        by_target = TypePolicy.objects.filter(auto_approval=AutoApproval.TARGET)
        for policy in by_target.select_related("document_type"):
            if version := published(policy.document_type.name):
                for batch in _latest_test_sets(policy.pk):
                    if _is_due(batch, version):
                        with suppress(Refused):
                            rerun(batch, version, author=batch.created_by)


def _latest_test_sets(document_type_id: int) -> QuerySet[Batch]:
    own = Batch.objects.filter(is_test=True, has_predictions=False, extractor="", rerun_of=None)
    return own.filter(document_type=document_type_id).order_by("-pk")[:TEST_SETS_RUN]


def _is_due(batch: Batch, version: ModelVersion) -> bool:
    """No run of it is under way, and none was made with this version."""
    runs = [batch, *batch.reruns.all()]
    if any(run.pinned_version == version.pk or run.jobs.exists() for run in runs):
        return False
    made = Document.objects.filter(batch__in=runs, machine__model_version=version.number)
    return not made.exists()
