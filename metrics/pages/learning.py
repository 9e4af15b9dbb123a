from functools import partial

from metrics.pages import common, trends
from metrics.pages.common import documents_link
from scoring.measures.blocks import Block
from scoring.presentation.parts import (
    Banner,
    Card,
    Figure,
    Report,
    ReportPage,
    Stat,
    Table,
    Unit,
    count,
    share,
    text,
)
from scoring.printers.charts import line_chart, whole_percent
from scoring.printers.display import counted, percent


def present(report: Report) -> ReportPage:
    if not report["curve"]:
        advice = (
            "Review some documents. Each approval teaches the next similar one, "
            "and this page shows how much that helps."
        )
        return ReportPage(empty=common.nothing_yet(report, advice))
    first, last = report["curve"][0], report["curve"][-1]
    latest = last["efficiency"] or {}
    return ReportPage(
        stats=[
            Stat(
                "Efficiency at first",
                share(first["efficiency"], _link(report, first)),
                _span(first),
            ),
            Stat("Efficiency now", share(last["efficiency"], _link(report, last)), _span(last))
            if last is not first
            else Stat(
                "Efficiency now", share(None), "It takes a few more reviews to show a change"
            ),
            Stat(
                "Touches a document now",
                Figure(latest.get("touches_per_document"), Unit.NUMBER, _link(report, last)),
                _span(last),
            ),
            Stat(
                "Documents reviewed",
                count(report["documents"], documents_link(report, "reviewed")),
                "Auto-approved documents earn no points",
            ),
        ],
        notices=[_drop(report, drop) for drop in report["drops"]],
        cards=[_curve(report), _models(report)],
    )


def _link(report: Report, stretch: Block, **narrowing: str) -> str:
    places = {"first": stretch["first"], "last": stretch["last"]}
    return documents_link(report, "reviewed", **places, **narrowing)


def _span(stretch: Block) -> str:
    return f"Reviews {stretch['first']:,} to {stretch['last']:,}"


def _drop(report: Report, drop: Block) -> Banner:
    before, recent = drop["before"]["efficiency"], drop["recent"]["efficiency"]
    return Banner(
        f"Efficiency on {drop['type']} has dropped from {percent(before['value'])} to "
        f"{percent(recent['value'])} in the last {counted(recent['documents'], 'review')}, which "
        "is more than chance explains. Look for a new sender, a changed layout or a new model.",
        "warning",
        _link(report, drop["recent"], type=drop["type"]),
    )


def _model_name(report: Report, model: Block) -> str:
    name = "Before any training" if model["version"] is None else f"v{model['version']}"
    several = any(other["type"] != model["type"] for other in report["models"])
    return f"{model['type']} · {name}" if several else name


def _cells(block: Block | None, link: str) -> list[Figure]:
    found = block or {}
    return [
        *(count(found.get(name), link) for name in ("documents", "spp", "htp")),
        Figure(found.get("touches_per_document"), Unit.NUMBER, link),
        share(block, link),
    ]


_HEADER = ("Documents", "SPP", "HTP", "Touches a document", "Efficiency")


def _curve(report: Report) -> Card:
    curve = report["curve"]
    series = [
        trends.share_series(
            "System efficiency", [step["efficiency"] for step in curve], [s["last"] for s in curve]
        )
    ]
    trained = [model for model in report["models"] if model["version"] is not None]
    chart = line_chart(
        series,
        title="System efficiency against documents reviewed",
        x_label="Documents reviewed",
        x_range=(0, max(5, report["documents"])),
        y_format=whole_percent,
        y_range=trends.share_range(series),
        marks=[(model["first"], _model_name(report, model)) for model in trained],
        width=trends.WIDE,
        height=340,
    )
    rows = [[text(_span(step)), *_cells(step["efficiency"], _link(report, step))] for step in curve]
    note = (
        f"Each point is about {report['step']:,} reviews, with its 95% interval, and a vertical "
        "line is where a new model version first reached a reviewer. Once easy documents are "
        "auto-approved, reviewers see only the harder ones, and this curve falls."
    )
    return Card("The learning curve", Table(("", *_HEADER), rows), note, chart, folded=True)


def _models(report: Report) -> Card:
    link = partial(documents_link, report, "reviewed")
    rows = [
        [
            text(_model_name(report, model)),
            count(model["first"]),
            *_cells(
                model["efficiency"], link(type=model["type"], version=model["version"] or "-1")
            ),
        ]
        for model in report["models"]
    ]
    note = "Versions met different documents. To compare two fairly, run one test set on both."
    return Card("By model version", Table(("Model", "From review", *_HEADER), rows), note)
