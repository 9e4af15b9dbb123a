"""The report of `evaluate` and `replay` as a page, for the terminal, HTML and the workbook."""

from dataclasses import replace

from scoring.measures.blocks import Block
from scoring.presentation import cards
from scoring.presentation.cards import no_link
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
from scoring.printers import charts
from scoring.printers.display import counted, percent


def evaluation_page(report: Report) -> ReportPage:
    machine, confidence = report["machine"] or {}, report["confidence"]
    note = f"Machine only, by {report['evaluation']}, {report['convention']} convention."
    fields = ((path, block, no_link) for path, block in machine.get("fields", {}).items())
    wholes = (
        (f"{name}: {level}", block, no_link)
        for key, level in (("rows", "whole rows"), ("tables", "whole tables"), ("types", "values"))
        for name, block in machine.get(key, {}).items()
    )
    amounts = (report["amounts"] or {}).get("fields", {})
    by_field = cards.fields_card("By field", fields, machine.get("averages"), note)
    return ReportPage(
        stats=_stats(report),
        notices=[Banner(note) for note in _notes(report)],
        cards=[
            *_comparison(report),
            _accuracy(report),
            cards.efficiency_card(report),
            _learning(report.get("learning_curve") or []),
            replace(by_field, chart=_field_chart(machine.get("fields", {}))),
            cards.fields_card("By row, table and type", wholes, None, note),
            cards.amounts_card((path, block, no_link) for path, block in amounts.items()),
            cards.classification_card(report["classification"]),
            *cards.confidence_cards(confidence, "values"),
            _confidence_by_field((confidence or {}).get("fields", {})),
            *cards.confidence_cards((report["classification"] or {}).get("confidence"), "types"),
        ],
    )


def _field_chart(fields: Block) -> str:
    bars = [charts.Bar(path, own["f1"], own["intervals"]["f1"]) for path, own in fields.items()]
    title = "F1, with 95% intervals"
    return charts.bar_chart(bars, title=title, value_format=percent, value_range=(0, 1), width=900)


def _stats(report: Report) -> list[Stat]:
    stats = []
    for key, title in (("expected_efficiency", "Expected"), ("efficiency", "Observed")):
        if block := report[key]:
            words = f"{block['touches_per_document']:.2f} touches a document"
            stats.append(Stat(f"{title} efficiency", share(block), words))
    if block := report["machine"]:
        words = f"Precision {percent(block['precision'])}, recall {percent(block['recall'])}"
        stats.append(Stat("Machine only, F1", share(block, name="f1"), words))
        whole = block["whole_documents"]
        words = f"{whole['count']:,} of {whole['documents']:,}"
        stats.append(Stat("Wholly correct documents", share(whole), words))
    if block := report["machine_plus_human"]:
        beside = percent((report["paired"]["machine"] or {}).get("f1"))
        words = f"Machine only {beside} on the same {counted(block['documents'], 'document')}"
        stats.append(Stat("Machine plus human, F1", share(block, name="f1"), words))
    if block := report["classification"]:
        label, usual = block["baseline"]["label"], percent(block["baseline"]["accuracy"])
        words = f"Always answering {label} would give {usual}"
        stats.append(Stat("Types right", share(block, name="accuracy"), words))
    if block := report["confidence"]:
        words = f"The expected calibration error is {percent(block['ece'])}"
        stats.append(Stat("Confidence, AUC", Figure(block["auc"], Unit.NUMBER, places=3), words))
    if block := report.get("auto_approval"):
        stats.append(Stat("Straight through", share(block), _automation_in_words(block)))
    return stats


def _automation_in_words(block: Block) -> str:
    target = f"a target of {percent(block['target'])}"
    if not block["count"]:
        return f"These documents are not enough evidence for {target}"
    return (
        f"At {target}, from document {block['first']:,} on; {percent(block['later'])} in the "
        f"second half, and {percent(block['right'])} of the values that passed were right"
    )


def _accuracy(report: Report) -> Card:
    lines = []
    evaluations = {report["evaluation"]: report} | report.get("evaluations", {})
    for evaluation, sides in evaluations.items():
        suffix = f", by {evaluation}" if len(evaluations) > 1 else ""
        blocks = {"Machine only": sides["machine"]}
        beside = (sides["paired"] or {}).get("machine")
        if beside and beside["documents"] != sides["machine"]["documents"]:
            blocks["Machine only, same documents"] = beside
        blocks["Machine plus human"] = sides["machine_plus_human"]
        lines += [(title + suffix, block, "") for title, block in blocks.items()]
    card = cards.accuracy_card(lines, report)
    if not report["machine_plus_human"]:
        card.note += " Machine plus human has no data: " + (
            "the gold stood in for the reviewer."
            if "learning_curve" in report
            else "it needs the values as they were after review, given with --final."
        )
    return card


