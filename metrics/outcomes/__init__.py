"""Keeps each document's stored outcome, and the sums of them, in step with its values."""

from metrics.outcomes.storing import (
    bring_up_to_date,
    catch_up,
    keep_up,
    rebuild,
    rescore,
    stale_documents,
)

__all__ = ["bring_up_to_date", "catch_up", "keep_up", "rebuild", "rescore", "stale_documents"]
