"""The front door and the health check."""

from django.db import DatabaseError
from django.db.models import Q
from django.http import HttpResponse, JsonResponse
from django.http.request import HttpRequest
from django.shortcuts import redirect, render

from accounts.access import EVERYONE, SignedInRequest, allow, public
from accounts.models import Role, User
from documents.visibility import visible_batches, visible_documents


@allow(EVERYONE)
def home(request: SignedInRequest) -> HttpResponse:
    """A manager starts on the demo's tour, or on the first steps until there is a report."""
    user = request.user
    if not user.manages:
        return redirect("review" if user.role == Role.REVIEWER else "batches")
    if visible_batches(user).filter(is_simulated=True).exists():
        return render(request, "tour.html")
    documents = visible_documents(user)
    if documents.filter(Q(final__isnull=False) | Q(truth__isnull=False)).exists():
        return redirect("batches")
    return render(request, "first_steps.html", {"has_documents": documents.exists()})


@public
def health(request: HttpRequest) -> HttpResponse:
    try:
        User.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
