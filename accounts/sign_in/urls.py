"""The routes of django-allauth that are in use, under the names that it looks for."""

from collections.abc import Iterator
from typing import Any

from allauth.account import views as account
from allauth.mfa import urls as second_factor
from allauth.socialaccount import views as social
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, path, register_converter
from django.urls.converters import StringConverter

from accounts.access import public
from accounts.sign_in.passwords import ResetRequest, SignIn
from accounts.sign_in.providers import through_provider


def _flat(patterns: list[Any], prefix: str) -> Iterator[tuple[str, Any, str]]:
    for each in patterns:
        if isinstance(each, URLPattern):
            yield prefix + str(each.pattern), each.callback, str(each.name)
        else:
            yield from _flat(each.url_patterns, prefix + str(each.pattern))


_ROUTES = [
    *(("sign-in/", SignIn.as_view(), name) for name in ("sign-in", "account_login")),
    *(("sign-out/", LogoutView.as_view(), name) for name in ("sign-out", "account_logout")),
    ("sign-in/again/", account.reauthenticate, "account_reauthenticate"),
    ("sign-in/inactive/", account.account_inactive, "account_inactive"),
    ("sign-in/reset/", ResetRequest.as_view(), "account_reset_password"),
    ("sign-in/reset/sent/", account.password_reset_done, "account_reset_password_done"),
    (
        "sign-in/reset/done/",
        account.password_reset_from_key_done,
        "account_reset_password_from_key_done",
    ),
    (
        "sign-in/reset/<uidb36:uidb36>-<str:key>/",
        account.password_reset_from_key,
        "account_reset_password_from_key",
    ),
    ("sign-in/with/<int:provider_id>/", through_provider(oidc.login), "openid_connect_login"),
    (
        "sign-in/with/<int:provider_id>/callback/",
        through_provider(oidc.callback),
        "openid_connect_callback",
    ),
    ("sign-in/cancelled/", social.login_cancelled, "socialaccount_login_cancelled"),
    ("account/providers/", social.connections, "socialaccount_connections"),
    *_flat(second_factor.urlpatterns, "account/second-factor/"),
]


class Base36(StringConverter):
    regex = "[0-9A-Za-z]+"


register_converter(Base36, "uidb36")

# Each of these views checks for itself who is asking.
pages = [path(route, public(view), name=name) for route, view, name in _ROUTES]
