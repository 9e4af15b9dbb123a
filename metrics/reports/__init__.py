"""Each report as plain data. Its JSON, its page and its downloads all come from that."""

from metrics.reports import (
    accuracy,
    actions,
    learning,
    overview,
    reviewers,
    roi,
    summary,
    thresholds,
)

__all__ = [
    "accuracy",
    "actions",
    "learning",
    "overview",
    "reviewers",
    "roi",
    "summary",
    "thresholds",
]
