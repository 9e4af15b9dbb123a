"""The sets of documents that figures rest on. A figure and its list of documents share these."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from documents.models import State, Truth
from metrics.analysis.selection import Array, Selection


class Group(NamedTuple):
    title: str
    test: Callable[[Selection], Array]

    def __call__(self, documents: Selection) -> Selection:
        return documents.where(self.test(documents))


def _scored(documents: Selection) -> Array:
    return ~documents.has_truth(Truth.NONE) & ~documents["seen_in_training"]


def _real(*states: str) -> Callable[[Selection], Array]:
    return lambda documents: documents["real_work"] & _ended_as(documents, *states)


def _ended_as(documents: Selection, *states: str) -> Array:
    # Erasing a waiting document rejects it with no reviewer, which was nobody's work.
    withdrawn = documents.in_state(State.REJECTED) & (documents["reviewer"] == 0)
    return documents.in_state(*states) & ~withdrawn


everything = Group("All documents", lambda d: np.ones(len(d), bool))
scored = Group("Documents with a truth to compare with", _scored)
checked = Group(
    "Finished documents with gold or a settled audit", lambda d: _scored(d) & d["final_checked"]
)
classified = Group("Documents that were classified", lambda d: _scored(d) & d["classified"])
seen = Group(
    "Documents that the model had learned from",
    lambda d: ~d.has_truth(Truth.NONE) & d["seen_in_training"],
)
reviewed = Group("Reviewed documents", lambda d: d["reviewed"])
handled = Group(
    "Documents that a reviewer finished",
    lambda d: _ended_as(d, State.APPROVED, State.REJECTED, State.SPLIT),
)
reviewed_checked = Group(
    "Reviewed documents with gold or a settled audit", lambda d: d["reviewed"] & checked.test(d)
)
timed = Group("Timed reviews", lambda d: d["reviewed"] & ~np.isnan(d["review_seconds"]))
reworked = Group("Reviews with rework", lambda d: d["logged_edits"] > d["htp"])
all_rejected = Group("Rejected documents", lambda d: _ended_as(d, State.REJECTED))
queued = Group(
    "Documents sent for review",
    lambda d: d.in_state(State.REVIEW, State.APPROVED, State.REJECTED, State.SPLIT),
)
failed = Group("Documents that failed", lambda d: d.in_state(State.FAILED))
auto_approved = Group("Auto-approved documents", lambda d: d.in_state(State.AUTO_APPROVED))
auto_checked = Group(
    "Auto-approved documents with gold or a settled audit",
    lambda d: auto_approved.test(d) & checked.test(d),
)

# Real work: `review` batches without gold.
finished = Group("Finished documents", _real(State.APPROVED, State.AUTO_APPROVED, State.REJECTED))
delivered = Group("Delivered documents", _real(State.APPROVED, State.AUTO_APPROVED))
opened = Group(
    "Documents that took a reviewer's time", _real(State.APPROVED, State.REJECTED, State.SPLIT)
)
straight = Group("Documents that nobody opened", _real(State.AUTO_APPROVED))
rejected = Group("Rejected documents", _real(State.REJECTED))
approved = Group("Documents approved by a reviewer", lambda d: d["real_work"] & d["reviewed"])
untouched = Group("Documents that needed no touch", lambda d: approved.test(d) & (d["htp"] == 0))
audited = Group(
    "Documents with a settled audit",
    lambda d: d["real_work"] & d["final_checked"] & d.has_truth(Truth.AUDIT),
)
sampled = Group(
    "Delivered documents that were reviewed or audited", lambda d: delivered.test(d) & _scored(d)
)

GROUPS = {name: group for name, group in globals().items() if isinstance(group, Group)}
