"""Parts that more than one page shows."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from scoring.measures.blocks import Block
from scoring.presentation.parts import (
    Banner,
    Figure,
    Report,
    Unit,
    basis,
    show,
)
from scoring.printers.display import counted

NEEDS_TRUTH = (
    "Machine plus human needs a truth that the reviewer did not make: "
    "review a batch that has gold values, or have a second person key the audits."
)
NEEDS_CHECKED_WORK = "It needs a reviewed batch that has gold, or a settled audit."


def documents_link(report: Report, group: str, **narrowing: Any) -> str:
    """The list of a group's documents, under the report's own filters."""
    query = {**report["filters"], "set": group, **narrowing}
    if report["evaluation"] != "value":
        query["evaluation"] = report["evaluation"]
    given = {name: value for name, value in query.items() if value is not None}
    return f"{_listing()}?{urlencode(given)}"


def step_link(report: Report, step: Block, group: str) -> str:
    return documents_link(report, group, **{"from": step["from"], "to": step["to"]})


def page_link(report: Report, url_name: str, **more: Any) -> str:
    return f"{reverse(url_name)}?{urlencode(report['filters'] | more)}".rstrip("?")


@cache
def _listing() -> str:
    return reverse("report-documents")


def nothing_yet(report: Report, advice: str) -> Banner:
    if waiting := report["waiting"]:
        words = f"{advice} Waiting for review: {counted(waiting, 'document')}."
        return Banner(words, link=reverse("review"), link_text="Review documents")
    if report["filters"] or report.get("field"):
        return Banner(f"Nothing under these filters can fill this report. {advice}")
    return Banner(advice, link=reverse("upload"), link_text="Upload documents")


def money(report: Report, value: float | None, link: str = "", **more: Any) -> Figure:
    return Figure(value, Unit.MONEY, link, currency=report["currency"], **more)


def money_axis(report: Report, value: float) -> str:
    return show(value, Unit.MONEY, report["currency"]).removesuffix(".00")


def machine_basis(block: Block | None, otherwise: str = "") -> str:
    """What a machine-only figure rests on, with a warning if that is the reviewers' word."""
    if not block or not block["agreement_with_reviewers"]:
        return basis(block, otherwise)
    if len(block["documents_by_truth"]) == 1:
        return f"As agreement with reviewers, in {counted(block['documents'], 'document')}"
    return f"Partly as agreement with reviewers. {basis(block)}"


def machine_name(block: Block | None) -> str:
    """A careless reviewer makes the machine look perfect, so a figure from reviews says so."""
    if not block or not block["agreement_with_reviewers"]:
        return "Machine only"
    mixed = len(block["documents_by_truth"]) > 1
    return f"Machine only, {'partly ' if mixed else ''}as agreement with reviewers"


def unsettled_notice(report: Report) -> list[Banner]:
    if not (waiting := report["unsettled_audits"]):
        return []
    return [
        Banner(
            f"{counted(waiting, 'audit')} found a difference that nobody has settled yet. "
            "Until then, the audited figures leave out the very documents likeliest to be wrong.",
            "warning",
            documents_link(report, "unsettled"),
        )
    ]


def caveat_notices(report: Report) -> list[Banner]:
    notices = unsettled_notice(report)
    automatic = report["auto_approved"]
    if automatic and not automatic["checked"]:
        words = (
            f"No audit yet covers the {counted(automatic['documents'], 'auto-approved document')}, "
            "so nothing here says how accurate auto-approval is."
        )
        notices.append(Banner(words, "warning", documents_link(report, "auto_approved")))
    if failed := report["states"].get("failed"):
        words = f"{counted(failed, 'document')} failed. Any with gold counts as all missed."
        notices.append(Banner(words, "", documents_link(report, "failed")))
    if seen := report["seen_in_training"]:
        words = (
            f"Left out of accuracy: {counted(seen, 'document')} that the model had learned from."
        )
        notices.append(Banner(words, "", documents_link(report, "seen")))
    if earlier := report["earlier_runs"]:
        words = (
            f"Left out of machine only: {counted(earlier, 'document')} in earlier runs of a test "
            "set, or in trials of an unpublished version. Choose a batch to see such a run."
        )
        notices.append(Banner(words))
    if apart := report["e_invoices"]:
        words = (
            f"Left out of accuracy and efficiency: {counted(apart['documents'], 'e-invoice')}, "
            "whose values were read from their data."
        )
        notices.append(Banner(words, "", documents_link(report, "e_invoices")))
    if report["left_out"]:
        notices.append(
            Banner(f"Left out: {counted(report['left_out'], 'true value')} with no box.")
        )
    return notices
