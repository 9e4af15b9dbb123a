"""Removing what reviews and audits hold of a document."""

from documents.models import Document
from lists.duplicates import forget_keys
from lists.filling import forget_choices
from lists.lookups import forget_totals
from lists.senders import revoke_accounts
from verification.models import Audit, Review, SecondApproval


def erase_review_data(document: Document, *, by_retention: bool) -> None:
    """Age alone makes no account untrusted and no copy new, so retention keeps their digests."""
    Review.objects.filter(document=document).delete()
    SecondApproval.objects.filter(document=document).delete()
    Audit.objects.filter(document=document, settled_at=None, is_open=True).delete()
    Audit.objects.filter(document=document).update(fields=None)
    document.touch_points.update(old=None, new=None)
    document.review_events.update(note="")
    forget_totals(document)
    if not by_retention:
        forget_keys(document)
        revoke_accounts(document)
        forget_choices(document)


def forget_value(document: Document, text: str) -> None:
    """Blank in a surviving document's log a value that came from an erased one."""
    document.touch_points.filter(old=text).update(old=None)
    document.touch_points.filter(new=text).update(new=None)
