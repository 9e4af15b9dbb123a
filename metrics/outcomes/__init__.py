"""Keeps each document's stored outcomes in step with its values."""

from metrics.outcomes.storing import catch_up, rebuild, rescore, stale_documents

__all__ = ["catch_up", "rebuild", "rescore", "stale_documents"]
