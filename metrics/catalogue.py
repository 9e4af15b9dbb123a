"""The reports that there are. Their modules load on first use, since they bring NumPy."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, NamedTuple

from metrics.filters import Filters
from metrics.pages.parts import Page, Report

SUMMARY = "summary"


class Entry(NamedTuple):
    title: str
    about: str
    url_name: str
    # Whether the convention and the evaluation change its figures.
    switchable: bool = False


PAGES = {
    "overview": Entry("Overview", "What the machine does, and what that saves.", "reports", True),
    "accuracy": Entry(
        "Accuracy", "Where the errors are, and what they cost.", "report-accuracy", True
    ),
    "learning": Entry("Learning", "Whether reviews are making the work easier.", "report-learning"),
    "thresholds": Entry(
        "Thresholds", "What trusting confident values would do.", "report-thresholds"
    ),
    "reviewers": Entry(
        "Reviewers", "Each person's work, and how well it held.", "report-reviewers", True
    ),
    "roi": Entry("ROI", "The whole sum, with each input measured or assumed.", "report-roi"),
}


def build_report(name: str, filters: Filters, query: Mapping[str, Any] | None = None) -> Report:
    """`name` is SUMMARY or one of PAGES. `query` may hold assumptions, and a report's options."""
    from metrics.analysis.study import Study

    module = import_module(f"metrics.reports.{name}")
    history = getattr(module, "WITH_HISTORY", False)
    return module.build(Study(filters, query or {}, module.COLUMNS, with_history=history))


def present(name: str, report: Report) -> Page:
    return import_module(f"metrics.pages.{name}").present(report)
