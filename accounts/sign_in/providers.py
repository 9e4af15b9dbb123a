"""Signing on through OpenID Connect, with the provider's groups mapped to roles and types."""

from collections.abc import Callable
from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from requests import RequestException

from accounts.changes import log_change
from accounts.models import IdentityProvider, Role, User
from accounts.tokens import end_access


class ProviderAdapter(DefaultSocialAccountAdapter):
    """People are known by their subject at the provider. A like name or address joins nobody."""

    def list_apps(
        self, request: HttpRequest, provider: str | None = None, client_id: str | None = None
    ) -> list[SocialApp]:
        return [
            SocialApp(
                provider="openid_connect",
                provider_id=str(each.pk),
                name=each.name,
                client_id=each.client_id,
                secret=each.client_secret,
                settings={"server_url": each.issuer.rstrip("/"), "oauth_pkce_enabled": True},
            )
            for each in IdentityProvider.objects.all()
            if provider in (None, "openid_connect", str(each.pk))
            and client_id in (None, each.client_id)
        ]

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return True

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        sociallogin.email_addresses = []
        if sociallogin.is_existing:
            apply_groups(sociallogin)

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> User:
        user = super().save_user(request, sociallogin, form)
        log_change(
            None, f"Added the user {user}, who signed on through {sociallogin.provider.name}"
        )
        apply_groups(sociallogin)
        return user


@transaction.atomic
def apply_groups(login: SocialLogin) -> None:
    """The highest role among the person's groups, over the types of the groups that give it."""
    user, provider = login.user, IdentityProvider.objects.get(pk=login.account.provider)
    groups = _groups(login.account.extra_data, provider.groups_claim)
    matching = [each for each in provider.mappings.all() if each.group.casefold() in groups]
    if not matching and not user.role_is_mapped:
        return
    role = max((each.role for each in matching), key=Role.values.index, default="")
    limits = [each.only_types for each in matching if each.role == role]
    types = sorted({name for limit in limits for name in limit}) if all(limits) else []
    if (role, types) != (user.role, user.only_types):
        told = f"{role}; types: {', '.join(types) or 'all'}" if role else "no role"
        log_change(None, f"Changed the user {user} by their groups at {provider} ({told})")
    user.role, user.only_types, user.role_is_mapped = role, types, bool(role)
    user.save(update_fields=["role", "only_types", "role_is_mapped"])
    if not role:
        end_access(user)


def answers(request: HttpRequest, provider: IdentityProvider) -> bool:
    """Whether its issuer says where people sign in."""
    try:
        return bool(OpenIDConnectOAuth2Adapter(request, str(provider.pk)).authorize_url)
    except (RequestException, KeyError, TypeError):
        return False


def through_provider(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    def guarded(request: HttpRequest, provider_id: int) -> HttpResponse:
        try:
            return view(request, str(provider_id))
        except RequestException:
            return render(request, "accounts/provider_down.html", status=502)

    return guarded


def _groups(data: dict[str, Any], claim: str) -> set[str]:
    """`claim` may lead inside another, as Keycloak's `realm_access.roles` does."""
    # Entra ID puts groups in the ID token alone.
    found: Any = data.get("userinfo", {}) | data.get("id_token", {})
    if claim == "email" and found.get("email_verified") is not True:
        return set()
    for key in [claim] if claim in found else claim.split("."):
        found = found.get(key) if isinstance(found, dict) else None
    return {
        each.casefold()
        for each in (found if isinstance(found, list) else [found])
        if isinstance(each, str)
    }
