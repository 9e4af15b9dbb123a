"""Claims on a draft and writes to it. Call the writes inside a transaction."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from documents.errors import Conflict
from verification.models import Draft

LEASE = timedelta(minutes=10)


@dataclass(frozen=True)
class Turn:
    """Who writes, against which version, and the active time since their last write."""

    person: User
    version: int
    seconds: float | None = None
    request: str = ""


def free_for(person: User) -> Q:
    return Q(holder=None) | Q(holder=person) | Q(held_until__lte=timezone.now())


def take(draft: Draft, person: User) -> bool:
    """Claim or renew the draft as it was read. False if someone holds it or it has moved on."""
    changes: dict[str, Any] = {"held_until": timezone.now() + LEASE}
    if draft.holder_id != person.pk:
        changes |= {"holder": person, "version": draft.version + 1, "last_request": ""}
    return _update(draft, free_for(person) & Q(is_open=True), changes)


def is_repeat(draft: Draft, turn: Turn) -> bool:
    """Whether this very request has been carried out already."""
    named_alike = bool(turn.request) and draft.last_request == _request_name(turn)
    return named_alike and draft.version == turn.version + 1


def check_turn(draft: Draft, turn: Turn) -> None:
    """A lapsed claim holds until someone else's begins."""
    if not draft.is_open:
        raise Conflict("This document is already finished.", cause="finished")
    if draft.holder_id != turn.person.pk:
        raise Conflict("You do not hold this document. Someone else may.", cause="not_yours")
    if turn.version != draft.version:
        raise _stale()


def write(draft: Draft, turn: Turn, **changes: Any) -> None:
    """Save these columns and renew the claim."""
    check_turn(draft, turn)
    renewed: dict[str, Any] = {
        "version": draft.version + 1,
        "held_until": timezone.now() + LEASE,
        "last_request": _request_name(turn),
    }
    if turn.seconds is not None:
        renewed["seconds"] = (draft.seconds or 0) + turn.seconds
    if not _update(draft, Q(), renewed | changes):
        raise _stale()


def _stale() -> Conflict:
    return Conflict("This document has changed since you loaded it.", cause="stale")


def _request_name(turn: Turn) -> str:
    return turn.request and f"{turn.person.pk}:{turn.request}"


def _update(draft: Draft, condition: Q, changes: dict[str, Any]) -> bool:
    unchanged = type(draft)._default_manager.filter(condition, pk=draft.pk, version=draft.version)
    if not unchanged.update(**changes):
        return False
    for name, value in changes.items():
        setattr(draft, name, value)
    return True
