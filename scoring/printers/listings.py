"""The six listings behind the CSV files and the workbook, under WorkFusion's names."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import attrgetter, itemgetter
from typing import Any

from scoring.comparison import printed
from scoring.measures.outcomes import CORRECT, COUNTED_AS, EMPTY, MISSED, WRONG, Evaluation, Outcome
from scoring.plugins import Document, Report, Settings
from scoring.records import Value

Lines = list[tuple[Any, ...]]
Protect = Callable[[str], str]
"""Makes a user's text safe in the format being written."""

VALUES = "gold-vs-extracted"
GROUPS = "group-gold-vs-extracted"
LABELS = "label-gold-vs-extracted"
_FIGURES = ("TP", "TN", "FP", "FN", "P", "R", "F1", "A")
HEADERS = {
    "per-field": ("FIELD", *_FIGURES),
    "per-group-field": ("FIELD", *_FIGURES),
    "per-label": ("LABEL", *_FIGURES),
    VALUES: ("FILE_NAME", "FIELD_NAME", "GOLD", "EXTRACTED", "RESULT", "REASON"),
    GROUPS: (
        *("FILE_NAME", "GROUP_NAME", "GOLD_TABNUMBER", "EXTRACTED_TABNUMBER", "EXTRACTED"),
        *("RESULT", "CHILD_NAME", "CHILD_GOLD", "CHILD_EXTRACTED"),
    ),
    LABELS: ("FILE_NAME", "GOLD_LABEL", "EXTRACTED_LABEL", "RESULT", "REASON"),
}

_canonical = attrgetter("value")
_is_counted = itemgetter(HEADERS[VALUES].index("RESULT"))


def document_lines(
    documents: Sequence[Document], settings: Settings, evaluation: str, protect: Protect
) -> dict[str, Lines]:
    """What these documents add to the three listings of gold beside extracted, as text."""
    results = {
        outcome: protect(", ".join(names).upper())
        for outcome, names in COUNTED_AS[settings.convention].items()
    }
    show = shown_as(evaluation)
    lines: dict[str, Lines] = {VALUES: [], GROUPS: [], LABELS: []}
    for document in documents:
        compared, file = document.compare(evaluation), protect(document.gold.file)
        texts = []
        for cell in compared.cells:
            gold = show(cell.truth) if cell.truth else ""
            extracted = show(cell.published) if cell.published else ""
            safe = protect(gold)
            texts.append(
                (
                    file,
                    cell.path,
                    safe,
                    safe if extracted == gold else protect(extracted),
                    results[cell.outcome],
                    _reason(cell.outcome, cell.published),
                )
            )
        lines[VALUES] += filter(_is_counted, texts)
        at = len(texts) - sum(len(row.cells) for row in compared.rows)
        for row in compared.rows:
            table, result, prefix = row.table, results[row.outcome], len(row.table) + 1
            true_number = "" if row.truth_index is None else str(row.truth_index + 1)
            number = "" if row.published_index is None else str(row.published_index + 1)
            whole = protect(" | ".join([show(c.published) for c in row.cells if c.published]))
            lines[GROUPS] += [
                (file, table, true_number, number, whole, result, path[prefix:], ours, theirs)
                for _, path, ours, theirs, _, _ in texts[at : at + len(row.cells)]
            ]
            at += len(row.cells)
        if labels := document.labels:
            label, predicted = labels
            outcome = _label_outcome(label, predicted)
            line = (file, label, protect(predicted or ""), results[outcome], _reason(outcome, None))
            lines[LABELS].append(line)
    return lines


def total_lines(report: Report, evaluation: str, protect: Protect) -> dict[str, Lines]:
    """The three listings of counts and ratios."""
    machine = sides(report, evaluation)["machine"] or {}
    classes = (report["classification"] or {}).get("classes", {})
    return {
        "per-field": list(_figures(machine.get("fields", {}), protect)),
        "per-group-field": list(_figures(machine.get("rows", {}), protect)),
        "per-label": list(_figures(classes, protect)),
    }


def sides(report: Report, evaluation: str) -> Report:
    """The part of the report that holds this evaluation's `machine` and `machine_plus_human`."""
    return report if evaluation == report["evaluation"] else report["evaluations"][evaluation]


def shown_as(evaluation: str) -> Callable[[Value], str]:
    """What was compared, as text."""
    if evaluation == Evaluation.POSITION:
        return _with_place
    return printed if evaluation == Evaluation.TEXT else _canonical


def _with_place(value: Value) -> str:
    if value.box is None:
        return value.value
    edges = " ".join(f"{edge:.3f}" for edge in value.box)
    return f"{value.value} [page {1 if value.page is None else value.page}: {edges}]"


def _label_outcome(truth: str, predicted: str | None) -> Outcome:
    if predicted is None:
        return MISSED
    return CORRECT if predicted == truth else WRONG


def _reason(outcome: Outcome, published: Value | None) -> str:
    if outcome == EMPTY:
        return ""
    if published is None or published.text is None or published.text == published.value:
        return "EXTRACT_MODEL" if outcome == CORRECT else "FAIL_MODEL"
    return "EXTRACT_RULES" if outcome == CORRECT else "FAIL_RULES"


def _figures(blocks: Mapping[str, Any], protect: Protect) -> Iterator[tuple[Any, ...]]:
    for name, block in blocks.items():
        shares = (block[key] for key in ("precision", "recall", "f1", "accuracy"))
        yield (
            protect(name),
            *(block[key] for key in ("tp", "tn", "fp", "fn")),
            *("" if share is None else round(share, 6) for share in shares),
        )
