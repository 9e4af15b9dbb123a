"""The list of documents, and each one's page."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import EVERYONE, REVIEWERS, SignedInRequest, allow
from accounts.models import User
from documents.errors import Refused
from documents.models import Stage, State
from documents.visibility import visible_batches, visible_types
from scoring.measures.touches import count_touches
from verification.access import readable_documents
from verification.history import history_of, revisions_of, side_by_side, stages_for
from verification.listing import DocumentFilter, listed_documents
from verification.reviewing.forms import page_layout
from verification.reviewing.handoffs import reopen, why_not_reopen

BATCHES_OFFERED = 200


@allow(EVERYONE)
def document_list(request: SignedInRequest) -> HttpResponse:
    person = request.user
    found = DocumentFilter(request.GET, listed_documents(person))
    documents = found.qs if found.is_valid() else found.qs.none()
    batches = visible_batches(person).order_by("-pk")
    chosen = batches.filter(pk=found.form.cleaned_data.get("batch"))
    reviewers = User.objects.filter(role__in=REVIEWERS).order_by("username")
    context = {
        "page": Paginator(documents, 50).get_page(request.GET.get("page")),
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
    document = get_object_or_404(listed_documents(person), pk=pk)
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
        "history": history_of(document) if reviews else (),
        "parts": readable_documents(person).filter(split_from=document).order_by("pk"),
        "can_review": reviews and document.state == State.REVIEW,
        "can_reopen": reviews and not why_not_reopen(document, person),
    }
    reviewed = [revision for revision in revisions if revision.source == "review"]
    if reviewed and document.machine:
        final = reviewed[-1]
        context["points"] = count_touches(
            document.machine.record, final.record, final.schema
        ).points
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
