"""All background work, and the function that owns each piece.

A step named after a state runs when a document enters that state.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings

from delivery import sending
from documents import reservations
from documents.leases import Lease
from documents.models import Job
from extraction import cuts
from extraction.language_models import answers
from extraction.language_models import comparing as choices
from extraction.versioning import comparing, renewal, retraining, training
from metrics import jobs as reports
from verification import routing
from verification.approvals import reminders
from verification.auto_approval import rechecking
from verification.models import Retention
from verification.reviewing import reopening
from workflow import pipeline, refreshing, reruns, upgrades
from workflow.erasure import borrowed_values, leftovers, retention
from workflow.inboxes import checking
from workflow.intake import gold


@dataclass(frozen=True)
class Step:
    """`give_up` takes the job and the cause, once its tries are spent.

    A step is stopped after `stall_seconds` with no call to `Lease.progress`.
    """

    run: Callable[[Lease], None]
    give_up: Callable[[Job, str], None] = lambda job, cause: None
    stall_seconds: int | None = None


STEPS: dict[str, Step] = {
    **dict.fromkeys(
        pipeline.MACHINE_STATES, Step(pipeline.process_document, pipeline.fail_document)
    ),
    "note_supplier": Step(routing.confirm_taught_sender),
    "weigh_gold": Step(gold.weigh_gold),
    "return_refused": Step(reopening.return_refused),
    "remind_approvers": Step(reminders.remind_approvers),
    "send_webhook": Step(sending.send_message, sending.give_up),
    "recheck_models": Step(rechecking.recheck_models),
    "delete_files": Step(leftovers.delete_files),
    "discard_files": Step(reservations.discard_files),
    "delete_stray_files": Step(leftovers.delete_stray_files),
    "take_back_value": Step(borrowed_values.take_back_value),
    "check_due_inboxes": Step(checking.check_due_inboxes),
    "check_inbox": Step(checking.check_inbox, checking.give_up_checking),
    "apply_retention": Step(retention.apply_retention),
    "restore_live_work": Step(upgrades.restore_live_work),
    "learn_cuts": Step(cuts.learn_cuts),
    "index_confirmed": Step(refreshing.index_confirmed),
    "refresh": Step(refreshing.refresh_document),
    "copy_test_set": Step(reruns.copy_test_set),
    "end_teaching": Step(retraining.end_teaching),
    "train": Step(training.train_version, training.give_up_training, stall_seconds=1800),
    "renew_versions": Step(renewal.renew_versions),
    "update_reports": Step(reports.update_reports),
    "send_overviews": Step(reports.send_overviews),
    "ask_language_model": Step(answers.ask_language_model, answers.give_up_asking),
    "compare_choices": Step(choices.compare_document, choices.give_up_document),
    "judge": Step(comparing.judge_version, comparing.give_up_judging),
    "compare": Step(comparing.run_comparison, comparing.give_up_comparison),
}


@dataclass(frozen=True)
class Periodic:
    """A step that the sweep schedules by itself. One that is not wanted starts no worker."""

    interval: timedelta
    is_wanted: Callable[[], object] = lambda: True


def _has_inboxes() -> bool:
    return any(kind.model.objects.exists() for kind in checking.KINDS.values())


PERIODIC: dict[str, Periodic] = {
    "apply_retention": Periodic(timedelta(hours=1), Retention.objects.exists),
    "renew_versions": Periodic(timedelta(hours=1)),
    "remind_approvers": Periodic(timedelta(hours=1), lambda: settings.SENDS_EMAIL),
    "check_due_inboxes": Periodic(timedelta(seconds=10), _has_inboxes),
    "update_reports": Periodic(timedelta(minutes=1)),
    "send_overviews": Periodic(timedelta(hours=1), lambda: settings.SENDS_EMAIL),
    "recheck_models": Periodic(timedelta(minutes=1)),
}
