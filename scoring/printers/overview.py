"""The report as tables and notes in words, shared by the terminal, the page and the workbook."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from scoring.measures.blocks import Block
from scoring.plugins import Report
from scoring.printers.display import NO_DATA, counted, number, percent, percent_range

_RATIOS = {"precision": "Precision", "recall": "Recall", "f1": "F1", "accuracy": "Accuracy"}
_SIDES = {"machine": "Machine only", "machine_plus_human": "Machine plus human"}
_COUNTS = ("tp", "fp", "fn", "tn")


class Table(NamedTuple):
    title: str
    header: tuple[str, ...]
    lines: Sequence[tuple[str, ...]]


def overview_tables(report: Report) -> list[Table]:
    """The tables that have something in them."""
    tables = [
        comparison_table(report),
        accuracy_table(report),
        efficiency_table(report),
        field_table(report),
        wholes_table(report),
        class_table(report),
    ]
    return [table for table in tables if table.lines]


def accuracy_table(report: Report) -> Table:
    lines = []
    evaluations = {report["evaluation"]: report} | report.get("evaluations", {})
    for evaluation, sides in evaluations.items():
        suffix = f", by {evaluation}" if len(evaluations) > 1 else ""
        blocks = {title: sides[key] for key, title in _SIDES.items()}
        if sides["paired"] and sides["paired"]["machine"]:
            machine, final = sides["paired"]["machine"], blocks.pop("Machine plus human")
            if machine["documents"] != sides["machine"]["documents"]:
                blocks["Machine only, same documents"] = machine
            blocks["Machine plus human"] = final
        for title, block in blocks.items():
            if block:
                shares = (_with_interval(block[key], block["intervals"][key]) for key in _RATIOS)
                lines.append((title + suffix, number(block["documents"]), *shares))
    title = f"Accuracy ({report['convention']} convention, micro average, 95% intervals)"
    return Table(title, ("", "Documents", *_RATIOS.values()), lines)


def efficiency_table(report: Report) -> Table:
    lines = []
    for key, title in (("efficiency", "Observed"), ("expected_efficiency", "Expected")):
        block = report[key] or {}
        forms = {title: block} | {
            f"{title}, {form}": other
            for form in ("weighted", "strict")
            if (other := block.get(form)) and other["value"] != block["value"]
        }
        lines += [
            (name, number(each["spp"]), number(each["htp"]), _share(each))
            for name, each in forms.items()
            if each
        ]
    return Table("System efficiency", ("", "SPP", "HTP", "Efficiency"), lines)


def field_table(report: Report) -> Table:
    machine = report["machine"] or {}
    lines = [_counts_line(path, block) for path, block in machine.get("fields", {}).items()]
    title = f"By field (machine only, {report['convention']} convention)"
    return Table(title, _counts_header("Field"), lines + _average_lines(machine))


def wholes_table(report: Report) -> Table:
    machine = report["machine"] or {}
    lines = [
        _counts_line(f"{name}: {level}", block)
        for key, level in (("rows", "whole rows"), ("tables", "whole tables"), ("types", "values"))
        for name, block in machine.get(key, {}).items()
    ]
    title = f"By row, table and type (machine only, {report['convention']} convention)"
    return Table(title, _counts_header(""), lines)


def class_table(report: Report) -> Table:
    block = report["classification"] or {}
    lines = [_counts_line(name, each) for name, each in block.get("classes", {}).items()]
    title = "By class (each against the rest)"
    return Table(title, _counts_header("Class"), lines + _average_lines(block))


def amount_table(report: Report) -> Table:
    keys = ("values", "mean_absolute_error", "root_mean_squared_error", "largest_error", "unparsed")
    fields = (report["amounts"] or {}).get("fields", {})
    header = ("Field", "Values", "Mean absolute", "Root mean squared", "Largest", "Not a number")
    lines = [(path, *(number(block[key]) for key in keys)) for path, block in fields.items()]
    return Table("Size of error", header, lines)


def threshold_table(block: Block) -> Table:
    lines = [
        (
            f"{row['threshold']:g}",
            *(percent(row[key]) for key in ("automated", "precision", "recall")),
            *(number(row[key]) for key in ("accepted", "errors")),
        )
        for row in block["thresholds"]
    ]
    header = ("Confidence at least", "Automated", "Precision", "Recall", "Accepted", "Errors")
    return Table("Thresholds", header, lines)


def comparison_table(report: Report) -> Table:
    comparison = report.get("comparison") or {"extractors": [], "baseline": ""}
    lines = []
    for each in comparison["extractors"]:
        gap = each["difference"]
        lines.append(
            (
                each["name"],
                percent((each["machine"] or {}).get("f1")),
                percent((each["expected_efficiency"] or {}).get("value")),
                *([percent(each["classification"]["accuracy"])] if each["classification"] else []),
                f"{each['touches_per_document']:.2f}",
                "" if gap is None else _signed(gap["per_document"], gap["interval"]),
                "baseline" if gap is None else _verdict(gap),
            )
        )
    header = (
        *("Extractor", "F1", "Expected efficiency"),
        *(["Types right"] if report["classification"] else []),
        *("Touches a document", "Difference", "Verdict"),
    )
    return Table(f"Against {comparison['baseline']}, with paired 95% intervals", header, lines)


def findings(report: Report) -> list[str]:
    """Single figures that no table holds."""
    found = []
    if whole := (report["machine"] or {}).get("whole_documents"):
        found.append(f"Wholly correct documents: {whole['count']:,}, or {_share(whole)}.")
    if block := report["classification"]:
        label, share = block["baseline"]["label"], percent(block["baseline"]["accuracy"])
        right = _with_interval(block["accuracy"], block["interval"])
        found.append(f"Types right: {right}. Always answering {label} would give {share}.")
    if block := report["confidence"]:
        found.append(f"Confidence: {confidence_figures(block)}.")
    return found


def confidence_figures(block: Block) -> str:
    area = NO_DATA if block["auc"] is None else f"{block['auc']:.3f}"
    return f"AUC {area}, expected calibration error {percent(block['ece'])}"


def notes(report: Report) -> list[str]:
    """What was not scored, or was scored as missed."""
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
        if report[key] and report[key]["count"]:
            found.append(f"{counted(report[key]['count'], noun)} {words}: {_some(report[key])}.")
    for each in (report.get("comparison") or {}).get("extractors", [])[1:]:
        for key, (noun, words) in cases.items():
            if each.get(key) and each[key]["count"]:
                found.append(f"{each['name']}: {counted(each[key]['count'], noun)} {words}.")
    if report["fields_not_scored"]:
        paths = ", ".join(report["fields_not_scored"])
        found.append(f"Not scored, because the gold never mentions them: {paths}.")
    for sides in (report, *report.get("evaluations", {}).values()):
        if sides.get("left_out"):
            values = counted(sides["left_out"], "true value")
            found.append(f"{values} with no box, left out of position evaluation.")
    problems = report["problems"]
    found += [f"{problem['place']}: {problem['reason']}" for problem in problems[:20]]
    if len(problems) > 20:
        found.append(f"report.json lists {counted(len(problems) - 20, 'more problem')}.")
    return found


def _some(names: Block) -> str:
    return ", ".join(names["files"][:3]) + (" and others" if names["count"] > 3 else "")


def _counts_header(first: str) -> tuple[str, ...]:
    return (first, *(name.upper() for name in _COUNTS), *_RATIOS.values())


def _counts_line(name: str, block: Block) -> tuple[str, ...]:
    return (name, *(number(block[key]) for key in _COUNTS), *(percent(block[k]) for k in _RATIOS))


def _average_lines(block: Mapping[str, Any]) -> list[tuple[str, ...]]:
    return [
        (f"{kind.capitalize()} average", *[""] * 4, *map(percent, shares.values()), "")
        for kind, shares in (block.get("averages") or {}).items()
    ]


def _share(block: Block) -> str:
    return _with_interval(block["value"], block["interval"])


def _with_interval(share: float | None, interval: list[float] | None) -> str:
    return percent(share) + (
        f" ({percent_range(interval).replace('% to', ' to')})" if interval else ""
    )


def _signed(value: float, interval: list[float] | None) -> str:
    return f"{value:+.2f}" + (f" ({interval[0]:+.2f} to {interval[1]:+.2f})" if interval else "")


def _verdict(gap: Block) -> str:
    if not gap["clear"]:
        return "no clear difference"
    return "fewer touches" if gap["total"] < 0 else "more touches"
