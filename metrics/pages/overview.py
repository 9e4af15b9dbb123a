from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from metrics.pages import common, trends
from metrics.pages.parts import (
    Card,
    Figure,
    Page,
    Report,
    Stat,
    Table,
    Unit,
    basis,
    count,
    documents_link,
    share,
    show,
    text,
)
from metrics.pages.trends import share_sparkline, sparkline
from metrics.pages.verdict import verdict
from scoring.measures.blocks import Block
from scoring.printers.display import counted, number


def present(report: Report) -> Page:
    if not report["documents"]:
        advice = "Upload some documents and review them. The figures begin with the first approval."
        return Page(empty=common.nothing_yet(report, advice))
    return Page(
        verdict=verdict(report["roi"], report["filters"]),
        stats=[*_quality_stats(report), *_work_stats(report)],
        cards=[*_trend_cards(report), common.accuracy_card(report), common.efficiency_card(report)],
        notices=common.caveat_notices(report),
    )


def _so_far(steps: Sequence[Block], name: str) -> list[float]:
    return list(accumulate(step[name] or 0 for step in steps))


def _machine_trend(report: Report) -> list[Block | None]:
    """Beside machine plus human, it must come from the same documents."""
    steps = report["trend"]
    return [step["paired"]["machine"] if report["paired"] else step["machine"] for step in steps]


def _quality_stats(report: Report) -> list[Stat]:
    steps, link = report["trend"], partial(documents_link, report)
    efficiency, pair, straight = report["efficiency"], report["paired"], report["straight_through"]
    machine = pair["machine"] if pair else report["machine"]
    return [
        Stat(
            "System efficiency",
            share(efficiency, link("reviewed")),
            f"{efficiency['spp']:,} values stood and {efficiency['htp']:,} took a touch, in "
            f"{counted(efficiency['documents'], 'review')}"
            if efficiency
            else "Approve a review to measure it.",
            share_sparkline([step["efficiency"] for step in steps]),
        ),
        Stat(
            "Machine only, F1",
            share(machine, link("checked" if pair else "scored"), "f1"),
            common.machine_basis(machine, "Review a document, or upload gold values."),
            share_sparkline(_machine_trend(report)),
        ),
        Stat(
            "Machine plus human, F1",
            share(report["machine_plus_human"], link("checked"), "f1"),
            basis(report["machine_plus_human"], common.NEEDS_CHECKED_WORK),
            share_sparkline([step["paired"]["machine_plus_human"] for step in steps]),
        ),
        Stat(
            "Straight through",
            share(straight, link("straight")),
            f"Auto-approved with no review: {straight['count']:,} of "
            f"{counted(straight['documents'], 'finished document')}"
            if straight
            else "No real work has finished yet.",
            share_sparkline([step["straight_through"] for step in steps]),
        ),
    ]


def _work_stats(report: Report) -> list[Stat]:
    steps, link = report["trend"], partial(documents_link, report)
    roi, backlog = report["roi"], report["backlog"]
    known = roi["saving"] is not None and bool(roi["documents"] or roi["reviews"])
    ranges = roi["range"] if known else {}
    keying = show(roi["manual_seconds"], Unit.SECONDS)
    missing = "No review was timed." if roi["reviews"] else "No real work has finished yet."
    waiting = link("queued", waiting_at=backlog["at"], **{"from": None, "to": None})
    return [
        Stat(
            "Hours saved",
            Figure(
                roi["hours_saved"] if known else None,
                Unit.NUMBER,
                link("finished"),
                ranges.get("hours_saved"),
            ),
            f"{counted(roi['documents'], 'document')} delivered, against {keying} each by hand "
            f"({roi['basis']['manual_seconds']})"
            if known
            else missing,
            sparkline(_so_far(steps, "hours_saved") if known else []),
        ),
        Stat(
            "Money lost" if known and roi["saving"] < 0 else "Money saved",
            common.money(
                roi,
                roi["saving"] if known else None,
                link("finished"),
                interval=ranges.get("saving"),
            ),
            f"After costs of {common.money(roi, roi['cost'])}" if known else missing,
            sparkline(_so_far(steps, "saving") if known else []),
        ),
        Stat(
            "Backlog",
            count(backlog["documents"], waiting),
            "Documents waiting for review now",
            sparkline([step["backlog"]["documents"] for step in steps]),
        ),
        Stat(
            "Longest wait",
            Figure(backlog["oldest_seconds"], Unit.SECONDS, waiting)
            if backlog["documents"]
            else text("none"),
            f"Half have waited over {show(backlog['median_seconds'], Unit.SECONDS)}"
            if backlog["documents"]
            else "Nothing is waiting",
            sparkline([step["backlog"]["oldest_seconds"] or 0 for step in steps]),
        ),
    ]


