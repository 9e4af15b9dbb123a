"""API tokens. They are long and random, so a fast hash protects them."""

import hashlib
import secrets
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from rest_framework import authentication, exceptions

from accounts.changes import log_change
from accounts.models import Token, User


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def issue_token(
    user: User,
    *,
    label: str = "",
    author: User | None = None,
    days: int | None = None,
    request: UUID | None = None,
) -> str:
    secret = f"tp_{secrets.token_hex(24)}"
    token = Token.objects.create(
        user=user,
        label=label,
        prefix=secret[:9],
        digest=digest(secret),
        request=request,
        expires_at=timezone.now() + timedelta(days=days) if days else None,
    )
    log_change(author, f"Made the API token {token.prefix}… for {user}")
    return secret


def end_access(user: User) -> None:
    """Revoke every token and end every session, so that none comes back with the person."""
    user.tokens.all().delete()
    user.session_salt = secrets.token_hex(16)
    user.save(update_fields=["session_salt"])


@transaction.atomic
def revoke_token(token: Token, *, author: User) -> None:
    log_change(author, f"Revoked the API token {token.prefix}… of {token.user}")
    token.delete()


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        tokens = Token.objects.select_related("user")
        token = tokens.filter(digest=digest(key), user__is_active=True).first()
        if token is None:
            raise exceptions.AuthenticationFailed("This token is unknown or was revoked.")
        if token.expires_at and token.expires_at <= timezone.now():
            raise exceptions.AuthenticationFailed(
                f"This token expired on {timezone.localdate(token.expires_at)}."
            )
        return token.user, token
