"""The cards that show the standard report's blocks, wherever they were measured."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from scoring.measures.blocks import Block
from scoring.measures.confidence import THRESHOLDS
from scoring.presentation.parts import (
    Card,
    Figure,
    Report,
    Table,
    Unit,
    basis,
    count,
    share,
    text,
    truth_words,
)
from scoring.printers import charts
from scoring.printers.display import percent

Link = Callable[..., str]
"""The address of the documents behind a figure, given what narrows them."""

RATIOS = {"precision": "Precision", "recall": "Recall", "f1": "F1", "accuracy": "Accuracy"}
ERRORS = ("wrong", "spurious", "missed")
_FORMS = {
    "weighted": "Weighted counts each point by its field's weight.",
    "strict": "Strict counts a difference in spacing as a touch.",
}
_BY_THRESHOLD = {"automated": "Automated", "precision": "Precision", "recall": "Recall"}
_FEWEST_IN_A_BIN = 10
_MOST_CURVES = 5


def no_link(*_: Any, **__: Any) -> str:
    return ""


def accuracy_card(lines: Iterable[tuple[str, Block | None, str]], report: Report) -> Card:
    """Each line is a title, a block of accuracy, and the address of its documents."""
    rows = [
        [*_resting_on(title, block, link), *(share(block, link, name) for name in RATIOS)]
        for title, block, link in lines
        if block
    ]
    return Card(
        f"Accuracy, {report['convention']} convention",
        Table(("", "Documents", "Truth", *RATIOS.values()), rows),
        "Precision is the share of given values that are right, recall the share of true values "
        f"that were found, and F1 joins the two. By {report['evaluation']}, micro average.",
    )


def efficiency_card(report: Report, link: Link = no_link) -> Card:
    """The weighted and the strict form are listed only where they differ from the plain one."""
    rows, notes = [], {}
    for key, title, group in (
        ("efficiency", "Observed", "reviewed"),
        ("expected_efficiency", "Expected", "scored"),
    ):
        if not (block := report[key]):
            continue
        forms = {title: block}
        for name, meaning in _FORMS.items():
            form = block.get(name, block)
            if (form["spp"], form["htp"]) != (block["spp"], block["htp"]):
                forms[f"{title}, {name}"], notes[name] = form, f" {meaning}"
        rows += [
            [
                *_resting_on(name, block, link(group)),
                *(Figure(each[points], Unit.COUNT, link(group)) for points in ("spp", "htp")),
                share(each, link(group)),
            ]
            for name, each in forms.items()
        ]
    if report.get("estimate") and report["auto_approved"] and report["estimate"]["efficiency"]:
        block, title = report["estimate"]["efficiency"], "Estimate with auto-approved documents"
        cells = _resting_on(title, block, link("sampled"))
        rows.append([*cells, text(""), text(""), share(block, link("sampled"))])
    return Card(
        "System efficiency",
        Table(("", "Documents", "Truth", "SPP", "HTP", "Efficiency"), rows),
        "SPP are machine values that stood, and HTP are values that a person had to change. "
        "Efficiency is SPP / (SPP + HTP). Expected is what a perfect reviewer would score."
        + "".join(notes.values()),
    )


def fields_card(
    title: str, lines: Iterable[tuple[str, Block, Link]], averages: Block | None, note: str
) -> Card:
    """Each line is a name, its block, and a link that takes the outcome that is meant."""
    rows = [
        [
            text(name, link("any")),
            *(count(block["outcomes"][kind], link(kind)) for kind in ("correct", *ERRORS)),
            *(share(block, link("any"), ratio) for ratio in RATIOS),
        ]
        for name, block, link in lines
    ]
    fields = len(rows)
    for name, average in (averages or {}).items():
        shares = (share(average, name=ratio) for ratio in ("precision", "recall", "f1"))
        rows.append([text(f"{name.capitalize()} average"), *[text("")] * 4, *shares, text("")])
    header = ("Field", "Correct", "Wrong", "Spurious", "Missed", *RATIOS.values())
    return Card(title, Table(header, rows, totals=range(fields, len(rows))), note)


def amounts_card(lines: Iterable[tuple[str, Block, Link]]) -> Card:
    sizes = ("mean_absolute_error", "root_mean_squared_error", "largest_error")
    rows = [
        [
            text(name, link("any")),
            count(block["values"], link("any")),
            *(Figure(block[size], Unit.NUMBER, link("wrong")) for size in sizes),
            count(block["unparsed"], link("wrong")),
        ]
        for name, block, link in lines
    ]
    header = ("Field", "Values", "Mean absolute", "Root mean squared", "Largest", "Not a number")
    note = "Machine only, over the values that are numbers on both sides."
    return Card("Size of errors", Table(header, rows), note)


def classification_card(block: Block | None, link: Link = no_link) -> Card:
    """The confusion matrix, with each true type's figures. `link` takes `type` and `predicted`."""
    if not block:
        return Card("Classification", Table((), []))
    labels, baseline, classes = block["labels"], block["baseline"], block["classes"]
    rows = [
        [
            text(gold, link(type=gold)),
            *(count(n, link(type=gold, predicted=to)) for to, n in zip(labels, row, strict=True)),
            count(unanswered, link(type=gold, predicted="-")),
            *(
                share(classes[gold], link(type=gold), name)
                for name in ("precision", "recall", "f1")
            ),
            Figure(classes[gold]["auc"], Unit.NUMBER, link(type=gold), places=3),
        ]
        for gold, row, unanswered in zip(
            labels, block["confusion"], block["unanswered"], strict=True
        )
    ]
    for name in ("macro", "weighted") if block["averages"] else ():
        shares = [share(block["averages"][name], name=n) for n in ("precision", "recall", "f1")]
        blanks = [text("")] * (len(labels) + 1)
        rows.append([text(f"{name.capitalize()} average"), *blanks, *shares, text("")])
    right = share(block, name="accuracy")
    note = (
        f"{right} were right ({right.range}). Always answering {baseline['label']} would give "
        f"{percent(baseline['accuracy'])}. {basis(block)}."
    )
    commonest = sorted(labels, key=lambda label: -classes[label]["support"])[:_MOST_CURVES]
    curves = {label: classes[label] for label in commonest if classes[label]["roc"]}
    called = (f"Called {label}" for label in labels)
    header = ("True type", *called, "No answer", "Precision", "Recall", "F1", "AUC")
    chart = charts.roc_chart(curves, title="ROC, each type against the rest") if curves else ""
    return Card("Classification", Table(header, rows, range(len(labels), len(rows))), note, chart)


