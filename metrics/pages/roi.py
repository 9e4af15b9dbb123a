from dataclasses import replace
from datetime import date
from functools import partial
from itertools import accumulate
from typing import Any

from django.utils.dateformat import format as format_date

from metrics.pages import common, trends
from metrics.pages.common import documents_link
from metrics.pages.verdict import verdict
from scoring.measures.roi import AUDITS_FOR_MANUAL_TIME
from scoring.presentation.parts import (
    BADGES,
    Card,
    Figure,
    Report,
    ReportPage,
    Stat,
    Table,
    Unit,
    count,
    show,
    text,
)
from scoring.printers.display import counted

_TOTALS = ("manual_cost", "cost", "saving", "roi")
_CHART_WIDTH = 820


def present(report: Report) -> ReportPage:
    if not report["documents"] and not report["reviews"]:
        advice = (
            "Only real work saves anything. Upload a batch for review, without gold, and approve "
            "its documents. Test sets, teaching and machine-only batches count for nothing here."
        )
        return ReportPage(empty=common.nothing_yet(report, advice))
    return ReportPage(
        verdict=verdict(report, report),
        stats=_stats(report),
        notices=common.unsettled_notice(report),
        cards=[_sum(report), _trend(report)],
    )


def _range(report: Report, name: str) -> list[float] | None:
    ends = (report["range"] or {}).get(name)
    return ends if ends and None not in ends else None


def _stats(report: Report) -> list[Stat]:
    link, saving = documents_link(report, "finished"), report["saving"]
    delivered = counted(report["documents"], "document")
    days = [format_date(date.fromisoformat(day), "j M Y") for day in report["period"] or ()]
    setup = common.money(report, report["setup_cost"])
    payback = f"To repay an assumed set-up cost of {setup}, at this period's pace"
    if report["payback_days"] is None:
        payback = "Enter a set-up cost to see it"
        if report["setup_cost"] and saving is not None:
            payback = f"An assumed set-up cost of {setup} is never repaid at this pace"
    return [
        Stat(
            "Loss" if saving is not None and saving < 0 else "Saving",
            common.money(report, saving, link, interval=_range(report, "saving")),
            f"{delivered} delivered, {' to '.join(dict.fromkeys(days))}",
        ),
        Stat(
            "ROI", Figure(report["roi"], Unit.SHARE, link, _range(report, "roi")), "Saving / cost"
        ),
        Stat(
            "Verification ratio",
            Figure(report["verification_ratio"], Unit.NUMBER, documents_link(report, "approved")),
            f"Keying takes {show(report['manual_seconds'], Unit.SECONDS)} and checking "
            f"{show(report['verification_seconds'], Unit.SECONDS)}. The aim is 10 or more"
            if report["verification_ratio"]
            else "It needs timed reviews with different numbers of touches",
        ),
        Stat("Payback, in days", Figure(report["payback_days"], Unit.NUMBER), payback),
    ]


def _sources(report: Report) -> dict[str, str]:
    """Where each input came from."""
    timed, errors = report["timed_audits"], report["errors_per_document"]
    untimed = report["reviews"] - report["timed_reviews"]
    manual = f"Mean of {counted(timed, 'blind audit')}"
    if report["basis"]["manual_seconds"] == "assumed":
        manual = f"Until {counted(AUDITS_FOR_MANUAL_TIME - timed, 'more blind audit')}"
    if report["basis"]["manual_seconds"] == "partly measured":
        manual = "Each type's own audits where it has 20, and otherwise the assumption"
    review = f"{counted(report['reviews'], 'review')}, {report['rejected']:,} rejected"
    if untimed:
        review += (
            f"; {untimed:,} untimed take the {'mean' if report['timed_reviews'] else 'assumption'}"
        )
    escaped = "No settled audit yet"
    if errors:
        delivered, by_hand = (f"{100 * errors[k]:.1f}" for k in ("delivered", "manual"))
        escaped = (
            f"{delivered} per 100 documents, against {by_hand} by hand, "
            f"in {counted(errors['documents'], 'audit')}"
        )
    if avoided := round(report["avoided_errors"], 1):
        escaped += f". It avoids {avoided:,} others, which are not counted as money"
    if report["corrections"]:
        escaped += f". Managers found {report['corrections']:,} after delivery"
    return {
        "documents": "Real work only, without duplicates",
        "manual_seconds": manual,
        "review_seconds": review,
        "audit_seconds": "Each document's share of the audits of its type and route",
        "running_cost": "Each document's equal share of its month's cost",
        "fees": "What extractors charged for these documents",
        "escaped_errors": escaped,
    }


