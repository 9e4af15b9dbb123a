from metrics.pages import common
from metrics.pages.common import documents_link
from scoring.presentation.parts import (
    Card,
    Figure,
    Report,
    ReportPage,
    Stat,
    Table,
    Unit,
    count,
    text,
)
from scoring.printers.display import counted


def present(report: Report) -> ReportPage:
    if not (forecast := report["forecast"]):
        advice = "Advice rests on real work of the last 30 days, with at least one timed review."
        return ReportPage(empty=common.nothing_yet(report, advice))
    evidence = {**report, "filters": report["evidence_filters"]}
    past = f"{counted(report['documents'], 'document')} in {counted(report['days'], 'day')}"
    rows = [
        [
            text(action["title"]),
            common.money(report, action["money"], _evidence_link(evidence, **action["documents"])),
            text(action["evidence"]),
            text(action["link_text"], action["link"]),
        ]
        for action in report["actions"]
    ]
    return ReportPage(
        stats=[
            Stat(
                "Documents next month",
                count(forecast["volume"], documents_link(evidence, "delivered")),
                f"Going by {past}",
            ),
            Stat(
                "Saving next month",
                common.money(report, forecast["saving"], interval=forecast["saving_range"]),
                "If nothing is changed",
            ),
            Stat(
                "Reviewer hours next month",
                Figure(forecast["review_hours"], Unit.NUMBER),
                f"Keying by hand would take {Figure(forecast['manual_hours'], Unit.NUMBER)}",
            ),
            Stat(
                "Audit hours next month",
                Figure(forecast["audit_hours"], Unit.NUMBER),
                "At the past audit rate",
            ),
        ],
        cards=[
            Card(
                "Ranked by money a month",
                Table(("What to do", "At stake", "Evidence", "Where"), rows),
                "The amount is the most that a step can save at next month's volume or, for more "
                "audits, the doubt that they remove. Steps overlap, so the amounts do not add up.",
                empty="Nothing stands out. Look again after more reviews and audits.",
            )
        ],
    )


def _evidence_link(report: Report, **narrowing: str) -> str:
    return documents_link(report, narrowing.pop("set"), **narrowing)