def _trend_cards(report: Report) -> list[Card]:
    steps, roi, unit = report["trend"], report["roi"], report["trend_unit"]
    if len(steps) < 2:
        return []
    labels = [step["label"] for step in steps]

    def link(step: Block, group: str) -> str:
        return documents_link(report, group, since=step["since"], until=step["until"])

    def card(
        title: str,
        note: str,
        chart: str,
        header: Sequence[str],
        cells: Callable[[int, Block], list[Figure]],
    ) -> Card:
        rows = [[text(step["label"]), *cells(at, step)] for at, step in enumerate(steps)]
        rows = [row for row in rows if any(cell.value is not None for cell in row[1:])]
        table = Table((unit.capitalize(), *header), rows)
        empty = "There is nothing to draw yet."
        return Card(title, table, note, chart, empty, folded=True, half=True)

    def backlog_cells(_: int, step: Block) -> list[Figure]:
        then = step["backlog"]
        days = {"from": None, "to": None}
        to = documents_link(report, "queued", waiting_at=then["at"], **days)
        return [
            count(then["documents"], to),
            Figure(then["oldest_seconds"], Unit.SECONDS, to),
        ]

    machine = _machine_trend(report)
    final = [step["paired"]["machine_plus_human"] for step in steps]
    group = "checked" if report["paired"] else "scored"
    machine_name = common.machine_name((report["paired"] or report)["machine"])
    rates = {
        "System efficiency": [step["efficiency"] for step in steps],
        "Straight through": [step["straight_through"] for step in steps],
    }
    waiting = [step["backlog"]["documents"] for step in steps]
    so_far = _so_far(steps, "saving")
    return [
        card(
            "Efficiency and automation",
            f"By {unit}, with 95% intervals.",
            trends.share_trend("System efficiency and straight-through rate", labels, rates),
            list(rates),
            lambda _, step: [
                share(step["efficiency"], link(step, "reviewed")),
                share(step["straight_through"], link(step, "straight")),
            ],
        ),
        card(
            "Accuracy over time",
            f"F1 by {unit}, {report['convention']} convention, with 95% intervals.",
            trends.share_trend("F1", labels, {machine_name: machine, "Machine plus human": final}),
            (machine_name, "Machine plus human"),
            lambda at, step: [share(side[at], link(step, group)) for side in (machine, final)],
        ),
        card(
            "Saving so far",
            f"Added up by {unit}, after review, audits, running cost and escaped errors.",
            trends.amount_trend(
                "Saving so far", labels, {"Saving": so_far}, partial(common.money_axis, roi)
            ),
            ("Hours saved", "Saving"),
            lambda _, step: [
                Figure(step["hours_saved"], Unit.NUMBER, link(step, "finished")),
                common.money(roi, step["saving"], link(step, "finished")),
            ],
        ),
        card(
            "Backlog",
            f"Documents waiting for review at the end of each {unit}.",
            trends.amount_trend(
                "Backlog", labels, {"Waiting": waiting}, number, y_range=(0, max(5, *waiting))
            ),
            ("Waiting", "Longest wait"),
            backlog_cells,
        ),
    ]
