"""Comparing two versions fairly, and publishing a new one that is no worse."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from documents.errors import Conflict, Refused
from documents.leases import Lease
from documents.models import Job
from extraction.confirmed import confirmed_for
from extraction.models import ModelVersion, Status, TrainingSample, Trigger, VersionComparison
from extraction.versioning.model_files import UnreadableVersion
from extraction.versioning.samples import load_cases
from extraction.versioning.trials import figures_of, memory_with, try_model
from extraction.versioning.versions import (
    fitted,
    lock_versions,
    policy_of,
    publish,
    published,
    schedule_last,
    schedule_renewal,
)
from scoring.measures.blocks import Block, difference_block
from scoring.printers.display import counted


def compare(version: ModelVersion, rival: ModelVersion, progress: Callable[[], None]) -> Block:
    """Score the two as they were before their last fit, on test files that neither had seen.

    Both get the same memory: the newer one's training files.
    """
    newer = max(version, rival, key=lambda each: each.number)
    samples = TrainingSample.objects.filter(version__in=[version, rival])
    trained_on = samples.filter(is_test=False)
    families_seen = samples.filter(content__in=trained_on.values("content")).values("family")
    unseen = samples.filter(is_test=True).exclude(family__in=families_seen)
    entries = confirmed_for(version.model)
    keys = entries.filter(document__in=unseen.values("document")).values_list("pk", flat=True)
    cases = load_cases(list(keys.order_by("-pk")), newer.schema, progress)
    remembered = entries.filter(document__in=trained_on.filter(version=newer).values("document"))
    memory = memory_with(remembered.only("fingerprint"))
    ours, theirs = (
        try_model(fitted(each, trial=True), newer.schema, cases, memory, progress)
        for each in (version, rival)
    )
    gaps = Counter(one.touches - other.touches for one, other in zip(ours, theirs, strict=True))
    return {
        "documents": len(cases),
        "touches": sum(answer.touches for answer in ours),
        "rival_touches": sum(answer.touches for answer in theirs),
        "difference": difference_block(gaps),
        "figures": figures_of(ours, newer.schema),
        "rival_figures": figures_of(theirs, newer.schema),
    }


def judge_version(lease: Lease) -> None:
    """Decide whether a version that has just been trained is published."""
    version = ModelVersion.objects.get(pk=int(lease.job.subject))
    current = published(version.model)
    # A manager chose to have a version published, and this one only stands in for it.
    replaces = version.trigger in (Trigger.UNREADABLE, Trigger.TEST_SET) and not current
    supplants = bool(current and current.learned_from_erased and version.trigger == Trigger.ERASURE)
    allowed = replaces or supplants or policy_of(version.model).auto_publish
    result = None
    if current and current != version and version.is_usable:
        # A version that cannot be read is retired, which the checks below then see.
        with suppress(UnreadableVersion):
            result = compare(version, current, lease.progress)
    with lease.finishing():
        lock_versions()
        schedule_renewal()
        version.refresh_from_db()
        if version.status != Status.COMPLETE:
            return
        if published(version.model) != current:
            schedule_last("judge", lease.job.subject, lease.job.batch)
            return
        if current and result:
            _keep(version, current, result)
        wins, reason = _verdict(version, current, result)
        if (wins or supplants) and allowed:
            publish(version, f"Published automatically. {reason}", author=None)
        else:
            why = "Not published" if allowed else "Not published, as automatic publishing is off"
            version.note = f"{why}. {reason}"
            version.save(update_fields=["note"])


def give_up_judging(job: Job, cause: str) -> None:
    ModelVersion.objects.filter(pk=int(job.subject), status=Status.COMPLETE).update(
        note=f"Not published, as it could not be compared with the published version. {cause}"
    )
    schedule_renewal()


@transaction.atomic
def request_comparison(version: ModelVersion, rival: ModelVersion) -> VersionComparison:
    """The comparison of these two, which is queued unless it has been made."""
    if version == rival:
        raise Refused("Choose two different versions to compare.")
    lock_versions()
    earlier = VersionComparison.objects.filter(version=version, rival=rival, problem="").first()
    if earlier:
        return earlier
    for each in (version, rival):
        if not each.is_usable:
            status = each.get_status_display()
            raise Conflict(f"Version {each.number} cannot be compared: its status is “{status}”.")
    comparison = _keep(version, rival, None)
    schedule_last("compare", str(comparison.pk))
    return comparison


def run_comparison(lease: Lease) -> None:
    comparison = VersionComparison.objects.get(pk=int(lease.job.subject))
    try:
        comparison.result = compare(comparison.version, comparison.rival, lease.progress)
    except UnreadableVersion as error:
        comparison.problem = f"One of the versions cannot be used. {error}"
    with lease.finishing():
        comparison.save(update_fields=["result", "problem"])


def give_up_comparison(job: Job, cause: str) -> None:
    VersionComparison.objects.filter(pk=int(job.subject)).update(problem=cause)


def _keep(version: ModelVersion, rival: ModelVersion, result: Block | None) -> VersionComparison:
    values = {"result": result, "problem": "", "created_at": timezone.now()}
    return VersionComparison.objects.update_or_create(
        version=version, rival=rival, defaults=values
    )[0]


def _verdict(
    version: ModelVersion, current: ModelVersion | None, result: Block | None
) -> tuple[bool, str]:
    if current is None or result is None:
        return True, "No other version was published."
    if not result["documents"]:
        return version.last_confirmed >= current.last_confirmed, (
            f"No test file is new to both this version and version {current.number}, "
            "so they could not be compared."
        )
    ours, theirs = result["touches"], result["rival_touches"]
    may_be_chance = ours > theirs and not result["difference"]["clear"]
    return ours <= theirs, (
        f"On {counted(result['documents'], 'document')} that neither had learned from, it made "
        f"{counted(ours, 'mistake')} and version {current.number} made {theirs:,}."
        f"{' So small a difference may be chance.' if may_be_chance else ''}"
    )
