"""Whose values a person may read."""

from django.db.models import QuerySet

from accounts.models import User
from documents.models import Document
from documents.visibility import visible_documents
from verification.audits.blindness import withheld_from


def readable_documents(user: User) -> QuerySet[Document]:
    """Everything that shows a document's values, edits or history fetches through this."""
    return visible_documents(user).exclude(pk__in=withheld_from(user).values("pk"))
