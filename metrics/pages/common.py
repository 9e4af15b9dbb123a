"""Parts that more than one page shows."""

from typing import Any

from django.urls import reverse

from metrics.pages.parts import (
    Card,
    Figure,
    Notice,
    Report,
    Table,
    Unit,
    basis,
    count,
    documents_link,
    share,
    show,
    text,
    truth_words,
)
from scoring.measures.blocks import Block
from scoring.printers.display import counted

RATIOS = {"precision": "Precision", "recall": "Recall", "f1": "F1", "accuracy": "Accuracy"}
NEEDS_TRUTH = (
    "Machine plus human needs a truth that the reviewer did not make: "
    "review a batch that has gold values, or have a second person key the audits."
)
NEEDS_CHECKED_WORK = "It needs a reviewed batch that has gold, or a settled audit."
_FORMS = {
    "weighted": "Weighted counts each point by its field's weight.",
    "strict": "Strict counts a difference in spacing as a touch.",
}


def nothing_yet(report: Report, advice: str) -> Notice:
    if waiting := report["waiting"]:
        words = f"{advice} Waiting for review: {counted(waiting, 'document')}."
        return Notice(words, link=reverse("review"), link_text="Review documents")
    if report["filters"] or report.get("field"):
        return Notice(f"Nothing under these filters can fill this report. {advice}")
    return Notice(advice, link=reverse("upload"), link_text="Upload documents")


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


def accuracy_card(report: Report) -> Card:
    pair, estimate = report["paired"] or {}, report["estimate"] or {}
    machine, automatic = report["machine"], report["auto_approved"] or {}
    lines: list[tuple[str, Block | None, str]] = []
    if pair:
        lines += [
            ("Machine only", pair["machine"], "checked"),
            ("Machine plus human", pair["machine_plus_human"], "checked"),
        ]
    if machine and machine["documents"] != pair.get("documents"):
        lines.append((machine_name(machine) + (" (all)" if pair else ""), machine, "scored"))
    lines.append(("Auto-approved documents", automatic.get("machine"), "auto_checked"))
    if automatic or estimate.get("machine_plus_human"):
        whole = f"estimate for all {estimate.get('represents', 0):,} delivered"
        only_audits = estimate.get("truth") == "audit"
        lines += [
            (
                f"Machine only, {whole}",
                estimate.get("machine"),
                "audited" if only_audits else "sampled",
            ),
            (f"Machine plus human, {whole}", estimate.get("machine_plus_human"), "audited"),
        ]
    rows = [
        [
            text(title),
            count(block["documents"], link),
            text(truth_words(block).capitalize()),
            *(share(block, link, name) for name in RATIOS),
        ]
        for title, block, group in lines
        if block and (link := documents_link(report, group))
    ]
    note = (
        "Precision is the share of given values that are right, recall the share of true values "
        f"that were found, and F1 joins the two. By {report['evaluation']}, "
        f"{report['convention']} convention, micro average. "
    ) + ("The first two rows rest on the same documents." if pair else NEEDS_TRUTH)
    return Card(
        "Machine only beside machine plus human",
        Table(("", "Documents", "Truth", *RATIOS.values()), rows),
        note,
        empty="No document has a truth to compare with yet. Review some, or upload gold values.",
    )


def _other_forms(efficiency: Block) -> dict[str, Block]:
    """The weighted and the strict form, where they differ from the plain one."""
    return {
        name: form
        for name in _FORMS
        if (form := efficiency.get(name))
        and (form["spp"], form["htp"]) != (efficiency["spp"], efficiency["htp"])
    }


def efficiency_card(report: Report) -> Card:
    rows = []
    shown_forms: set[str] = set()
    for key, title, group in (
        ("efficiency", "Observed", "reviewed"),
        ("expected_efficiency", "Expected", "scored"),
    ):
        if block := report[key]:
            link = documents_link(report, group)
            others = _other_forms(block)
            shown_forms.update(others)
            forms = {title: block} | {f"{title}, {name}": form for name, form in others.items()}
            rows += [
                [
                    text(name),
                    count(block["documents"], link),
                    text(truth_words(block).capitalize()),
                    *(Figure(each[points], Unit.COUNT, link) for points in ("spp", "htp")),
                    share(each, link),
                ]
                for name, each in forms.items()
            ]
    if report["auto_approved"] and (block := (report["estimate"] or {}).get("efficiency")):
        link = documents_link(report, "sampled")
        label = text("Estimate with auto-approved documents")
        truth = text(truth_words(block).capitalize())
        blank = text("")
        rows.append(
            [label, count(block["documents"], link), truth, blank, blank, share(block, link)]
        )
    return Card(
        "System efficiency",
        Table(("", "Documents", "Truth", "SPP", "HTP", "Efficiency"), rows),
        "SPP are machine values that stood, and HTP are values that a person had to change. "
        "Efficiency is SPP / (SPP + HTP). Expected is what a perfect reviewer would score."
        + "".join(f" {meaning}" for name, meaning in _FORMS.items() if name in shown_forms),
    )


def unsettled_notice(report: Report) -> list[Notice]:
    if not (waiting := report["unsettled_audits"]):
        return []
    return [
        Notice(
            f"{counted(waiting, 'audit')} found a difference that nobody has settled yet. "
            "Until then, the audited figures leave out the very documents likeliest to be wrong.",
            "warning",
            documents_link(report, "everything", audit="unsettled"),
        )
    ]


def caveat_notices(report: Report) -> list[Notice]:
    notices = unsettled_notice(report)
    automatic = report["auto_approved"]
    if automatic and not automatic["checked"]:
        words = (
            f"No audit yet covers the {counted(automatic['documents'], 'auto-approved document')}, "
            "so nothing here says how accurate auto-approval is."
        )
        notices.append(Notice(words, "warning", documents_link(report, "auto_approved")))
    if failed := report["states"].get("failed"):
        words = f"{counted(failed, 'document')} failed. Any with gold counts as all missed."
        notices.append(Notice(words, "", documents_link(report, "failed")))
    if seen := report["seen_in_training"]:
        words = (
            f"Left out of accuracy: {counted(seen, 'document')} that the model had learned from."
        )
        notices.append(Notice(words, "", documents_link(report, "seen")))
    if earlier := report["earlier_runs"]:
        words = f"Left out: {counted(earlier, 'document')} in earlier runs of a test set."
        notices.append(Notice(f"{words} Choose a batch to see such a run."))
    if report["left_out"]:
        notices.append(
            Notice(f"Left out: {counted(report['left_out'], 'true value')} with no box.")
        )
    return notices
