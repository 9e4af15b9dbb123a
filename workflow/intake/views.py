"""Pages for uploading batches and following them. They write through the API."""

from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.access import UPLOADERS, SignedInRequest, allow
from documents.models import Batch
from documents.visibility import visible_batches, visible_documents, visible_types
from workflow.intake.progress import problems_of, progress_of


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
    documents = visible_documents(request.user).filter(batch=batch).order_by("pk")
    documents = documents.select_related("document_type__current")
    page = Paginator(documents, 100).get_page(request.GET.get("page"))
    context = {
        "batch": batch,
        "progress": progress_of([batch], request.user)[0],
        "problems": problems_of(batch, request.user),
        "page": page,
        "has_references": any(document.reference for document in page),
        "limits": settings.LIMITS,
    }
    return render(request, "intake/batch.html", context)


def _batches(request: SignedInRequest) -> QuerySet[Batch]:
    return visible_batches(request.user).select_related("document_type__current", "created_by")


def _upload_form(request: SignedInRequest) -> dict[str, Any]:
    return {"types": visible_types(request.user), "limits": settings.LIMITS}
