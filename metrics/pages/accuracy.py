from dataclasses import replace
from functools import partial
from typing import Any

from django.urls import reverse

from metrics.pages import common
from metrics.pages.common import RATIOS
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
    text,
)
from scoring.measures.blocks import Block
from scoring.measures.causes import CAUSES
from scoring.printers.display import counted, percent

_ERRORS = ("wrong", "spurious", "missed")


def present(report: Report) -> Page:
    if not report["documents"] and not report["efficiency"]:
        advice = (
            "Accuracy needs something to compare with. Review some documents, "
            "or upload a batch together with its gold values."
        )
        return Page(empty=common.nothing_yet(report, advice), notices=common.caveat_notices(report))
    layouts = report["layout_count"]
    return Page(
        stats=_stats(report),
        with_contents=True,
        notices=common.caveat_notices(report),
        cards=[
            common.accuracy_card(report),
            _costs(report),
            _fields(report),
            _paired_fields(report),
            _parts(report, "By type", "types", least=2),
            _parts(report, "By source", "sources", least=2),
            _parts(
                report,
                "By sender or layout",
                "layouts",
                note=f"The {len(report['layouts'])} of {layouts:,} with the most errors. "
                if layouts > len(report["layouts"])
                else "",
            ),
            _documents(report),
            _amounts(report),
            *_classes(report),
        ],
    )


def _stats(report: Report) -> list[Stat]:
    link, machine = documents_link(report, "scored"), report["machine"]
    rests_on = common.machine_basis(machine)
    whole, expected = report["whole_documents"]["machine"], report["expected_efficiency"]
    return [
        Stat("Machine only, precision", share(machine, link, "precision"), rests_on),
        Stat("Machine only, recall", share(machine, link, "recall"), rests_on),
        Stat(
            "Wholly correct documents",
            share(whole, documents_link(report, "scored", right="machine")),
            f"{whole['count']:,} of {whole['documents']:,} had no machine error" if whole else "",
        ),
        Stat(
            "Expected efficiency",
            share(expected, link),
            f"Values that need no touch. {basis(expected)}",
        ),
    ]


def _field_link(report: Report, row: Block, group: str, having: str) -> str:
    return documents_link(report, group, field=f"{row['type']}.{row['path']}", having=having)


def _field_name(report: Report, row: Block, link: str) -> Figure:
    name = row["title"] + (": whole rows" if row["whole_rows"] else "")
    several = any(other["type"] != row["type"] for other in report["fields"])
    return text(f"{row['type']} · {name}" if several else name, link)


def _fields(report: Report) -> Card:
    rows = []
    for row in report["fields"]:
        if block := row["machine"]:
            link = partial(_field_link, report, row, "scored")
            rows.append(
                [
                    _field_name(report, row, link("any")),
                    *(count(block["outcomes"][kind], link(kind)) for kind in ("correct", *_ERRORS)),
                    *(share(block, link("any"), name) for name in RATIOS),
                ]
            )
    fields = len(rows)
    for name, average in (report["averages"] or {}).items():
        shares = (share(average, documents_link(report, "scored"), ratio) for ratio in average)
        rows.append([text(f"{name.capitalize()} average"), *[text("")] * 4, *shares, text("")])
    header = ("Field", "Correct", "Wrong", "Spurious", "Missed", *RATIOS.values())
    return Card(
        "By field",
        Table(header, rows, totals=range(fields, len(rows))),
        f"Machine only, by {report['evaluation']}, {report['convention']} convention. "
        f"{basis(report['machine'])}.",
    )


def _costs(report: Report) -> Card:
    def touches(row: Block) -> int:
        return int(row["efficiency"]["htp"]) if row["efficiency"] else 0

    def errors(row: Block) -> int:
        return sum(row["causes"].values()) if row["causes"] else 0

    costly = [row for row in report["fields"] if row["efficiency"] or errors(row)]
    costly.sort(key=lambda row: (-touches(row), -errors(row)))
    most = max(map(errors, costly), default=0) or 1
    rows = []
    for row in costly:
        touched, causes = _field_link(report, row, "reviewed", "touch"), row["causes"] or {}
        kept = _field_link(report, row, "reviewed", "kept")
        wrong = _field_link(report, row, "scored", "error")
        bar = [causes.get(cause, 0) / most for cause in CAUSES]
        rows.append(
            [
                _field_name(report, row, wrong if errors(row) else kept),
                count(touches(row), touched),
                count((row["efficiency"] or {}).get("spp", 0), kept),
                share(row["efficiency"], touched if touches(row) else kept),
                Figure(row["seconds"], Unit.SECONDS, touched),
                replace(count(errors(row), wrong), bar=bar),
                *(count(causes.get(c, 0), _field_link(report, row, "scored", c)) for c in CAUSES),
            ]
        )
    reviews = (report["efficiency"] or {}).get("documents", 0)
    estimated = any(row["seconds"] and not row["seconds_measured"] for row in costly)
    header = (
        "Field",
        "Touches (HTP)",
        "Stood (SPP)",
        "Efficiency",
        "Time",
        "Errors",
        *map(str.capitalize, CAUSES),
    )
    return Card(
        "Costliest fields",
        Table(header, rows, legend=header[-len(CAUSES) :]),
        f"Touches, efficiency and time are of {counted(reviews, 'review')}, and errors of all "
        f"{counted(report['documents'], 'document')} with a truth. "
        "A misread value was found in the right place with the wrong characters, a misplaced one "
        "was taken from somewhere else, and a missed one was left empty."
        + (" Where edits were not timed, a touch takes the average." if estimated else ""),
    )


