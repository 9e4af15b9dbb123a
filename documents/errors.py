"""Refusals whose message is written for the user."""

from typing import Any


class Refused(Exception):
    """The request cannot be met as it stands. `details` join the message in an API answer."""

    status = 400

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


class Conflict(Refused):
    """The request was made against a state that no longer holds."""

    status = 409
