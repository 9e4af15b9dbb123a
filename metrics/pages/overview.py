from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from metrics.pages import common, trends
from metrics.pages.common import documents_link
from metrics.pages.verdict import verdict
from scoring.measures.blocks import Block
from scoring.presentation.cards import ERRORS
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
from scoring.presentation.rendering import bar_html
from scoring.printers.display import counted, number

_NO_WORK = "No real work has finished yet."


def present(report: Report) -> ReportPage:
    if not report["documents"]:
        advice = "Upload some documents and review them. The figures begin with the first approval."
        return ReportPage(empty=common.nothing_yet(report, advice))
    return ReportPage(
        stages=_stages(report),
        verdict=verdict(report["roi"], report),
        stats=_stats(report),
        cards=_trend_cards(report),
        notices=common.caveat_notices(report),
    )


def _stages(report: Report) -> list[Stat]:
    """The machine alone, the touches and time that people add, and what comes out."""
    link, pair, final = (
        partial(documents_link, report),
        report["paired"],
        report["machine_plus_human"],
    )
    machine = pair["machine"] if pair else report["machine"]
    efficiency, review = report["efficiency"] or {}, report["review"]
    added = "Approve a review to measure it."
    if review:
        timed = (
            f"And {show(review['mean_seconds'], Unit.SECONDS)} each"
            if review["timed"]
            else "Untimed"
        )
        added = f"{timed}, over {counted(review['documents'], 'review')}"
    worst = max(map(_errors_per_100, (machine, final))) or 1

    def stage(label: str, block: Block | None, group: str, rests_on: str) -> Stat:
        if not block:
            return Stat(label, share(None), rests_on)
        errors = _errors_per_100(block)
        words = f"{rests_on}.\nErrors in 100 documents: {errors:,.0f}"
        return Stat(label, share(block, link(group), "f1"), words, bar_html([errors / worst]))

    return [
        stage(
            "Machine alone",
            machine,
            "checked" if pair else "scored",
            common.machine_basis(machine, "Review a document, or upload gold values."),
        ),
        Stat(
            "People add, in touches a document",
            Figure(efficiency.get("touches_per_document"), Unit.NUMBER, link("reviewed")),
            added,
        ),
        stage("Machine plus people", final, "checked", basis(final, common.NEEDS_CHECKED_WORK)),
    ]


def _errors_per_100(block: Block | None) -> float:
    return (
        100 * sum(block["outcomes"][kind] for kind in ERRORS) / block["documents"] if block else 0
    )


def _stats(report: Report) -> list[Stat]:
    link, efficiency = partial(documents_link, report), report["efficiency"]
    roi, backlog, straight = report["roi"], report["backlog"], report["straight_through"]
    known = roi["saving"] is not None and bool(roi["documents"] or roi["reviews"])
    return [
        Stat(
            "System efficiency",
            share(efficiency, link("reviewed")),
            f"{efficiency['spp']:,} values stood and {efficiency['htp']:,} took a touch"
            if efficiency
            else "Approve a review to measure it.",
        ),
        Stat(
            "Straight through",
            share(straight, link("straight")),
            f"{straight['count']:,} of {counted(straight['documents'], 'finished document')} "
            "needed nobody"
            if straight
            else _NO_WORK,
        ),
        Stat(
            "Money lost" if known and roi["saving"] < 0 else "Money saved",
            common.money(
                roi,
                roi["saving"] if known else None,
                link("finished"),
                interval=known and roi["range"]["saving"],
            ),
            f"And {show(roi['hours_saved'], Unit.NUMBER)} hours, after costs of "
            f"{common.money(roi, roi['cost'])}"
            if known
            else "No review was timed."
            if roi["reviews"]
            else _NO_WORK,
        ),
        Stat(
            "Backlog",
            count(backlog["documents"], link("waiting", **{"from": None, "to": None})),
            f"The longest has waited {show(backlog['oldest_seconds'], Unit.SECONDS)}, and half "
            f"over {show(backlog['median_seconds'], Unit.SECONDS)}"
            if backlog["documents"]
            else "Nothing is waiting",
        ),
    ]


def _trend_cards(report: Report) -> list[Card]:
    """A chart that the data cannot carry is left out."""
    steps, roi, unit = report["trend"], report["roi"], report["trend_unit"]
    if len(steps) < trends.FEWEST_STEPS:
        return []
    labels, link = [step["label"] for step in steps], partial(common.step_link, report)

    def card(
        title: str,
        note: str,
        chart: str,
        header: Sequence[str],
        cells: Callable[[Block], list[Figure]],
    ) -> Card:
        rows = [[text(step["label"]), *cells(step)] for step in steps if chart]
        rows = [row for row in rows if any(cell.value is not None for cell in row[1:])]
        table = Table((unit.capitalize(), *header), rows)
        return Card(title, table, note, chart, folded=True, half=True)

    def shares(title: str, note: str, key: str, group: str) -> Card:
        chart = trends.share_trend(title, labels, {title: [step[key] for step in steps]})
        note = f"{note}, by {unit}, with 95% intervals."
        return card(title, note, chart, [title], lambda step: [share(step[key], link(step, group))])

    waiting = [step["backlog"]["documents"] for step in steps]
    saved = list(accumulate(step["saving"] or 0 for step in steps))
    automated = (report["straight_through"] or {}).get("count")
    return [
        shares("Efficiency", "Values that stood in review", "efficiency", "reviewed"),
        *[shares("Automation", "Documents that nobody opened", "straight_through", "straight")]
        * bool(automated),
        card(
            "Saving so far",
            f"Added up by {unit}, after every cost.",
            trends.amount_trend(
                "Saving so far", labels, {"Saving": saved}, partial(common.money_axis, roi)
            ),
            ("Hours saved", "Saving"),
            lambda step: [
                Figure(step["hours_saved"], Unit.NUMBER, link(step, "finished")),
                common.money(roi, step["saving"], link(step, "finished")),
            ],
        ),
        card(
            "Backlog",
            f"Documents waiting for a person at the end of each {unit}.",
            trends.amount_trend(
                "Backlog", labels, {"Waiting": waiting}, number, y_range=(0, max(5, *waiting))
            )
            * any(waiting),
            ["Left waiting"],
            lambda step: [count(step["backlog"]["documents"])],
        ),
    ]
