from functools import partial

from metrics.pages import common
from metrics.pages.common import documents_link
from scoring.measures.blocks import Block
from scoring.presentation.parts import (
    Card,
    Figure,
    Report,
    ReportPage,
    Stat,
    Table,
    Unit,
    basis,
    count,
    share,
    show,
    text,
)
from scoring.printers.charts import Bar, Series, bar_chart, line_chart
from scoring.printers.display import counted

_IN_THE_CHART = 10


def present(report: Report) -> ReportPage:
    if not report["reviewers"]:
        advice = "Nobody has finished a review yet. Each reviewer appears with their first."
        return ReportPage(empty=common.nothing_yet(report, advice), cards=[_auditors(report)])
    team, link = report["team"], partial(documents_link, report)
    untimed = team["documents"] - team["timed"]
    return ReportPage(
        stats=[
            Stat(
                "Documents reviewed",
                count(team["documents"], link("handled")),
                f"By {counted(len(report['reviewers']), 'reviewer')}",
            ),
            Stat(
                "Active time",
                Figure(team["active_seconds"], Unit.SECONDS, link("handled")),
                f"Median {show(team['median_seconds'], Unit.SECONDS)} a document"
                + (f"; {untimed:,} untimed take the mean" if untimed else "")
                if team["timed"]
                else "No review was timed.",
            ),
            Stat(
                "Touches a document",
                Figure(team["touches_per_document"], Unit.NUMBER, link("all_reviewed")),
                f"{team['touches']:,} in all, and {team['rework']:,} more edits as rework",
            ),
            Stat(
                "Audited accuracy",
                share(team["audited"], link("reviewed_checked"), "accuracy"),
                basis(team["audited"], common.NEEDS_CHECKED_WORK),
            ),
        ],
        cards=[
            _people(report),
            _audited(report),
            _volume(report),
            _time(report),
            _auditors(report),
        ],
    )


def _people(report: Report) -> Card:
    rows = []
    for person in report["reviewers"]:
        link = partial(documents_link, report, by=person["id"])
        rows.append(
            [
                text(person["name"], link("handled")),
                count(person["approved"], link("all_reviewed")),
                count(person["rejected"], link("all_rejected")),
                Figure(person["active_seconds"], Unit.SECONDS, link("handled")),
                Figure(person["median_seconds"], Unit.SECONDS, link("handled")),
                count(person["touches"], link("all_reviewed", touches=1)),
                Figure(person["touches_per_document"], Unit.NUMBER, link("all_reviewed")),
                count(person["rework"], link("all_reviewed", only="reworked")),
                share(person["untouched"], link("all_reviewed", most_touches=0)),
            ]
        )
    header = (
        *("Reviewer", "Approved", "Rejected", "Active time", "Median time"),
        *("Touches", "Touches a document", "Rework", "Untouched"),
    )
    note = (
        "Touches follow from the documents that a person was given, and say little of their skill. "
        "Rework is edits that were repeated or undone."
    )
    return Card("Each reviewer's work", Table(header, rows), note)


def _audited(report: Report) -> Card:
    rows = []
    for person in report["reviewers"]:
        if block := person["audited"]:
            link = partial(documents_link, report, "reviewed_checked", by=person["id"])
            rows.append(
                [
                    text(person["name"], link()),
                    count(block["documents"], link()),
                    count(person["errors_met"], link(wrong="machine")),
                    count(person["errors_left"], link(wrong="final")),
                    *(share(block, link(), name) for name in ("precision", "recall", "accuracy")),
                ]
            )
    header = ("Reviewer", "Checked", "Machine errors met", "Errors delivered")
    return Card(
        "Audited accuracy",
        Table((*header, "Precision", "Recall", "Accuracy"), rows),
        f"Against gold and blind audits, {report['convention']} convention, with 95% intervals. "
        "Where two intervals overlap widely, the difference may be chance.",
        empty=common.NEEDS_TRUTH,
    )


def _volume(report: Report) -> Card:
    people = report["reviewers"]
    bars = [Bar(person["name"], person["documents"]) for person in people[:_IN_THE_CHART]]
    rows = [
        [
            text(each["name"]),
            count(each["documents"], documents_link(report, "handled", by=each["id"])),
        ]
        for each in people
    ]
    table, chart = (
        Table(("Reviewer", "Documents"), rows),
        bar_chart(bars, title="Documents reviewed"),
    )
    return Card(
        "Volume", table, "Documents approved, rejected or split.", chart, folded=True, half=True
    )


def _time(report: Report) -> Card:
    steps, team = report["time_by_touches"], report["team"]
    series = [Series("Mean", [(s["mean_touches"], s["mean_seconds"]) for s in steps], "dots")]
    base, slope = team["verification_seconds"], team["seconds_per_touch"]
    note = "The mean time of the reviews with each number of touches."
    if slope is not None:
        ends = (0, steps[-1]["mean_touches"])
        series.append(Series("Best fit", [(x, base + slope * x) for x in ends], "dashed"))
        note = (
            f"A review takes {show(base, Unit.SECONDS)} even if nothing is wrong, "
            f"and {show(slope, Unit.SECONDS)} for each touch."
            if base > 0 and slope > 0
            else "These reviews do not yet show what checking takes, and what a touch adds."
        )
    chart = line_chart(
        series,
        title="Review time",
        x_label="Touches",
        x_range=(0, max([5, *(s["mean_touches"] for s in steps)])),
        y_label="Seconds",
        height=250,
    )
    return Card(
        "Time against touches",
        Table(("Touches", "Documents", "Mean time"), [_time_row(report, step) for step in steps]),
        note,
        chart,
        empty="No review was timed. The review screen times each one, and the API takes `seconds`.",
        folded=True,
        half=True,
    )


def _time_row(report: Report, step: Block) -> list[Figure]:
    most = None if step["or_more"] else step["touches"]
    link = documents_link(
        report, "all_reviewed", only="timed", touches=step["touches"], most_touches=most
    )
    return [
        text(f"{step['touches']}{' or more' if step['or_more'] else ''}"),
        count(step["documents"], link),
        Figure(step["mean_seconds"], Unit.SECONDS, link),
    ]


def _auditors(report: Report) -> Card:
    rows = [
        [
            text(each["name"], link := documents_link(report, "everything", auditor=each["id"])),
            count(each["audits"], link),
            Figure(each["mean_seconds"], Unit.SECONDS, link),
            count(each["settled"], link),
            Figure(each["errors_per_document"], Unit.NUMBER, link),
        ]
        for each in report["auditors"]
    ]
    header = ("Auditor", "Keyed", "Mean time", "Settled", "Own errors a document")
    note = "Keying from nothing: this is the manual work that savings are measured against."
    return Card("Blind audits", Table(header, rows), note)
