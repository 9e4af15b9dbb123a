"""The list of documents, and each one's page."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import EVERYONE, REVIEWERS, SignedInRequest, allow
from accounts.models import User
from documents.errors import Refused
from documents.models import Document, Stage, State, ValueSet
from documents.values import RevisionSource
from documents.visibility import visible_batches, visible_documents, visible_types
from extraction.models import ExtractionContext
from scoring.measures.outcomes import Points
from scoring.measures.touches import count_touches
from verification.access import readable_documents
from verification.history import history_of, revisions_of
from verification.listing import SORTED_COLUMNS, DocumentFilter, listed_documents
from verification.models import ReviewAction
from verification.moves import BULK_OFFERS, moves_open_to
from verification.reviewing.forms import page_layout
from verification.reviewing.reopening import reopen, why_not_reopen
from verification.stages import PENDING, SideBySide, side_by_side, stages_for, whole_percent

BATCHES_OFFERED = 200
DOCUMENTS_A_PAGE = 50
MOST_FOUND = 1000
ROWS_A_PAGE = 50
HISTORY_A_PAGE = 200


class SearchPaginator(Paginator):
    """Stops counting at MOST_FOUND, so that a search for a common word need not read everything."""

    object_list: Any

    @cached_property
    def count(self) -> int:
        return len(self.object_list.values_list("pk")[:MOST_FOUND])


@allow(EVERYONE)
def document_list(request: SignedInRequest) -> HttpResponse:
    person = request.user
    everything = listed_documents(person)
    found = DocumentFilter(request.GET, everything)
    documents = found.qs if found.is_valid() else found.qs.none()
    is_search = bool(found.form.cleaned_data.get("q"))
    paginator = (SearchPaginator if is_search else Paginator)(documents, DOCUMENTS_A_PAGE)
    batches = visible_batches(person).order_by("-pk")
    chosen = batches.filter(pk=found.form.cleaned_data.get("batch"))
    reviewers = User.objects.filter(role__in=REVIEWERS).order_by("username")
    context = {
        "page": paginator.get_page(request.GET.get("page")),
        "is_cut_short": is_search and paginator.count == MOST_FOUND,
        "errors": found.errors,
        "filtered": any(request.GET.get(name) for name in found.filters if name != "sort"),
        "batches": dict.fromkeys([*batches[:BATCHES_OFFERED], *chosen]),
        "types": visible_types(person),
        "states": State.choices,
        "reviewers": reviewers if person.role in REVIEWERS else (),
        "headings": {key: _heading(key, request.GET.get("sort", "")) for key in SORTED_COLUMNS},
        "moves": BULK_OFFERS if person.manages else (),
        "passed": person.manages and DocumentFilter({"passed": True}, everything).qs.count(),
    }
    return render(request, "verification/documents.html", context)


@allow(EVERYONE)
def document_page(request: SignedInRequest, pk: int) -> HttpResponse:
    person = request.user
    if (document := listed_documents(person).filter(pk=pk).first()) is None:
        get_object_or_404(visible_documents(person), pk=pk)
        return render(request, "audits/withheld.html", status=403)
    stages = stages_for(person, document)
    # A long table takes a while to decode, so each revision's is decoded at most once.
    stored = revisions_of(document).defer("fields")
    revisions = [stages[Stage.FINAL] if each == document.final else each for each in stored]
    for revision in revisions:
        if str(revision.revision) == request.GET.get("revision"):
            stages[Stage.FINAL] = revision
    if approval := getattr(document, "second_approval", None):
        stages[PENDING] = ValueSet(definition=approval.definition, fields=approval.fields)
    reviews = person.role in REVIEWERS
    review = getattr(document, "review", None)
    compared = side_by_side(stages)
    rows = _page_of_rows(compared, request)
    history = Paginator(history_of(document) if reviews else [], HISTORY_A_PAGE)
    passes = document.review_events.filter(action=ReviewAction.PASSED).select_related("person")
    context = {
        "document": document,
        "pages": page_layout(document),
        "stages": stages,
        "types_differ": len({values.schema.name for values in stages.values()}) > 1,
        "lines": [*compared.fields, *(line for row in rows for line in row())],
        "rows": rows,
        "asked": request.GET.get("field", ""),
        "revisions": revisions,
        "approval": approval,
        "points": _points(document, revisions),
        "sorted_by": _sorted_by(document),
        "history": history.get_page(request.GET.get("history", history.num_pages)),
        "parts": readable_documents(person)
        .filter(split_from=document)
        .exclude(state=State.JOINED)
        .order_by("pk"),
        "can_review": reviews
        and review
        and review.is_open
        and (person.manages or not review.for_manager),
        "can_join": reviews
        and (
            document.state == State.SPLIT
            or (document.split_from_id and document.state != State.JOINED)
        ),
        "moves": moves_open_to(person, document) if reviews else (),
        "pass": passes.last()
        if reviews and review and review.is_open and review.for_manager
        else None,
        "suggestions": review.suggestions.select_related("person") if reviews and review else (),
        "can_reopen": reviews and not why_not_reopen(document, person),
    }
    return render(request, "verification/document.html", context)


@allow(REVIEWERS)
@require_POST
def reopen_document(request: SignedInRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(readable_documents(request.user), pk=pk)
    try:
        reopen(document, request.user)
    except Refused as error:
        messages.error(request, str(error))
        return redirect("document", pk)
    return redirect(f"{reverse('review')}?document={pk}")


def _heading(key: str, present: str) -> dict[str, str]:
    """How a column is sorted now, and the order that a click on its heading asks for."""
    order = {key: "ascending", f"-{key}": "descending"}.get(present, "")
    return {
        "title": key.capitalize(),
        "order": order,
        "next": key if order == "descending" else f"-{key}",
    }


def _page_of_rows(compared: SideBySide, request: SignedInRequest) -> Page:
    """The page asked for, or else that on which `field` first differs."""
    asked = request.GET.get("field")
    differing = (
        at
        for at, row in enumerate(compared.rows if asked else ())
        if any(asked in (line.path, line.table) and line.differs for line in row())
    )
    number = request.GET.get("rows") or next(differing, 0) // ROWS_A_PAGE + 1
    return Paginator(compared.rows, ROWS_A_PAGE).get_page(number)


def _points(document: Document, revisions: list[ValueSet]) -> Points | None:
    reviewed = [revision for revision in revisions if revision.source == RevisionSource.REVIEW]
    if not reviewed or not document.machine:
        return None
    return count_touches(document.machine.record, reviewed[-1].record, reviewed[-1].schema).points


def _sorted_by(document: Document) -> str:
    """What chose the machine's type. Nothing, where the type was given."""
    if document.type_confidence is None:
        return ""
    profile = ExtractionContext.objects.filter(pk=document.pk)
    version = profile.values_list("classifier__number", flat=True).first()
    classifier = f"Classifier version {version}" if version else "Untrained classifier"
    return f"{classifier}, {whole_percent(document.type_confidence)}% sure"
