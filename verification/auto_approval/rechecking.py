"""Gathering evidence for a newly published model, from the test sets that there are."""

from contextlib import suppress

from documents.errors import Refused
from documents.leases import Lease
from documents.models import Batch, Outcome
from extraction.versioning.reruns import rerun
from extraction.versioning.versions import published
from verification.models import AutoApproval, TypePolicy

TEST_SETS_RUN = 5


def recheck_models(lease: Lease) -> None:
    with lease.finishing():
        for policy in TypePolicy.objects.filter(auto_approval=AutoApproval.TARGET):
            if version := published(policy.document_type.name):
                test_sets = Batch.objects.filter(
                    document_type=policy.pk,
                    is_test=True,
                    has_predictions=False,
                    extractor="",
                    rerun_of=None,
                )
                for batch in test_sets.order_by("-pk")[:TEST_SETS_RUN]:
                    runs = [batch, *batch.reruns.all()]
                    is_due = not (
                        any(run.pinned_version == version.pk or run.jobs.exists() for run in runs)
                        or Outcome.objects.filter(
                            batch__in=runs, model_version=version.number
                        ).exists()
                    )
                    if is_due:
                        with suppress(Refused):
                            rerun(batch, version, author=batch.created_by)
