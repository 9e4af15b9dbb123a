"""Making a document of each run of a file's pages. Call these under the family's lock."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from documents.lifecycle import advance
from documents.models import Document, State, StoredEnclosure
from documents.pages import store_pages
from documents.search.index import index_documents
from extraction.engine.splitting import FilePlan
from reading.pages import Page
from workflow.intake.batches import give_distinct_names
from workflow.states import state_after_splitting

_SHARED_BY_PARTS = (
    *("batch", "reference", "sender", "subject"),
    *("file", "stored_from_page", "sha256", "media_type", "size"),
    # The parts take the whole's place in the queue.
    "created_at",
)


def cut_as_planned(whole: Document, pages: Sequence[Page], plan: FilePlan) -> None:
    """Make the sure cuts, and propose each of the others in the part where it falls."""
    sure = [cut.page for cut in plan.cuts if cut.sure]
    unsure = [cut.page for cut in plan.cuts if not cut.sure]
    make_parts(whole, pages, sure, proposed=unsure, set_aside=plan.set_aside)
    advance(whole, State.SPLIT, machine_cuts=sure)


def make_parts(
    whole: Document,
    pages: Sequence[Page],
    cuts: Collection[int],
    *,
    proposed: Sequence[int] = (),
    set_aside: Collection[int] = (),
) -> list[Document]:
    """Pages are counted within `whole`. Those set aside are left off each part's two ends."""
    runs = []
    for start, after in pairwise([1, *sorted(cuts), len(pages) + 1]):
        if kept := [number for number in range(start, after) if number not in set_aside]:
            runs.append((kept[0], kept[-1]))
    parts = [
        Document(
            name=_part_name(whole, first, last),
            document_type_id=whole.batch.document_type_id,
            first_page=whole.first_page + first - 1,
            proposed_cuts=[page - first + 1 for page in proposed if first < page <= last],
            split_from=whole,
            **{name: getattr(whole, name) for name in _SHARED_BY_PARTS},
        )
        for first, last in runs
    ]
    give_distinct_names(whole.batch, parts)
    Document.objects.bulk_create(parts)
    index_documents(parts)
    enclosures = list(whole.enclosures.values("name", "media_type", "file"))
    StoredEnclosure.objects.bulk_create(
        StoredEnclosure(document=part, **columns) for part in parts for columns in enclosures
    )
    # Each job goes to the head of the queue, so the last part's is added first.
    for part, (first, last) in reversed(list(zip(parts, runs, strict=True))):
        store_pages(part, pages[first - 1 : last])
        advance(part, state_after_splitting(part))
    return parts


def _part_name(whole: Document, first: int, last: int) -> str:
    suffix = PurePosixPath(whole.name).suffix
    pages = f"page {first}" if first == last else f"pages {first}-{last}"
    return f"{whole.name.removesuffix(suffix)} ({pages}){suffix}"
