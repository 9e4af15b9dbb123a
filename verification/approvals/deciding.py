"""Giving a second approval, or sending the document back."""

from django.db.models import QuerySet

from accounts.models import User
from documents.errors import Conflict, Forbidden
from documents.lifecycle import DELIVERED, Move, complete_move
from documents.models import Document
from documents.values import RevisionSource
from lists.lookups import forget_totals
from scoring.records import load_fields
from verification.access import readable_documents
from verification.finishing import finish
from verification.models import ReviewAction, SecondApproval
from verification.reviewing import queue


class OwnApproval(Forbidden):
    def __init__(self) -> None:
        super().__init__("You gave the first approval, so another manager must give the second.")


def waiting_approvals(manager: User) -> QuerySet[SecondApproval]:
    """Oldest first, with those that the manager asked for and so cannot give."""
    waiting = SecondApproval.objects.filter(document__in=readable_documents(manager))
    related = ("document", "definition", "requested_by")
    return waiting.select_related(*related).order_by("requested_at")


def refuse_if_changed(document: Document, seen: str) -> None:
    """A page left open must not approve values that were sent back and changed meanwhile."""
    asked = SecondApproval.objects.filter(document=document).first()
    if asked and asked.request != seen:
        raise Conflict("This document has changed since you loaded it.", cause="stale")


def give_approval(document: Document, manager: User, reason: str) -> None:
    asked = SecondApproval.objects.select_related("definition", "requested_by").get(pk=document.pk)
    SecondApproval.objects.filter(pk=document.pk).delete()
    queue.record_event(document, manager, ReviewAction.SECOND_APPROVED, reason)
    finish(
        document,
        asked.definition,
        load_fields(asked.fields, asked.definition.schema),
        source=RevisionSource(asked.source),
        person=asked.requested_by,
        seconds=asked.seconds,
    )


def send_back(document: Document, person: User, reason: str) -> None:
    """Put it at the head of the queue, with the values that were approved and the comment."""
    asked = SecondApproval.objects.select_related("definition").get(pk=document.pk)
    SecondApproval.objects.filter(pk=document.pk).delete()
    event = queue.record_event(document, person, ReviewAction.SENT_BACK, reason)
    queue.enqueue(
        document,
        fields=asked.fields,
        new_type_id=asked.definition.document_type_id if document.state in DELIVERED else None,
        for_manager=asked.source != RevisionSource.REVIEW and asked.requested_by.manages,
        priority=queue.URGENT,
        returned_by=event if reason else None,
    )
    if document.state not in DELIVERED:
        forget_totals(document)
    complete_move(document, Move.SEND_BACK)
