"""Signing in with a password, and resetting one by email."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account import forms, views
from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse

from accounts import first_admin
from accounts.changes import log_change
from accounts.models import IdentityProvider, User


def resets_by_email() -> bool:
    # Without a fixed address, the link would go wherever a request's Host header said.
    return settings.SENDS_EMAIL and bool(settings.PUBLIC_URL)


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "That name and password do not match.",
        "too_many_login_attempts": "Too many failed attempts. Try again in 10 minutes.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(
        self,
        request: HttpRequest,
        level: int,
        message_template: str = "",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        if message_template != "account/messages/logged_in.txt":
            super().add_message(request, level, message_template, *args, **kwargs)

    def get_reset_password_from_key_url(self, key: str) -> str:
        return settings.PUBLIC_URL + urlsplit(super().get_reset_password_from_key_url(key)).path

    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        log_change(user, f"Reset the password of {user} by email")

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """Failures count against one password, so a new one lifts the block however it is set."""
        named = User.objects.filter(username__iexact=credentials.get("username", ""))
        person = named.values_list("pk", "password").first()
        return (
            f"login:{person}"
            if person
            else super()._get_login_attempts_cache_key(request, **credentials)
        )


class SignIn(views.LoginView):
    template_name = "accounts/sign_in.html"
    extra_context = {
        "no_admin_yet": lambda: not first_admin.admin_exists(),
        "providers": IdentityProvider.objects.order_by("pk").all,
        "resets_by_email": resets_by_email,
    }

    def form_invalid(self, form: BaseForm) -> HttpResponse:
        status = 429 if form.has_error("__all__", "too_many_login_attempts") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)

    def get_form(self, form_class: Any = None) -> BaseForm:
        form = super().get_form(form_class)
        # The name that password managers have saved the field under.
        form.add_prefix = lambda name: "username" if name == "login" else name
        for field in form.fields.values():
            field.widget.attrs.pop("placeholder", None)
        return form


class ResetRequestForm(forms.ResetPasswordForm):
    def clean_email(self) -> str:
        email = super().clean_email()
        # A password would let someone in whom their company's provider has shut out.
        named = User.objects.filter(email__iexact=email, is_active=True)
        self.users = [user for user in named if user.has_usable_password()]
        return email


class ResetRequest(views.PasswordResetView):
    form_class = ResetRequestForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not resets_by_email():
            raise Http404
        return super().dispatch(request, *args, **kwargs)
