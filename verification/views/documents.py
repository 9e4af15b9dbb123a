"""The list of documents, and each one's page."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import EVERYONE, REVIEWERS, SignedInRequest, allow
from accounts.models import User
from documents.errors import Refused
from documents.models import Document, Stage, State, ValueSet
from documents.visibility import visible_batches, visible_documents, visible_types
from extraction.models import Profile
from scoring.measures.outcomes import Points
from scoring.measures.touches import count_touches
from verification.access import readable_documents
from verification.finishing import Source
from verification.history import history_of, revisions_of
from verification.listing import DocumentFilter, listed_documents
from verification.reviewing.forms import page_layout
from verification.reviewing.handoffs import reopen, why_not_reopen
from verification.stages import side_by_side, stages_for, whole_percent

BATCHES_OFFERED = 200
DOCUMENTS_A_PAGE = 50
MOST_FOUND = 1000


class SearchPaginator(Paginator):
    """Stops counting at MOST_FOUND, so that a search for a common word need not read everything."""

    object_list: Any

    @cached_property
    def count(self) -> int:
        return len(self.object_list.values_list("pk")[:MOST_FOUND])


@allow(EVERYONE)
def document_list(request: SignedInRequest) -> HttpResponse:
    person = request.user
    found = DocumentFilter(request.GET, listed_documents(person))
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
        "filtered": any(request.GET.get(name) for name in found.filters),
        "batches": dict.fromkeys([*batches[:BATCHES_OFFERED], *chosen]),
        "types": visible_types(person),
        "states": State.choices,
        "reviewers": reviewers if person.role in REVIEWERS else (),
    }
    return render(request, "verification/documents.html", context)


@allow(EVERYONE)
def document_page(request: SignedInRequest, pk: int) -> HttpResponse:
    person = request.user
    if (document := listed_documents(person).filter(pk=pk).first()) is None:
        get_object_or_404(visible_documents(person), pk=pk)
        return render(request, "audits/withheld.html", status=403)
    stages, revisions = stages_for(person, document), list(revisions_of(document))
    for revision in revisions:
        if str(revision.revision) == request.GET.get("revision"):
            stages[Stage.FINAL] = revision
    reviews = person.role in REVIEWERS
    context = {
        "document": document,
        "pages": page_layout(document),
        "stages": stages,
        "types_differ": len({values.schema.name for values in stages.values()}) > 1,
        "lines": list(side_by_side(stages)),
        "asked": request.GET.get("field", ""),
        "revisions": revisions,
        "points": _points(document, revisions),
        "sorted_by": _sorted_by(document),
        "history": history_of(document) if reviews else (),
        "parts": readable_documents(person).filter(split_from=document).order_by("pk"),
        "can_review": reviews and document.state == State.REVIEW,
        "can_reopen": reviews and not why_not_reopen(document, person),
    }
    return render(request, "verification/document.html", context)


@allow(REVIEWERS)
@require_POST
def reopen_document(request: SignedInRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(readable_documents(request.user).exclude(review=None), pk=pk)
    try:
        reopen(document.review, request.user)
    except Refused as error:
        messages.error(request, str(error))
        return redirect("document", pk)
    return redirect(f"{reverse('review')}?document={pk}")


def _points(document: Document, revisions: list[ValueSet]) -> Points | None:
    reviewed = [revision for revision in revisions if revision.source == Source.REVIEW]
    if not reviewed or not document.machine:
        return None
    return count_touches(document.machine.record, reviewed[-1].record, reviewed[-1].schema).points


def _sorted_by(document: Document) -> str:
    """What chose the machine's type. Nothing, where the type was given."""
    if document.type_confidence is None:
        return ""
    profile = Profile.objects.filter(pk=document.pk)
    version = profile.values_list("classifier__number", flat=True).first()
    classifier = f"Classifier version {version}" if version else "Untrained classifier"
    return f"{classifier}, {whole_percent(document.type_confidence)}% sure"
