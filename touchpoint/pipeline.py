"""All background work, and the function that owns each piece.

A step named after a state of a document runs when a document enters that state:

    reading -> classifying -> extracting -> routing -> review, or finished
            \\-> teaching -> taught
"""

from datetime import timedelta

from documents.jobs import Queue, Step
from documents.models import State

STEPS: dict[str, Step] = {
    State.READING: Step("documents.pages.read_document", Queue.READING),
    State.CLASSIFYING: Step("extraction.steps.classify_document", Queue.READING),
    State.EXTRACTING: Step("extraction.steps.extract_document", Queue.READING),
    State.TEACHING: Step("extraction.steps.teach_document", Queue.READING),
    State.ROUTING: Step("verification.routing.route_document", Queue.READING),
    "note_supplier": Step("verification.suppliers.note_taught_supplier", Queue.READING),
    "send_webhook": Step(
        "documents.delivery.sending.send_message",
        Queue.DELIVERY,
        give_up="documents.delivery.sending.give_up",
    ),
    "recheck_models": Step("verification.auto_approval.rechecking.recheck_models", Queue.TRAINING),
    "delete_files": Step("verification.erasure.erasing.delete_files", Queue.DELIVERY),
    "apply_retention": Step("verification.erasure.retention.apply_retention", Queue.DELIVERY),
    "forget_batch": Step("extraction.steps.forget_batch", Queue.READING),
    "study": Step("extraction.steps.study", Queue.READING),
    "copy_test_set": Step("extraction.versioning.reruns.copy_test_set", Queue.READING),
    "end_teaching": Step("extraction.versioning.retraining.end_teaching", Queue.TRAINING),
    "train": Step(
        "extraction.versioning.training.train_version",
        Queue.TRAINING,
        give_up="extraction.versioning.training.give_up_training",
        stall_seconds=1800,
    ),
    "judge": Step(
        "extraction.versioning.comparing.judge_version",
        Queue.TRAINING,
        give_up="extraction.versioning.comparing.give_up_judging",
    ),
    "compare": Step(
        "extraction.versioning.comparing.run_comparison",
        Queue.TRAINING,
        give_up="extraction.versioning.comparing.give_up_comparison",
    ),
}

# Steps that the sweep schedules by itself, and how often.
PERIODIC: dict[str, timedelta] = {
    "apply_retention": timedelta(hours=1),
    "recheck_models": timedelta(minutes=1),
}