def _paired_fields(report: Report) -> Card:
    rows = []
    for row in report["fields"]:
        if pair := row["paired"]:
            link, final = partial(_field_link, report, row, "checked"), pair["machine_plus_human"]
            rows.append(
                [
                    _field_name(report, row, link("any")),
                    share(pair["machine"], link("any"), "f1"),
                    *(share(final, link("any"), name) for name in RATIOS),
                    count(sum(final["outcomes"][kind] for kind in _ERRORS), link("escape")),
                ]
            )
    final_ratios = (f"{name} with human" for name in RATIOS.values())
    return Card(
        "By field, after review",
        Table(("Field", "F1, machine only", *final_ratios, "Errors delivered"), rows),
        f"{basis(report['machine_plus_human'])}. {report['convention'].capitalize()} convention.",
    )


def _parts(report: Report, title: str, key: str, *, least: int = 1, note: str = "") -> Card:
    rows, most = [], max((part["errors"] for part in report[key]), default=0) or 1
    for part in report[key] if len(report[key]) >= least else ():
        narrowing: dict[str, Any] = {
            "types": {"type": part["name"]},
            "sources": {"source": part["name"]},
            "layouts": {"layout": part.get("key")},
        }[key]
        link = partial(documents_link, report, "scored", **narrowing)
        rows.append(
            [
                text(part["name"], link()),
                count(part["documents"], link()),
                replace(count(part["errors"], link(wrong="machine")), bar=[part["errors"] / most]),
                *(share(part["machine"], link(), name) for name in ("precision", "recall", "f1")),
                share(part["whole_documents"], link(right="machine")),
                share(part["efficiency"], documents_link(report, "reviewed", **narrowing)),
            ]
        )
    header = (
        "",
        "Documents",
        "Errors",
        "Precision",
        "Recall",
        "F1",
        "Wholly correct",
        "Efficiency",
    )
    return Card(
        title, Table(header, rows), f"{note}Machine only, {report['convention']} convention."
    )


def _documents(report: Report) -> Card:
    rows = []
    for each in report["worst_documents"]:
        link = reverse("document", args=[each["id"]]) if each["id"] else ""
        kinds = (count(each[kind], link) for kind in ("correct", *_ERRORS))
        rows.append([text(each["file"] or "(erased or withheld)", link), *kinds])
    if rows:
        rest = documents_link(report, "scored")
        rows.append([text(f"All {report['documents']:,}, worst first", rest), *[text("")] * 4])
    header = ("Document", "Correct", "Wrong", "Spurious", "Missed")
    return Card("By document", Table(header, rows), "Those with the most machine errors.")


def _amounts(report: Report) -> Card:
    sizes = ("mean_absolute_error", "root_mean_squared_error", "largest_error")
    rows = [
        [
            _field_name(report, row, link),
            count(block["values"], _field_link(report, row, "scored", "any")),
            *(Figure(block[size], Unit.NUMBER, link) for size in sizes),
            count(block["unparsed"], link),
        ]
        for row in report["fields"]
        if (block := row["amounts"]) and (link := _field_link(report, row, "scored", "wrong"))
    ]
    header = ("Field", "Values", "Mean absolute", "Root mean squared", "Largest", "Not a number")
    note = "Machine only, over the values that are numbers on both sides."
    return Card("Size of errors", Table(header, rows), note)


def _classes(report: Report) -> list[Card]:
    if not (block := report["classification"]):
        return []
    link = partial(documents_link, report, "classified")
    labels, baseline = block["labels"], block["baseline"]
    rows = [
        [
            text(gold, link(type=gold)),
            *(count(n, link(type=gold, predicted=to)) for to, n in zip(labels, row, strict=True)),
            count(unanswered, link(type=gold, predicted="-")),
            *(share(own, link(type=gold), name) for name in ("precision", "recall", "f1")),
            Figure(own["auc"], Unit.NUMBER, link(type=gold)),
        ]
        for gold, row, unanswered in zip(
            labels, block["confusion"], block["unanswered"], strict=True
        )
        if (own := block["classes"][gold])
    ]
    called = (f"Called {label}" for label in labels)
    right = share(block, name="accuracy")
    note = (
        f"{right} were right ({right.range}). Always answering {baseline['label']} would give "
        f"{percent(baseline['accuracy'])}. {basis(block)}."
    )
    header = ("True type", *called, "No answer", "Precision", "Recall", "F1", "AUC")
    return [Card("Classification", Table(header, rows), note)]
