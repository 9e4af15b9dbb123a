"""The log of who changed settings, people and models."""

from accounts.models import Change, User


def log_change(author: User | None, description: str) -> None:
    """Call in the transaction that makes the change. Never describe a field's value or a secret."""
    Change.objects.create(author=author, description=description)
