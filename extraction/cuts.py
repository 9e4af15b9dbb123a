"""Finding where a file's documents begin, and learning that from reviewers."""

from collections.abc import Sequence

from documents.families import present_documents, sent_file
from documents.leases import Lease
from documents.models import Document
from documents.pages import load_pages
from extraction.engine.splitting import FilePlan, find_cuts, remember_cuts
from extraction.models import ConfirmedCuts
from reading.pages import Page
from scoring.records import Notice

MOST_REMEMBERED = 200
JOINED_NOTICE = Notice("joined", "This file was cut into parts, and a person joined them again.")


def plan_cuts(pages: Sequence[Page]) -> FilePlan:
    if any(fact.source == "e-invoice" for page in pages for fact in page.facts):
        # Its data says that it is one invoice, whatever is bound in behind it.
        return FilePlan((), {})
    newest = ConfirmedCuts.objects.order_by("-confirmed_at").values_list("summary", flat=True)
    return find_cuts(pages, [bytes(summary) for summary in newest[:MOST_REMEMBERED]])


def cut_notices(document: Document) -> tuple[Notice, ...]:
    if document.machine_cuts:
        return (JOINED_NOTICE,)
    if not document.proposed_cuts:
        return ()
    pages = " and on page ".join(map(str, document.proposed_cuts))
    message = f"Another document may begin on page {pages}. Split it there, or approve it as one."
    return (Notice("unsure_cut", message),)


def learn_cuts(lease: Lease) -> None:
    """A job, after a person has split or joined a file, or approved it as one."""
    file = sent_file(lease.document)
    pages = load_pages(file)
    summary = remember_cuts(pages, {each.first_page for each in present_documents(file)})
    with lease.finishing():
        # Deleting a part takes the pages of the whole.
        if file.stored_pages.exists():
            ConfirmedCuts(file=file, summary=summary).save()