def confidence_cards(block: Block | None, of: str, link: Link = no_link) -> list[Card]:
    """`link` takes `accepted` or `sure` with a threshold, or the `tenth` of the confidence."""
    if not block:
        return []
    thresholds = [
        [
            text(f"{row['threshold']:g}"),
            count(row["accepted"], link(accepted=row["threshold"])),
            count(row["errors"], link(sure=row["threshold"])),
            *(
                Figure(row[name], Unit.SHARE, link(accepted=row["threshold"]))
                for name in _BY_THRESHOLD
            ),
        ]
        for row in listed_thresholds(block["thresholds"])
    ]
    bins = [
        [
            text(f"{each['from']:g} to {each['to']:g}"),
            count(each["count"], link(tenth=at)),
            *(
                Figure(each[name], Unit.SHARE, link(tenth=at))
                for name in ("confidence", "accuracy")
            ),
        ]
        for at, each in enumerate(block["reliability"])
    ]
    # A bin of a few values swings between 0% and 100%. The table lists them all.
    well_filled = [each for each in block["reliability"] if each["count"] >= _FEWEST_IN_A_BIN]
    curve = [[Figure(rate, Unit.SHARE) for rate in point] for point in block["roc"] or ()]
    unsure = block["without_confidence"]
    return [
        Card(
            f"Thresholds for single {of}",
            Table(("Threshold", "Accepted", "Wrong", *_BY_THRESHOLD.values()), thresholds),
            f"Raw counts of {block['values']:,} {of}."
            + (f" Another {unsure:,} have no confidence, and never pass." if unsure else ""),
            threshold_chart(of.capitalize(), block["thresholds"], width=1160),
            folded=True,
        ),
        Card(
            f"ROC curve of {of}",
            Table(("False positive rate", "True positive rate"), curve),
            "How well confidence tells right from wrong."
            + (f" The area under the curve is {block['auc']:.3f}." if curve else ""),
            charts.roc_chart({of.capitalize(): block}),
            empty=f"It needs both right and wrong {of}.",
            folded=True,
            half=True,
        ),
        Card(
            f"Calibration of {of}",
            Table(("Confidence", of.capitalize(), "Mean confidence", "Share right"), bins),
            "Whether 90% sure means 90% right. "
            f"The expected calibration error is {percent(block['ece'])}.",
            charts.reliability_chart({"reliability": well_filled or block["reliability"]}),
            folded=True,
            half=True,
        ),
    ]


def listed_thresholds(rows: Sequence[Block], *others: float | None) -> list[Block]:
    """The usual ones, of the many that a slider stops at."""
    return [row for row in rows if row["threshold"] in (*THRESHOLDS, *others)]


def threshold_chart(
    title: str, rows: Sequence[Block], lines: Mapping[str, str] = _BY_THRESHOLD, **more: Any
) -> str:
    series = [
        charts.Series(name, [(row["threshold"], row[key]) for row in rows])
        for key, name in lines.items()
    ]
    options = {"y_format": charts.whole_percent, "y_range": (0, 1), **more}
    chart = charts.line_chart(
        series, title=title, x_label="Threshold", x_range=(0, 1), height=260, **options
    )
    return f'<div class="follows-slider">{chart}</div>'


def _resting_on(title: str, block: Block, link: str) -> list[Figure]:
    return [text(title), count(block["documents"], link), text(truth_words(block).capitalize())]
