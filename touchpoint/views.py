"""The front door and the health check."""

from django.db import DatabaseError
from django.http import HttpResponse, JsonResponse
from django.http.request import HttpRequest
from django.shortcuts import redirect

from accounts.access import EVERYONE, SignedInRequest, allow, public
from accounts.models import Role, User


@allow(EVERYONE)
def home(request: SignedInRequest) -> HttpResponse:
    return redirect("review" if request.user.role == Role.REVIEWER else "batches")


@public
def health(request: HttpRequest) -> HttpResponse:
    try:
        User.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
