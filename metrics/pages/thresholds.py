from functools import partial
from typing import Any

from metrics.pages import common
from metrics.pages.common import documents_link
from scoring.measures.blocks import Block
from scoring.presentation import cards
from scoring.presentation.cards import listed_thresholds, threshold_chart
from scoring.presentation.parts import (
    Banner,
    Card,
    Figure,
    Report,
    ReportPage,
    Stat,
    Table,
    Unit,
    basis,
    count,
    text,
)
from scoring.printers.display import counted


def present(report: Report) -> ReportPage:
    values = report["values"]
    if not values:
        advice = (
            "Thresholds need values that have a confidence and were then checked. "
            "Review some documents, or upload a batch together with its gold values."
        )
        return ReportPage(empty=common.nothing_yet(report, advice))
    stops = [row["threshold"] for row in values["thresholds"]]
    by_stop = [_stats(report, at) for at in range(len(stops))]
    start = stops.index(report["threshold"])
    slider: dict[str, Any] = {
        "start": start,
        "threshold": f"{stops[start]:g}",
        "last": len(stops) - 1,
        "stops": [
            {
                "threshold": threshold,
                "stats": [[str(s.figure), s.figure.range, s.note, s.figure.link] for s in stats],
            }
            for threshold, stats in zip(stops, by_stop, strict=True)
        ],
    }
    return ReportPage(
        stats=by_stop[start],
        slider=slider,
        notices=_notices(report),
        cards=[
            *_document_cards(report),
            *cards.confidence_cards(
                values, "values", partial(documents_link, report, "scored", field=report["field"])
            ),
        ],
    )


def _stats(report: Report, at: int) -> list[Stat]:
    row, whole = report["values"]["thresholds"][at], report["whole_documents"]
    sure = documents_link(report, "scored", sure=row["threshold"], field=report["field"])
    accepted = documents_link(report, "scored", accepted=row["threshold"], field=report["field"])
    stats = [
        Stat(
            "Values automated",
            Figure(row["automated"], Unit.SHARE, accepted),
            f"{counted(row['accepted'], 'checked value')} at or above the threshold",
        ),
        Stat("Precision", Figure(row["precision"], Unit.SHARE, sure), "Of the values accepted"),
        Stat("Recall", Figure(row["recall"], Unit.SHARE, accepted), "Of all true values"),
        Stat("Wrong values accepted", count(row["errors"], sure), basis(report["values"])),
    ]
    if not whole:
        return stats
    row, per = whole["thresholds"][at], f"For each {whole['per']:,} documents"
    passing = partial(documents_link, report, "scored", lowest=row["threshold"])
    estimated = "Estimated with audits. " if row["estimated"] else ""
    return [
        Stat(
            "Documents automated",
            Figure(row["automated"], Unit.SHARE, _passing_link(report, row)),
            f"In {row['passing']:,} of {whole['represents']:,}, every value and empty field passes",
        ),
        Stat(
            "Right in those documents",
            Figure(row["right"], Unit.SHARE, passing(), row["right_interval"]),
            f"{estimated}Share of values, from {counted(row['documents'], 'checked document')}",
        ),
        Stat(
            "Escaped errors",
            Figure(row["escaped_errors"], Unit.NUMBER, passing(wrong="machine")),
            estimated + per,
        ),
        Stat(
            "Net saving",
            common.money(report, row["net_saving"], passing()),
            f"{estimated}{per}, against reviewing all"
            if row["net_saving"] is not None
            else "It needs a timed review",
        ),
        *stats,
    ]


def _notices(report: Report) -> list[Banner]:
    notices = []
    if "reviewers" in report["values"]["truth"]:
        notices.append(
            Banner(
                "These figures rest partly or wholly on agreement with reviewers, so an error that "
                "a reviewer let through counts as right. Auto-approval allows for that."
            )
        )
    if unchecked := (report["whole_documents"] or {}).get("unchecked"):
        words = (
            f"No audit yet covers the {counted(unchecked, 'auto-approved document')}, "
            "so their errors are missing from these figures."
        )
        notices.append(Banner(words, "warning", documents_link(report, "auto_approved")))
    return notices


def _passing_link(report: Report, row: Block) -> str:
    return documents_link(report, "unseen", only="rated", lowest=row["threshold"])


def _document_cards(report: Report) -> list[Card]:
    if not (whole := report["whole_documents"]):
        return []
    rows, best = whole["thresholds"], whole["best_threshold"]
    link = partial(documents_link, report, "scored")
    shares = ("automated", "precision", "recall")
    automation = [
        [
            text(f"{row['threshold']:g}"),
            count(row["passing"], _passing_link(report, row)),
            *(Figure(row[name], Unit.SHARE, link(lowest=row["threshold"])) for name in shares),
        ]
        for row in listed_thresholds(rows, best, report["threshold"])
    ]
    saving = [
        [
            text(f"{row['threshold']:g}"),
            Figure(row["hours_saved"], Unit.NUMBER, passing := link(lowest=row["threshold"])),
            Figure(
                row["escaped_errors"], Unit.NUMBER, link(lowest=row["threshold"], wrong="machine")
            ),
            common.money(report, row["net_saving"], passing),
        ]
        for row in listed_thresholds(rows, best, report["threshold"])
        if row["net_saving"] is not None
    ]
    verdict = f"Of the thresholds that pass {whole['fewest_for_best']} documents or more, " + (
        "none pays yet." if best is None else f"{best:g} pays best."
    )
    return [
        Card(
            "Whole documents",
            Table(("Threshold", "Documents", *map(str.capitalize, shares)), automation),
            "A document passes when its least confident value does. Rules are not applied here.",
            threshold_chart("Documents", rows),
            folded=True,
            half=True,
        ),
        Card(
            "Net saving",
            Table(("Threshold", "Hours saved", "Escaped errors", "Net saving"), saving),
            f"Reviews spared, less the cost of errors, for {whole['per']:,} documents. {verdict}",
            threshold_chart(
                "Net saving",
                [row | {"net_saving": round(row["net_saving"] or 0, 2)} for row in rows],
                {"net_saving": "Net saving"},
                y_format=partial(common.money_axis, report),
                y_range=None,
            ),
            empty="It needs the time that reviews take: review a document in the browser.",
            folded=True,
            half=True,
        ),
    ]
