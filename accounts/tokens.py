"""API tokens. They are long and random, so a fast hash protects them."""

import hashlib
import secrets

from django.db import transaction
from rest_framework import authentication, exceptions

from accounts.changes import log_change
from accounts.models import Token, User


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def issue_token(user: User, *, label: str = "", author: User | None = None) -> str:
    secret = f"tp_{secrets.token_hex(24)}"
    token = Token.objects.create(user=user, label=label, prefix=secret[:9], digest=digest(secret))
    log_change(author, f"Made the API token {token.prefix}… for {user}")
    return secret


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
        return token.user, token
