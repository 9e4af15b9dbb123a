"""Keeps each document's stored outcomes in step with its values."""

from documents.outcomes.storing import rebuild, rescore, stale_documents

__all__ = ["rebuild", "rescore", "stale_documents"]
