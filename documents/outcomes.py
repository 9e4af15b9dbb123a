"""Keeps each document's stored outcomes in step with its values."""

from documents.models import Document


def rescore(document: Document) -> None:
    """Call in the transaction that changes a document's values or state."""
