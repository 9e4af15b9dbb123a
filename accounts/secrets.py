"""Secrets that the service must be able to read again, such as a mailbox's password."""

import base64
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.db import models
from django.utils.crypto import salted_hmac


class EncryptedTextField(models.TextField):
    """Stored under a key made from SECRET_KEY. Under another key it reads as empty."""

    def get_prep_value(self, value: Any) -> str:
        return encrypt(value) if value else ""

    def from_db_value(self, value: str | None, *context: Any) -> str:
        return decrypt(value) if value else ""


def encrypt(text: str) -> str:
    return _cipher().encrypt(text.encode()).decode()


def decrypt(stored: str) -> str:
    try:
        return _cipher().decrypt(stored).decode()
    except InvalidToken:
        return ""


def _cipher() -> Fernet:
    key = salted_hmac("stored secrets", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
