"""Pages for uploading batches and following them. They write through the API."""

from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.access import UPLOADERS, SignedInRequest, allow
from documents.models import Batch, State, Truth
from documents.visibility import visible_batches, visible_documents, visible_types
from extraction.versioning.reruns import can_run_again
from workflow.intake.progress import listed_documents, problems_of, progress_of


@allow(UPLOADERS)
def batch_list(request: SignedInRequest) -> HttpResponse:
    page = Paginator(_batches(request).order_by("-pk"), 50).get_page(request.GET.get("page"))
    rows = progress_of(list(page), request.user)
    context = {"page": page, "rows": rows, "busy": not all(row.ready for row in rows)}
    return render(request, "intake/batches.html", context | _upload_form(request))


@allow(UPLOADERS)
def upload(request: SignedInRequest) -> HttpResponse:
    return render(request, "intake/upload.html", _upload_form(request))


@allow(UPLOADERS)
def batch_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(_batches(request), pk=pk)
    documents = listed_documents([batch], request.user)
    shown = documents.select_related("document_type__current", "truth").defer("truth__fields")
    page = Paginator(shown.order_by("pk"), 100).get_page(request.GET.get("page"))
    linked = [pk for document in page for pk in (document.pk, document.duplicate_of_id)]
    problems = problems_of(batch, request.user)
    context = {
        "batch": batch,
        "progress": progress_of([batch], request.user)[0],
        "problems": problems,
        "problem_ids": " ".join(str(problem["id"]) for problem in problems),
        "page": page,
        "visible": set(
            visible_documents(request.user).filter(pk__in=linked).values_list("pk", flat=True)
        ),
        "deleted": batch.documents.exclude(erased_at=None).exclude(state=State.JOINED).count(),
        "with_gold": request.user.manages and documents.filter(truth__source=Truth.GOLD).count(),
        "can_run_again": can_run_again(batch),
        "has_references": any(document.reference for document in page),
        "limits": settings.LIMITS,
    }
    return render(request, "intake/batch.html", context)


def _batches(request: SignedInRequest) -> QuerySet[Batch]:
    return visible_batches(request.user).select_related("document_type__current", "created_by")


def _upload_form(request: SignedInRequest) -> dict[str, Any]:
    return {"types": visible_types(request.user), "limits": settings.LIMITS}
