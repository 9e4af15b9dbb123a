"""The states of a document, and the moves between them. Call these inside a transaction.

The machine takes a document from reading to routing with `advance`. All else is a move in `MOVES`.
"""

from enum import StrEnum
from typing import NamedTuple

from django.utils import timezone

from accounts.access import MANAGERS, REVIEWERS, UPLOADERS
from accounts.models import Role, User
from documents.errors import Conflict, Forbidden, Refused
from documents.jobs import QUEUES, schedule
from documents.models import ChangedDocument, Document, State

DELIVERED = frozenset({State.APPROVED, State.AUTO_APPROVED})
FINISHED = DELIVERED | {
    State.EXTRACTED,
    State.TAUGHT,
    State.REJECTED,
    State.FAILED,
    State.DUPLICATE,
    State.SPLIT,
    State.JOINED,
}


class Move(StrEnum):
    AUTO_APPROVE = "auto-approve"
    APPROVE = "approve"
    REQUEST_APPROVAL = "request-approval"
    SECOND_APPROVE = "second-approve"
    SEND_BACK = "send-back"
    PASS = "pass"
    UNPASS = "unpass"
    REJECT = "reject"
    WITHDRAW = "withdraw"
    RETURN = "return"
    REOPEN = "reopen"
    REFUSE = "refuse"
    DISCARD = "discard"
    REVISE = "revise"
    SPLIT = "split"
    JOIN = "join"
    RETRY = "retry"
    ERASE = "erase"


class MoveRule(NamedTuple):
    """With no `target` the state stays, or the caller names the machine's step to go on from.

    The service itself may make any move. With `or_author`, so may whoever did what it undoes.
    """

    sources: frozenset[State]
    target: State | None
    roles: frozenset[Role]
    undone_by: Move | None
    or_author: bool = False


_NOBODY: frozenset[Role] = frozenset()
_IN_REVIEW = frozenset({State.REVIEW})
_WAITING = frozenset({State.SECOND_APPROVAL})
# A delivered document keeps its state while a change to it is made, passed on or approved.
_IN_HAND = _IN_REVIEW | DELIVERED

MOVES: dict[Move, MoveRule] = {
    Move.AUTO_APPROVE: MoveRule(
        frozenset({State.ROUTING}), State.AUTO_APPROVED, _NOBODY, Move.WITHDRAW
    ),
    Move.APPROVE: MoveRule(_IN_REVIEW, State.APPROVED, REVIEWERS, Move.WITHDRAW),
    Move.REQUEST_APPROVAL: MoveRule(_IN_HAND, State.SECOND_APPROVAL, REVIEWERS, Move.SEND_BACK),
    Move.SECOND_APPROVE: MoveRule(_WAITING | DELIVERED, State.APPROVED, MANAGERS, Move.WITHDRAW),
    Move.SEND_BACK: MoveRule(
        _WAITING | DELIVERED, State.REVIEW, MANAGERS, Move.REQUEST_APPROVAL, or_author=True
    ),
    Move.PASS: MoveRule(_IN_HAND, None, REVIEWERS, Move.UNPASS),
    Move.UNPASS: MoveRule(_IN_HAND, None, MANAGERS, Move.PASS, or_author=True),
    Move.REJECT: MoveRule(_IN_REVIEW | _WAITING, State.REJECTED, REVIEWERS, Move.RETURN),
    Move.WITHDRAW: MoveRule(DELIVERED, State.REJECTED, MANAGERS, Move.RETURN, or_author=True),
    Move.RETURN: MoveRule(
        frozenset({State.REJECTED}), State.REVIEW, MANAGERS, Move.REJECT, or_author=True
    ),
    Move.REOPEN: MoveRule(DELIVERED, None, MANAGERS, Move.DISCARD, or_author=True),
    Move.REFUSE: MoveRule(DELIVERED, None, _NOBODY, Move.DISCARD),
    Move.DISCARD: MoveRule(DELIVERED, None, MANAGERS, Move.REOPEN, or_author=True),
    Move.REVISE: MoveRule(DELIVERED, None, REVIEWERS, Move.REVISE),
    Move.SPLIT: MoveRule(_IN_REVIEW | {State.SPLITTING}, State.SPLIT, REVIEWERS, Move.JOIN),
    Move.JOIN: MoveRule(frozenset({State.SPLIT}), None, REVIEWERS, Move.SPLIT),
    Move.RETRY: MoveRule(frozenset({State.FAILED, State.DUPLICATE}), None, UPLOADERS, Move.REJECT),
    Move.ERASE: MoveRule(frozenset(State), None, MANAGERS, None),
}


def refusal_of(
    document: Document, move: Move, person: User | None, *, author: int | None = None
) -> Refused | None:
    """Why the table forbids this move, if it does. `author` is the id that `or_author` admits."""
    rule = MOVES[move]
    if document.state not in rule.sources:
        state = State(document.state).label.lower()
        return Conflict(
            f"That cannot be done to a document whose state is “{state}”.", cause="finished"
        )
    is_author = person is not None and person.pk == author and person.role in REVIEWERS
    if person and person.role not in rule.roles and not (rule.or_author and is_author):
        return Forbidden("Your role does not allow this. Ask a manager.")
    return None


def check_move(
    document: Document, move: Move, person: User | None, *, author: int | None = None
) -> None:
    """Lock the file's family first, so that the state cannot change after the check."""
    if refusal := refusal_of(document, move, person, author=author):
        raise refusal


def complete_move(document: Document, move: Move, **changes: object) -> None:
    """Enter the move's state. Only a withdrawal ends a delivery, and it keeps the approval day."""
    target = MOVES[move].target
    if document.state in DELIVERED:
        changes["finished_at"] = document.finished_at
        target = target if move is Move.WITHDRAW else None
    advance(document, target or State(document.state), **changes)


def advance(document: Document, state: State, **changes: object) -> None:
    """Enter a state, saving any other changed columns with it.

    A state that the machine owns gets its job. Any other is marked for the reports.
    """
    now = timezone.now()
    changes = {"state": state, "finished_at": now if state in FINISHED else None, **changes}
    if state in FINISHED and document.machine_id and not document.machine_fixed_at:
        changes["machine_fixed_at"] = now
    for name, value in changes.items():
        setattr(document, name, value)
    document.save(update_fields=changes)
    if state in QUEUES:
        schedule(state, document=document, batch=document.batch)
    else:
        mark_changed(document)


def mark_changed(document: Document) -> None:
    """Say that the document's stored outcome is out of date. Reports catch up before they read."""
    ChangedDocument.objects.create(document=document)