def _learning(curve: list[Block]) -> Card:
    columns = {"Values to key": "values", "Touches instead": "touches"}
    shares = {"Efficiency": "value", "Types right": "types_right"}
    shares = {name: key for name, key in shares.items() if any(p[key] is not None for p in curve)}
    rows = [
        [
            text(f"{point['first']:,} to {point['documents']:,}"),
            *(count(point[key]) for key in columns.values()),
            *(Figure(point[key], Unit.SHARE) for key in shares.values()),
        ]
        for point in curve
    ]
    series = [
        charts.Series(name, [(point["documents"], point[key]) for point in curve])
        for name, key in shares.items()
    ]
    chart = charts.line_chart(
        series, title="Learning", x_label="Documents", y_format=percent, y_range=(0, 1), width=1080
    )
    note = "Expected efficiency against documents reviewed."
    return Card("Learning", Table(("Documents", *columns, *shares), rows), note, chart)


def _confidence_by_field(fields: Block) -> Card:
    rows = [
        [
            text(path),
            count(block["values"]),
            Figure(block["auc"], Unit.NUMBER, places=3),
            Figure(block["ece"], Unit.SHARE),
        ]
        for path, block in fields.items()
    ]
    header = ("Field", "Values", "AUC", "Calibration error")
    return Card("Confidence by field", Table(header, rows), folded=True)


def _comparison(report: Report) -> list[Card]:
    if not (comparison := report.get("comparison")):
        return []
    extractors, rows = comparison["extractors"], []
    for each in extractors:
        gap, types = each["difference"], each["classification"]
        rows.append(
            [
                text(each["name"]),
                Figure((each["machine"] or {}).get("f1"), Unit.SHARE),
                Figure((each["expected_efficiency"] or {}).get("value"), Unit.SHARE),
                *([Figure(types["accuracy"], Unit.SHARE)] if types else []),
                Figure(each["touches_per_document"], Unit.NUMBER),
                Figure(gap["per_document"], Unit.NUMBER, "", gap["interval"]) if gap else text(""),
                text(_verdict(gap) if gap else "baseline"),
            ]
        )
    header = (
        *("Extractor", "F1", "Expected efficiency"),
        *(["Types right"] if report["classification"] else []),
        *("Touches a document", "Difference", "Verdict"),
    )
    bars = [charts.Bar(each["name"], each["touches_per_document"]) for each in extractors]
    fields = [(each["machine"] or {}).get("fields", {}) for each in extractors]
    by_field = [
        [text(path), *(Figure(own.get(path, {}).get("f1"), Unit.SHARE) for own in fields)]
        for path in fields[0]
    ]
    return [
        Card(
            f"Against {comparison['baseline']}, with paired 95% intervals",
            Table(header, rows),
            f"The rest of this report is about {report['extractor']}. Each of the others has its "
            "own in the folder extractors.",
            charts.bar_chart(bars, title="Touches a document"),
        ),
        Card("F1 by field", Table(("Field", *(each["name"] for each in extractors)), by_field)),
    ]


def _notes(report: Report) -> list[str]:
    """What was not scored, or was scored as missed. The service's report has only some keys."""
    found = []
    cases = {
        "predictions_without_gold": ("prediction", "with no gold, not scored"),
        "gold_without_prediction": ("document", "with no prediction, counted as all missed"),
        "gold_without_final": (
            "document",
            "with no final values, so scored as machine only",
        ),
        "final_without_gold": ("final record", "with no gold, not scored"),
        "auto_approved": ("document", "auto-approved, left out of observed efficiency"),
    }
    for key, (noun, words) in cases.items():
        if report.get(key) and "files" in report[key] and report[key]["count"]:
            found.append(f"{counted(report[key]['count'], noun)} {words}: {_some(report[key])}.")
    for each in (report.get("comparison") or {}).get("extractors", [])[1:]:
        for key, (noun, words) in cases.items():
            if each.get(key) and each[key]["count"]:
                found.append(f"{each['name']}: {counted(each[key]['count'], noun)} {words}.")
    if apart := report.get("e_invoices"):
        right = percent((apart["expected_efficiency"] or {}).get("value"))
        found.append(
            f"{counted(apart['documents'], 'e-invoice')} read from their data and left out of "
            f"these figures, with {right} of their values right."
        )
    if report.get("fields_not_scored"):
        paths = ", ".join(report["fields_not_scored"])
        found.append(f"Not scored, because the gold never mentions them: {paths}.")
    for sides in (report, *report.get("evaluations", {}).values()):
        if sides.get("left_out"):
            values = counted(sides["left_out"], "true value")
            found.append(f"{values} with no box, left out of position evaluation.")
    problems = report.get("problems", [])
    found += [f"{problem['place']}: {problem['reason']}" for problem in problems[:20]]
    if len(problems) > 20:
        found.append(f"report.json lists {counted(len(problems) - 20, 'more problem')}.")
    return found


def _some(names: Block) -> str:
    return ", ".join(names["files"][:3]) + (" and others" if names["count"] > 3 else "")


def _verdict(gap: Block) -> str:
    if not gap["clear"]:
        return "no clear difference"
    return "fewer touches" if gap["total"] < 0 else "more touches"
