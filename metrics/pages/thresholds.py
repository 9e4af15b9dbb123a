from functools import partial
from typing import Any

from metrics.pages import common, trends
from metrics.pages.parts import (
    Card,
    Figure,
    Notice,
    Page,
    Report,
    Stat,
    Table,
    Unit,
    basis,
    count,
    documents_link,
    text,
)
from scoring.measures.blocks import Block
from scoring.measures.confidence import THRESHOLDS
from scoring.printers.charts import Series, line_chart, reliability_chart, roc_chart, whole_percent
from scoring.printers.display import counted, percent

_OPENS_AT = 0.9
_FEWEST_DRAWN = 10


def present(report: Report) -> Page:
    values, whole = report["values"], report["whole_documents"]
    if not values:
        advice = (
            "Thresholds need values that have a confidence and were then checked. "
            "Review some documents, or upload a batch together with its gold values."
        )
        return Page(empty=common.nothing_yet(report, advice))
    stops = [row["threshold"] for row in values["thresholds"]]
    by_stop = [_stats(report, at) for at in range(len(stops))]
    start = stops.index((whole and whole["best_threshold"]) or _OPENS_AT)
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
    return Page(
        stats=by_stop[start],
        slider=slider,
        notices=_notices(report),
        cards=[*_document_cards(report), _values_card(report), *_quality_cards(report)],
    )


def _stats(report: Report, at: int) -> list[Stat]:
    row, whole = report["values"]["thresholds"][at], report["whole_documents"]
    sure = documents_link(report, "scored", sure=row["threshold"], field=report["field"])
    scored = documents_link(report, "scored", field=report["field"])
    stats = [
        Stat(
            "Values automated",
            Figure(row["automated"], Unit.SHARE, scored),
            f"{counted(row['accepted'], 'value')} at or above the threshold",
        ),
        Stat("Precision", Figure(row["precision"], Unit.SHARE, sure), "Of the values accepted"),
        Stat("Recall", Figure(row["recall"], Unit.SHARE, scored), "Of all true values"),
        Stat("Wrong values accepted", count(row["errors"], sure), basis(report["values"])),
    ]
    if not whole:
        return stats
    row, per = whole["thresholds"][at], f"For each {whole['per']:,} documents"
    passing = partial(documents_link, report, "scored", lowest=row["threshold"])
    return [
        Stat(
            "Documents automated",
            Figure(row["automated"], Unit.SHARE, passing()),
            "Every value and empty field passes",
        ),
        Stat(
            "Right in those documents",
            Figure(row["right"], Unit.SHARE, passing(), row["right_interval"]),
            f"Share of values, from {counted(row['documents'], 'checked document')}",
        ),
        Stat(
            "Escaped errors",
            Figure(row["escaped_errors"], Unit.NUMBER, passing(wrong="machine")),
            per,
        ),
        Stat(
            "Net saving",
            common.money(report, row["net_saving"], passing()),
            f"{per}, against reviewing all"
            if row["net_saving"] is not None
            else "It needs a timed review",
        ),
        *stats,
    ]


def _notices(report: Report) -> list[Notice]:
    notices = []
    if "reviewers" in report["values"]["truth"]:
        notices.append(
            Notice(
                "These figures rest partly or wholly on agreement with reviewers, so an error that "
                "a reviewer let through counts as right. Auto-approval allows for that."
            )
        )
    if unchecked := (report["whole_documents"] or {}).get("unchecked"):
        words = (
            f"No audit yet covers the {counted(unchecked, 'auto-approved document')}, "
            "so the most confident work is missing from these figures."
        )
        notices.append(Notice(words, "warning", documents_link(report, "auto_approved")))
    return notices


def _against_threshold(title: str, rows: list[Block], lines: dict[str, str], **more: Any) -> str:
    series = [Series(name, [(r["threshold"], r[key]) for r in rows]) for key, name in lines.items()]
    options = {"y_format": whole_percent, "y_range": (0, 1), **more}
    chart = line_chart(
        series, title=title, x_label="Threshold", x_range=(0, 1), height=260, **options
    )
    return f'<div class="follows-slider">{chart}</div>'


def _listed(rows: list[Block], best: float | None = None) -> list[Block]:
    return [row for row in rows if row["threshold"] in (*THRESHOLDS, best)]


def _document_cards(report: Report) -> list[Card]:
    if not (whole := report["whole_documents"]):
        return []
    rows, best = whole["thresholds"], whole["best_threshold"]
    link = partial(documents_link, report, "scored")
    shares = ("automated", "precision", "recall")
    automation = [
        [
            text(f"{row['threshold']:g}"),
            count(row["documents"], link(lowest=row["threshold"])),
            *(Figure(row[name], Unit.SHARE, link(lowest=row["threshold"])) for name in shares),
        ]
        for row in _listed(rows, best)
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
        for row in _listed(rows, best)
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
            _against_threshold("Documents", rows, {name: name.capitalize() for name in shares}),
            folded=True,
            half=True,
        ),
        Card(
            "Net saving",
            Table(("Threshold", "Hours saved", "Escaped errors", "Net saving"), saving),
            f"Reviews spared, less the cost of errors, for {whole['per']:,} documents. {verdict}",
            _against_threshold(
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


def _values_card(report: Report) -> Card:
    rows, shares = report["values"]["thresholds"], ("automated", "precision", "recall")
    link = partial(documents_link, report, "scored", field=report["field"])
    lines = [
        [
            text(f"{row['threshold']:g}"),
            count(row["accepted"], link()),
            count(row["errors"], link(sure=row["threshold"])),
            *(Figure(row[name], Unit.SHARE, link(sure=row["threshold"])) for name in shares),
        ]
        for row in _listed(rows)
    ]
    return Card(
        "Single values",
        Table(("Threshold", "Accepted", "Wrong", *map(str.capitalize, shares)), lines),
        f"{basis(report['values'])}. Raw counts, standard convention.",
        _against_threshold(
            "Values", rows, {name: name.capitalize() for name in shares}, width=trends.WIDE
        ),
        folded=True,
    )


def _quality_cards(report: Report) -> list[Card]:
    values, link = report["values"], documents_link(report, "scored", field=report["field"])
    curve = [[Figure(rate, Unit.SHARE) for rate in point] for point in values["roc"] or ()]
    bins = [
        [
            text(f"{each['from']:g} to {each['to']:g}"),
            count(each["count"], link),
            *(Figure(each[name], Unit.SHARE, link) for name in ("confidence", "accuracy")),
        ]
        for each in values["reliability"]
    ]
    # A bin of a few values swings between 0% and 100%. The table lists them all.
    well_filled = [each for each in values["reliability"] if each["count"] >= _FEWEST_DRAWN]
    area = f"The area under it is {values['auc']:.3f}." if curve else ""
    return [
        Card(
            "ROC curve",
            Table(("False positive rate", "True positive rate"), curve),
            f"How well confidence tells right values from wrong ones. {area}",
            roc_chart({"Values": values}),
            empty="It needs both right and wrong values.",
            folded=True,
            half=True,
        ),
        Card(
            "Calibration",
            Table(("Confidence", "Values", "Mean confidence", "Share right"), bins),
            "Whether 90% sure means 90% right. "
            f"The expected calibration error is {percent(values['ece'])}.",
            reliability_chart({"reliability": well_filled or values["reliability"]}),
            folded=True,
            half=True,
        ),
    ]
