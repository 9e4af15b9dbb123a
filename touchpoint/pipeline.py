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
    "forget_batch": Step("extraction.steps.forget_batch", Queue.READING),
}

# Steps that the sweep schedules by itself, and how often.
PERIODIC: dict[str, timedelta] = {}
