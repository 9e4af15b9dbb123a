"""The one-time link that creates the first admin."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import Role, User


def setup_path() -> str | None:
    """The link's path, for as long as there is no admin."""
    return None if admin_exists() else reverse("setup", args=[_code()])


def is_setup_code(code: str) -> bool:
    return constant_time_compare(code, _code())


def admin_exists() -> bool:
    return User.objects.filter(role=Role.ADMIN).exists()


def _code() -> str:
    return salted_hmac("first-admin", "", algorithm="sha256").hexdigest()[:40]
