"""Taking one message or file into the day's batch, exactly once."""

import logging
from itertools import count

from django.db import transaction
from django.utils import timezone

from documents.errors import Refused, is_outage
from documents.locks import take_turns
from documents.models import Batch, Document, State
from documents.originals import Upload
from workflow.intake.batches import enter
from workflow.intake.storing import Arrival, printable, receiving
from workflow.models import ArrivalReceipt, Inbox

logger = logging.getLogger(__name__)

# Adding to a batch takes longer the more it holds.
FULL_BATCH = 2000


class InboxFailed(Exception):
    """The message is the cause, in words that an admin can act on. It never holds a secret."""


def take(inbox: Inbox, key: str, upload: Upload) -> None:
    """The receipt commits with the documents, so a repeat under the same key adds nothing."""
    if ArrivalReceipt.objects.filter(key=key).exists():
        return
    try:
        with receiving([upload]) as arrivals:
            _enter_once(inbox, key, arrivals)
    except Refused as refusal:
        raise InboxFailed(str(refusal)) from refusal
    except Exception as error:
        if is_outage(error):
            raise
        # Or this one would hold up all that arrive after it.
        logger.exception("Something in %s %s could not be opened.", inbox.kind, inbox.pk)
        refuse(inbox, key, upload.name, f"An internal error ({type(error).__name__}) stopped it.")


@transaction.atomic
def refuse(inbox: Inbox, key: str, name: str, cause: str) -> None:
    """List it among the batch's problems."""
    take_turns("intake")
    failed = Document(name=printable(name), state=State.FAILED, problem=cause)
    _enter_once(inbox, key, [Arrival(failed)])


def _enter_once(inbox: Inbox, key: str, arrivals: list[Arrival]) -> None:
    _, is_new = ArrivalReceipt.objects.get_or_create(key=key)
    if is_new and arrivals:
        enter(_todays_batch(inbox), arrivals)


def _todays_batch(inbox: Inbox) -> Batch:
    today = timezone.localdate()
    name = f"{inbox}, {today.day} {today:%b %Y}"
    options = {key: getattr(inbox, key) for key in ("document_type_id", "priority", "split")}
    for number in count(1):
        batch, _ = Batch.objects.get_or_create(
            created_by_id=inbox.created_by_id,
            idempotency_key=f"{inbox.kind} {inbox.pk} {today} {list(options.values())} {number}",
            defaults={"name": name, "inbox_kind": inbox.kind, **options},
        )
        if batch.documents.count() < FULL_BATCH:
            break
    return batch
