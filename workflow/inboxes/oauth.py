"""Signing in to Microsoft 365 and Gmail: OAuth 2's authorization code flow, with PKCE."""

import base64
import hashlib
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import quote, urlencode

import requests
from django.utils import timezone

from workflow.inboxes.arrivals import InboxFailed
from workflow.models import Mailbox

TIMEOUT_SECONDS = 15
_MICROSOFT = "https://login.microsoftonline.com/{tenant}/oauth2/v2.0"


@dataclass(frozen=True)
class MailProvider:
    authorize_url: str
    token_url: str
    # With what makes it give a refresh token.
    parameters: dict[str, str]
    host: str
    port: int = 993


PROVIDERS: dict[str, MailProvider] = {
    Mailbox.SignIn.MICROSOFT: MailProvider(
        f"{_MICROSOFT}/authorize",
        f"{_MICROSOFT}/token",
        {"scope": "https://outlook.office.com/IMAP.AccessAsUser.All offline_access"},
        "outlook.office365.com",
    ),
    Mailbox.SignIn.GOOGLE: MailProvider(
        "https://accounts.google.com/o/oauth2/v2/auth",
        "https://oauth2.googleapis.com/token",
        {"scope": "https://mail.google.com/", "access_type": "offline", "prompt": "consent"},
        "imap.gmail.com",
    ),
}


def authorization_url(mailbox: Mailbox, redirect_uri: str, *, state: str, verifier: str) -> str:
    provider = PROVIDERS[mailbox.sign_in]
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
    query = {
        "response_type": "code",
        "client_id": mailbox.client_id,
        "redirect_uri": redirect_uri,
        "state": state,
        "code_challenge": challenge.decode().rstrip("="),
        "code_challenge_method": "S256",
        **provider.parameters,
    }
    return f"{_for_tenant(provider.authorize_url, mailbox)}?{urlencode(query)}"


def redeem_code(mailbox: Mailbox, redirect_uri: str, *, code: str, verifier: str) -> None:
    grant = {"code": code, "redirect_uri": redirect_uri, "code_verifier": verifier}
    _request_tokens(mailbox, {"grant_type": "authorization_code", **grant})


def access_token(mailbox: Mailbox) -> str:
    if not mailbox.refresh_token:
        raise InboxFailed(f"Nobody has signed in to {mailbox.get_sign_in_display()} for it yet.")
    expires = mailbox.token_expires_at
    if not (mailbox.access_token and expires and expires > timezone.now() + timedelta(minutes=5)):
        grant = {"grant_type": "refresh_token", "refresh_token": mailbox.refresh_token}
        _request_tokens(mailbox, grant)
    return mailbox.access_token


def _request_tokens(mailbox: Mailbox, grant: dict[str, str]) -> None:
    provider = mailbox.get_sign_in_display()
    client = {"client_id": mailbox.client_id, "client_secret": mailbox.client_secret}
    url = _for_tenant(PROVIDERS[mailbox.sign_in].token_url, mailbox)
    try:
        answer = requests.post(url, grant | client, timeout=TIMEOUT_SECONDS).json()
    except requests.RequestException as error:
        raise InboxFailed(f"{provider} did not answer ({type(error).__name__}).") from error
    if "access_token" not in answer:
        raise InboxFailed(
            f"{provider} refused the sign-in ({str(answer.get('error'))[:60]}). "
            "Check the client ID and secret, and sign in again."
        )
    mailbox.access_token = answer["access_token"]
    # Microsoft replaces it each time, and Google gives it only once.
    mailbox.refresh_token = answer.get("refresh_token", mailbox.refresh_token)
    mailbox.token_expires_at = timezone.now() + timedelta(seconds=int(answer.get("expires_in", 0)))
    columns = ("access_token", "refresh_token", "token_expires_at")
    unchanged = Mailbox.objects.filter(pk=mailbox.pk, revision=mailbox.revision)
    unchanged.update(**{name: getattr(mailbox, name) for name in columns})


def _for_tenant(url: str, mailbox: Mailbox) -> str:
    return url.format(tenant=quote(mailbox.tenant or "organizations", safe=""))
