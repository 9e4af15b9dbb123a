"""What a person's cuts cost: a touch point for each one that they added, removed or moved."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import zip_longest

from accounts.models import User
from documents.families import present_documents, sent_file
from documents.jobs import schedule
from documents.lifecycle import mark_changed
from documents.models import Document
from verification.models import TouchPoint

CUT_FIELD = "_cut"


def record_cuts(
    whole: Document, person: User, *, added: Iterable[int] = (), removed: Iterable[int] = ()
) -> None:
    """Log the edits, count the file's points afresh, and have its cuts learned."""
    edits = [{"new": str(page), "kind": TouchPoint.Kind.ADD} for page in added]
    edits += [{"old": str(page), "kind": TouchPoint.Kind.DELETE} for page in removed]
    TouchPoint.objects.bulk_create(
        TouchPoint(document=whole, field=CUT_FIELD, reviewer=person, **edit) for edit in edits
    )
    file = sent_file(whole)
    documents = present_documents(file)
    cuts = [document.first_page for document in documents[1:]]
    points = Counter(bisect(cuts, page) for page in changed_cuts(file.machine_cuts, cuts))
    for position, document in enumerate(documents):
        if document.cut_touches != points[position]:
            document.cut_touches = points[position]
            document.save(update_fields=["cut_touches"])
            mark_changed(document)
    if file.batch.is_real_work:
        schedule("learn_cuts", document=file)


def changed_cuts(machine: Collection[int], final: Collection[int]) -> list[int]:
    """A page for each point. Between two cuts that stayed, one removed and one added is a move."""
    stayed = sorted(set(machine) & set(final))
    stretches: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for page in sorted(set(machine) ^ set(final)):
        added, removed = stretches[bisect(stayed, page)]
        (added if page in final else removed).append(page)
    return [new or old for edits in stretches.values() for new, old in zip_longest(*edits)]
