from dataclasses import replace
from functools import partial
from typing import Any

from django.urls import reverse

from metrics.pages import common
from metrics.pages.common import documents_link
from scoring.measures.blocks import Block
from scoring.measures.causes import CAUSES
from scoring.presentation import cards
from scoring.presentation.cards import ERRORS, RATIOS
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
    text,
)
from scoring.printers.display import counted


def present(report: Report) -> ReportPage:
    if not (report["documents"] or report["efficiency"] or report["e_invoices"]):
        advice = (
            "Accuracy needs something to compare with. Review some documents, "
            "or upload a batch together with its gold values."
        )
        return ReportPage(
            empty=common.nothing_yet(report, advice), notices=common.caveat_notices(report)
        )
    layouts = report["layout_count"]
    return ReportPage(
        stats=_stats(report),
        with_contents=True,
        notices=common.caveat_notices(report),
        cards=[
            _accuracy(report),
            cards.efficiency_card(report, partial(documents_link, report)),
            _costs(report),
            cards.fields_card(
                "By field",
                _field_lines(report, "machine"),
                report["averages"],
                f"Machine only, by {report['evaluation']}, {report['convention']} convention. "
                f"{basis(report['machine'])}.",
            ),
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
            cards.amounts_card(_field_lines(report, "amounts")),
            cards.classification_card(
                report["classification"], partial(documents_link, report, "scored", only="sorted")
            ),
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


def _field_name(report: Report, row: Block) -> str:
    name = row["title"] + (": whole rows" if row["whole_rows"] else "")
    several = any(other["type"] != row["type"] for other in report["fields"])
    return f"{row['type']} · {name}" if several else name


def _field_lines(report: Report, key: str) -> list[tuple[str, Block, cards.Link]]:
    return [
        (_field_name(report, row), row[key], partial(_field_link, report, row, "scored"))
        for row in report["fields"]
        if row[key]
    ]


def _accuracy(report: Report) -> Card:
    """Every variant of the Overview's two figures."""
    pair, estimate, machine = report["paired"] or {}, report["estimate"] or {}, report["machine"]
    automatic, e_invoices = report["auto_approved"] or {}, report["e_invoices"] or {}
    lines = [
        ("Machine only", pair.get("machine"), "checked"),
        ("Machine plus human", pair.get("machine_plus_human"), "checked"),
    ]
    if machine and machine["documents"] != pair.get("documents"):
        lines.append((common.machine_name(machine) + (" (all)" if pair else ""), machine, "scored"))
    lines.append(("Auto-approved documents", automatic.get("machine"), "auto_checked"))
    lines.append(("E-invoices, from their data", e_invoices.get("machine"), "e_invoices_scored"))
    if automatic or estimate.get("machine_plus_human"):
        whole = f"estimate for all {estimate.get('represents', 0):,} delivered"
        sample = "audit_sample" if estimate.get("truth") == "audit" else "sampled"
        lines.append((f"Machine only, {whole}", estimate.get("machine"), sample))
        final = estimate.get("machine_plus_human")
        lines.append((f"Machine plus human, {whole}", final, "audit_sample"))
    card = cards.accuracy_card(((n, b, documents_link(report, to)) for n, b, to in lines), report)
    card.note += (
        " The first two rows rest on the same documents." if pair else f" {common.NEEDS_TRUTH}"
    )
    return card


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
                text(_field_name(report, row), wrong if errors(row) else kept),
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
                    text(_field_name(report, row), link("any")),
                    share(pair["machine"], link("any"), "f1"),
                    *(share(final, link("any"), name) for name in RATIOS),
                    count(sum(final["outcomes"][kind] for kind in ERRORS), link("escape")),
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
        kinds = (count(each[kind], link) for kind in ("correct", *ERRORS))
        rows.append([text(each["file"] or "(erased or withheld)", link), *kinds])
    if rows:
        rest = documents_link(report, "scored")
        rows.append([text(f"All {report['documents']:,}, worst first", rest), *[text("")] * 4])
    header = ("Document", "Correct", "Wrong", "Spurious", "Missed")
    return Card("By document", Table(header, rows), "Those with the most machine errors.")
