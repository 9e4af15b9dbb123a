"""A second factor, by authenticator app or passkey, which an admin can require."""

from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin

from accounts.changes import log_change
from accounts.models import SignInPolicy, User
from accounts.secrets import decrypt, encrypt

REQUIRED = "Your admin requires a second factor. Set one up to go on."


def is_required() -> bool:
    return SignInPolicy.objects.filter(needs_second_factor=True).exists()


@transaction.atomic
def set_required(required: bool, *, author: User) -> None:
    SignInPolicy.objects.update_or_create(pk=1, defaults={"needs_second_factor": required})
    log_change(author, f"Made a second factor {'required' if required else 'optional'}")


@transaction.atomic
def remove_second_factors(user: User, *, author: User | None) -> None:
    Authenticator.objects.filter(user=user).delete()
    log_change(author, f"Removed the second factors of {user}")


class SecondFactorAdapter(DefaultMFAAdapter):
    def encrypt(self, text: str) -> str:
        return encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        if text := decrypt(encrypted_text):
            return text
        # Anyone could work out the codes of an empty secret.
        raise ValueError("This second factor was stored under another secret key.")


class SecondFactorMiddleware(MiddlewareMixin):
    """Keeps a session to the pages for setting one up. A provider asks for its own."""

    def process_view(self, request: HttpRequest, view: Any, *args: Any) -> HttpResponse | None:
        if getattr(view, "is_public", False) or not request.user.is_authenticated:
            return None
        methods = {record["method"] for record in get_authentication_records(request, request.user)}
        if methods & {"mfa", "socialaccount"} or not is_required() or is_mfa_enabled(request.user):
            return None
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": REQUIRED}, status=403)
        messages.warning(request, REQUIRED)
        return redirect("mfa_index")
