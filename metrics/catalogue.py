"""The reports that there are."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from metrics import pages, reports
from metrics.analysis.scope import ReportScope
from metrics.assumptions import QueryForm
from metrics.filters import Filters
from metrics.outcomes import bring_up_to_date
from metrics.outcomes.snapshots import snapshot
from scoring.measures.blocks import Block
from scoring.presentation.parts import Report, ReportPage

SUMMARY = "summary"


class CatalogueEntry(NamedTuple):
    title: str
    about: str
    url_name: str
    build: Callable[[ReportScope], Block]
    present: Callable[[Report], ReportPage]
    # Whether the convention and the evaluation change its figures.
    switchable: bool = False


PAGES = {
    "overview": CatalogueEntry(
        "Overview",
        "What the machine does, what people add, and what that saves.",
        "reports",
        reports.overview.build,
        pages.overview.present,
        switchable=True,
    ),
    "actions": CatalogueEntry(
        "What to do next",
        "Next month's forecast, and the steps that would improve it most.",
        "report-actions",
        reports.actions.build,
        pages.actions.present,
    ),
    "accuracy": CatalogueEntry(
        "Accuracy",
        "Where the errors are, and what they cost.",
        "report-accuracy",
        reports.accuracy.build,
        pages.accuracy.present,
        switchable=True,
    ),
    "learning": CatalogueEntry(
        "Learning",
        "Whether reviews are making the work easier.",
        "report-learning",
        reports.learning.build,
        pages.learning.present,
    ),
    "thresholds": CatalogueEntry(
        "Thresholds",
        "What trusting confident values would do.",
        "report-thresholds",
        reports.thresholds.build,
        pages.thresholds.present,
    ),
    "reviewers": CatalogueEntry(
        "Reviewers",
        "Each person's work, and how well it held.",
        "report-reviewers",
        reports.reviewers.build,
        pages.reviewers.present,
        switchable=True,
    ),
    "roi": CatalogueEntry(
        "ROI",
        "The whole sum, with each input measured or assumed.",
        "report-roi",
        reports.roi.build,
        pages.roi.present,
    ),
}


def build_report(name: str, filters: Filters, query: Mapping[str, Any] | None = None) -> Block:
    """`name` is SUMMARY or one of PAGES. `query` may hold assumptions, and a report's options."""
    build = reports.summary.build if name == SUMMARY else PAGES[name].build
    bring_up_to_date()
    with snapshot():
        return build(ReportScope(filters, query or {}))


def described_options(report: Report, query: Mapping[str, Any]) -> list[tuple[str, str]]:
    """What a printout or a download must name besides its filters."""
    lines = [
        ("Tried, not saved", f"{n} = {query[n]}") for n in QueryForm.base_fields if query.get(n)
    ]
    if "threshold" in report:
        lines += [("Threshold", f"{report['threshold']:g}"), ("Field", report["field"] or "All")]
    return lines


def present(name: str, report: Report) -> ReportPage:
    return PAGES[name].present(report)
