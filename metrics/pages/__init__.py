"""Each report laid out for people: the parts of its page, which are its spreadsheets too."""

from metrics.pages import accuracy, actions, learning, overview, reviewers, roi, thresholds

__all__ = ["accuracy", "actions", "learning", "overview", "reviewers", "roi", "thresholds"]