def _sum(report: Report) -> Card:
    link, sources = partial(documents_link, report), _sources(report)
    audits = link("keyed")

    an_hour = report["hourly_cost"] / 3600
    prices = {
        "manual_seconds": an_hour * report["documents"],
        "review_seconds": an_hour,
        "audit_seconds": an_hour,
        "escaped_errors": report["error_cost"],
    }

    def given(title: str, name: str, unit: Unit, to: str = "", **more: Any) -> list[Figure]:
        figure = Figure(report[name], unit, to, currency=report["currency"], name=name, **more)
        if name in prices:
            figure = replace(figure, places=_places(report[name], prices[name]))
        how = report["basis"][name]
        return [text(title), figure, text(how, badge=BADGES[how]), text(sources.get(name))]

    def worked(
        title: str, name: str, formula: str, words: str, unit: Unit = Unit.MONEY
    ) -> list[Figure]:
        figure = common.money(report, report[name], link("finished"), name=name, formula=formula)
        return [
            text(title),
            replace(figure, unit=unit, interval=_range(report, name)),
            text(""),
            text(words),
        ]

    rows = [
        given("Documents delivered", "documents", Unit.COUNT, link("delivered")),
        given(
            "Time to key one by hand",
            "manual_seconds",
            Unit.SECONDS,
            audits if report["audits"] else "",
            interval=report["manual_seconds_range"],
        ),
        given("Cost of an hour", "hourly_cost", Unit.MONEY),
        worked(
            "Cost by hand",
            "manual_cost",
            "{documents}*{manual_seconds}/3600*{hourly_cost}",
            "Documents × time by hand × cost of an hour",
        ),
        given("Review time", "review_seconds", Unit.SECONDS, link("opened")),
        given("Audit time", "audit_seconds", Unit.SECONDS, audits),
        worked(
            "Cost of people's time",
            "labour_cost",
            "({review_seconds}+{audit_seconds})/3600*{hourly_cost}",
            "(Review time + audit time) × cost of an hour",
        ),
        given(
            "Errors beyond manual keying",
            "escaped_errors",
            Unit.NUMBER,
            link("audited", wrong="final"),
            interval=report["escaped_errors_range"] if report["errors_per_document"] else None,
        ),
        given("Cost of an error", "error_cost", Unit.MONEY),
        worked(
            "Cost of escaped errors",
            "escaped_cost",
            "{escaped_errors}*{error_cost}",
            "Errors × cost of an error",
        ),
        given("Running cost", "running_cost", Unit.MONEY),
        given("Extractors' fees", "fees", Unit.MONEY),
        worked(
            "Cost with Touchpoint",
            "cost",
            "{labour_cost}+{escaped_cost}+{running_cost}+{fees}",
            "People's time + escaped errors + running cost + fees",
        ),
        worked(
            "Loss" if (report["saving"] or 0) < 0 else "Saving",
            "saving",
            "{manual_cost}-{cost}",
            "Cost by hand − cost with Touchpoint",
        ),
        worked("ROI", "roi", "{saving}/{cost}", "Saving / cost with Touchpoint", Unit.SHARE),
    ]
    note = (
        "The range takes the keying time and the escaped errors both at their worst, and both at "
        "their best: a 95% interval where measured, and your margin where assumed. "
        "Each line is worked out before rounding, so rounded lines can differ from their total "
        "by a cent."
    )
    totals = [at for at, row in enumerate(rows) if row[1].name in _TOTALS]
    table = Table(("", "Amount", "Basis", "From"), rows, totals)
    return Card("The whole sum", table, note)


def _places(amount: float | None, price: float) -> int:
    """The fewest decimal places with which the amount, times its price, gives the same cents."""
    cost = (amount or 0) * price
    exact = (n for n in range(1, 9) if abs(round(amount or 0, n) * price - cost) < 0.0001)
    return next(exact, 9)


def _trend(report: Report) -> Card:
    steps = [step for step in report["trend"] if step["saving"] is not None]
    steps = steps if len(steps) > 1 else []
    rows = []
    for step in steps:
        period = partial(common.step_link, report, step)
        link = period("finished")
        rows.append(
            [
                text(step["label"]),
                count(step["documents"], period("delivered")),
                Figure(step["hours_saved"], Unit.NUMBER, link),
                *(common.money(report, step[name], link) for name in ("cost", "saving")),
            ]
        )
    lines = {
        "By hand": list(accumulate(step["saving"] + step["cost"] for step in steps)),
        "With Touchpoint": list(accumulate(step["cost"] for step in steps)),
    }
    labels = [step["label"] for step in steps]
    unit, axis = (report["trend_unit"] or "").capitalize(), partial(common.money_axis, report)
    return Card(
        "Cost so far",
        Table((unit, "Delivered", "Hours saved", "Cost", "Saving"), rows),
        "The gap between the lines is the saving.",
        trends.amount_trend("Cost so far", labels, lines, axis, _CHART_WIDTH),
        folded=True,
    )
