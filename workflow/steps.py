"""All background work, and the function that owns each piece.

A step named after a state runs when a document enters that state.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from delivery import sending
from documents.leases import Lease
from documents.lifecycle import fail_job_document
from documents.models import Job, State
from extraction.versioning import comparing, reruns, retraining, training
from verification import routing, suppliers
from verification.auto_approval import rechecking
from workflow import learning, pipeline
from workflow.erasure import erasing, retention


@dataclass(frozen=True)
class Step:
    """`give_up` takes the job and the cause, once its tries are spent.

    A step is stopped after `stall_seconds` with no call to `Lease.progress`.
    """

    run: Callable[[Lease], None]
    give_up: Callable[[Job, str], None] = fail_job_document
    stall_seconds: int | None = None


STEPS: dict[str, Step] = {
    State.READING: Step(pipeline.read_document),
    State.CLASSIFYING: Step(pipeline.classify_document),
    State.EXTRACTING: Step(pipeline.extract_document),
    State.TEACHING: Step(pipeline.teach_document),
    State.ROUTING: Step(routing.route_document),
    "note_supplier": Step(suppliers.note_taught_supplier),
    "send_webhook": Step(sending.send_message, sending.give_up),
    "recheck_models": Step(rechecking.recheck_models),
    "delete_files": Step(erasing.delete_files),
    "apply_retention": Step(retention.apply_retention),
    "forget_batch": Step(learning.forget_batch),
    "index_confirmed": Step(learning.index_confirmed),
    "refresh": Step(learning.refresh_document),
    "copy_test_set": Step(reruns.copy_test_set),
    "end_teaching": Step(retraining.end_teaching),
    "train": Step(training.train_version, training.give_up_training, stall_seconds=1800),
    "judge": Step(comparing.judge_version, comparing.give_up_judging),
    "compare": Step(comparing.run_comparison, comparing.give_up_comparison),
}

# Steps that the sweep schedules by itself, and how often.
PERIODIC: dict[str, timedelta] = {
    "apply_retention": timedelta(hours=1),
    "recheck_models": timedelta(minutes=1),
}
