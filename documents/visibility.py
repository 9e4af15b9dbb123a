"""What each person may see. Every page, API view, export and report fetches through these."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Role, User
from documents.models import Batch, Document, DocumentType


def visible_types(user: User) -> QuerySet[DocumentType]:
    types = DocumentType.objects.select_related("current").order_by("name")
    return types.filter(name__in=user.type_limit) if user.type_limit else types


def visible_batches(user: User) -> QuerySet[Batch]:
    batches = Batch.objects.all()
    if user.role == Role.UPLOADER:
        batches = batches.filter(created_by=user)
    if user.type_limit:
        holds_one = Exists(visible_documents(user).filter(batch=OuterRef("pk")))
        batches = batches.filter(
            Q(created_by=user) | Q(document_type__name__in=user.type_limit) | holds_one
        )
    return batches


def visible_documents(user: User) -> QuerySet[Document]:
    documents = Document.objects.filter(erased_at=None)
    if user.role == Role.UPLOADER:
        documents = documents.filter(batch__created_by=user)
    if user.type_limit:
        own_and_unsorted = Q(document_type=None, batch__created_by=user)
        documents = documents.filter(Q(document_type__name__in=user.type_limit) | own_and_unsorted)
    return documents
