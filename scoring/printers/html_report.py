"""report.html: one file, with no script and nothing fetched."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from itertools import islice
from pathlib import Path
from string import Template

from scoring.measures.blocks import Block
from scoring.measures.outcomes import CORRECT, EMPTY
from scoring.plugins import Document, Printer, Report, Settings
from scoring.printers import charts, overview
from scoring.printers.display import counted, number, percent, percent_range
from scoring.printers.listings import shown_as
from scoring.printers.overview import Table

MAX_MISTAKES = 100
_MAX_CURVES = 5
_DRAWN = {
    *("convention", "evaluation", "extractor", "documents", "problems", "fields_not_scored"),
    *("predictions_without_gold", "gold_without_prediction", "auto_approved", "left_out"),
    *("gold_without_final", "final_without_gold", "machine", "machine_plus_human", "paired"),
    *("efficiency", "expected_efficiency", "evaluations", "amounts", "classification"),
    *("confidence", "comparison", "learning_curve"),
}


class HtmlReport(Printer):
    def __init__(self, settings: Settings, folder: Path) -> None:
        super().__init__(settings, folder)
        self._mistakes: list[tuple[str, ...]] = []

    def prepare(self, documents: Sequence[Document]) -> list[tuple[str, ...]]:
        evaluation = self.settings.evaluations[0]
        show = shown_as(evaluation)
        mistakes = (
            (
                document.gold.file,
                cell.path,
                show(cell.truth)[:200] if cell.truth else "",
                show(cell.published)[:200] if cell.published else "",
                cell.outcome,
            )
            for document in documents
            for cell in document.compare(evaluation).cells
            if cell.outcome not in (CORRECT, EMPTY)
        )
        return list(islice(mistakes, MAX_MISTAKES))

    def write(self, prepared: list[tuple[str, ...]]) -> None:
        self._mistakes += prepared[: MAX_MISTAKES - len(self._mistakes)]

    def finish(self, report: Report) -> None:
        sections = {
            "Extractors": _comparison(report),
            "Accuracy": _accuracy(report),
            "Learning": _learning(report.get("learning_curve")),
            "Fields": _fields(report),
            "Types": _classification(report),
            "Confidence": _confidence(report["confidence"], "values"),
            "Mistakes": self._mistake_table(report),
            "More": _other_blocks(report),
        }
        shown = {name: html for name, html in sections.items() if html}
        page = Template(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
        html = page.substitute(
            extractor=escape(report["extractor"]),
            subtitle=escape(
                f"{counted(report['documents'], 'document')} against {self.settings.truth} · "
                f"compared by {report['evaluation']} · {report['convention']} convention"
            ),
            links="".join(f'<a href="#{name.lower()}">{name}</a>' for name in shown),
            headlines=_headlines(report),
            notes=_list(overview.notes(report), "notes"),
            sections="".join(
                f'<section id="{name.lower()}"><h2>{name}</h2>{html}</section>'
                for name, html in shown.items()
            ),
        )
        (self.folder / "report.html").write_text(html, encoding="utf-8")

    def _mistake_table(self, report: Report) -> str:
        outcomes = (report["machine"] or {}).get("outcomes")
        if not outcomes or not self._mistakes:
            return ""
        total = outcomes["wrong"] + outcomes["spurious"] + outcomes["missed"]
        title = counted(total, "mistake")
        if total > len(self._mistakes):
            title = f"The first {len(self._mistakes)} of {title}; the CSV files have them all"
        header = ("File", "Field", "Gold", "Extracted", "Outcome")
        return _table(Table(title, header, self._mistakes), "words")


def _headlines(report: Report) -> str:
    cards = []
    for key, title in (("expected_efficiency", "Expected"), ("efficiency", "Observed")):
        if block := report[key]:
            words = f"{block['touches_per_document']:.2f} touches a document"
            cards.append(_card(f"{title} efficiency", block["value"], block["interval"], words))
    for key, title in (("machine", "Machine only"), ("machine_plus_human", "Machine plus human")):
        if block := report[key]:
            words = f"precision {percent(block['precision'])}, recall {percent(block['recall'])}"
            if key != "machine" and (beside := report["paired"]["machine"]):
                documents = counted(block["documents"], "document")
                words = f"machine only {percent(beside['f1'])} on the same {documents}"
            cards.append(_card(f"{title}: F1", block["f1"], block["intervals"]["f1"], words))
    if block := (report["machine"] or {}).get("whole_documents"):
        words = f"{block['count']:,} of {block['documents']:,}"
        cards.append(_card("Wholly correct documents", block["value"], block["interval"], words))
    if block := report["classification"]:
        words = f"the commonest class gives {percent(block['baseline']['accuracy'])}"
        cards.append(_card("Types right", block["accuracy"], block["interval"], words))
    return "".join(cards) or "<p>The gold mentions no field or type, so there is no data.</p>"


def _card(title: str, share: float | None, interval: list[float] | None, words: str) -> str:
    reach = f"95%: {percent_range(interval)}" if interval else ""
    lines = "".join(f"<span>{escape(line)}</span>" for line in (reach, words))
    return f'<div class="card"><b>{title}</b><strong>{escape(percent(share))}</strong>{lines}</div>'


def _comparison(report: Report) -> str:
    if not report.get("comparison"):
        return ""
    extractors = report["comparison"]["extractors"]
    bars = [charts.Bar(each["name"], each["touches_per_document"]) for each in extractors]
    fields = [(each["machine"] or {}).get("fields", {}) for each in extractors]
    lines = [
        (path, *(percent(own.get(path, {}).get("f1")) for own in fields)) for path in fields[0]
    ]
    names = (each["name"] for each in extractors)
    return (
        _table(overview.comparison_table(report))
        + _side_by_side(
            _figure("Touches a document", charts.bar_chart(bars, title="Touches a document")),
            _table(Table("F1 by field", ("Field", *names), lines)),
        )
        + f'<p class="aside">The rest of this page is about {escape(report["extractor"])}. '
        "Each of the others has its own report in the folder <code>extractors</code>.</p>"
    )


def _accuracy(report: Report) -> str:
    tables = (overview.accuracy_table, overview.efficiency_table, overview.wholes_table)
    html = "".join(_table(table(report)) for table in tables)
    if report.get("learning_curve") and not report["machine_plus_human"]:
        html += (
            '<p class="aside">Machine plus human has no data: '
            "the gold stood in for the reviewer.</p>"
        )
    elif report["machine"] and not report["machine_plus_human"]:
        html += (
            '<p class="aside">Machine plus human and observed efficiency: no data. They need the '
            "values as they were after review, given with <code>--final</code>.</p>"
        )
    return html


def _learning(curve: Sequence[Block] | None) -> str:
    if not curve:
        return ""
    title = "Expected efficiency against documents reviewed"
    series = charts.Series("Efficiency", [(point["documents"], point["value"]) for point in curve])
    chart = charts.line_chart(
        [series], title=title, x_label="Documents", y_format=percent, y_range=(0, 1), width=1080
    )
    return _figure(title, chart)


def _fields(report: Report) -> str:
    fields = (report["machine"] or {}).get("fields")
    if not fields:
        return ""
    scores = [charts.Bar(path, b["f1"], b["intervals"]["f1"]) for path, b in fields.items()]
    touches = [
        charts.Bar(path, sum(block["outcomes"][key] for key in ("wrong", "spurious", "missed")))
        for path, block in fields.items()
    ]
    touches.sort(key=lambda bar: -(bar.value or 0))
    score_title, touch_title = "F1, with 95% intervals", "Edits needed"
    chart = charts.bar_chart(scores, title=score_title, value_format=percent, value_range=(0, 1))
    return (
        _side_by_side(
            _figure(score_title, chart),
            _figure(touch_title, charts.bar_chart(touches, title=touch_title)),
        )
        + _table(overview.field_table(report))
        + _table(overview.amount_table(report))
    )


def _classification(report: Report) -> str:
    block = report["classification"]
    if not block:
        return ""
    commonest = sorted(block["classes"].items(), key=lambda item: -item[1]["support"])
    curves = {name: each for name, each in commonest[:_MAX_CURVES] if each["roc"]}
    title = "ROC, each class against the rest"
    roc = _figure(title, charts.roc_chart(curves, title=title)) if curves else ""
    return (
        _side_by_side(_confusion(block), roc)
        + _table(overview.class_table(report))
        + _confidence(block["confidence"], "types")
    )


def _confusion(block: Block) -> str:
    unanswered = any(block["unanswered"])
    names = [*block["labels"], *(["no answer"] if unanswered else [])]
    rows = []
    for at, label in enumerate(block["labels"]):
        counts = [*block["confusion"][at], block["unanswered"][at]][: len(names)]
        cells = "".join(
            f'<td class="{"hit" if column == at else "miss"}" '
            f'style="--share:{count / max(1, sum(counts)):.2f}">{number(count)}</td>'
            for column, count in enumerate(counts)
        )
        rows.append(f'<tr><th scope="row">{escape(label)}</th>{cells}</tr>')
    return _framed("Confusion matrix: gold down, predicted across", ("Gold", *names), rows, "")


def _confidence(block: Block | None, of: str) -> str:
    if not block:
        return ""
    words = (
        f"The confidence of {number(block['values'])} {of}: {overview.confidence_figures(block)}."
    )
    if block["without_confidence"]:
        words += f" With no confidence, and so never automated: {block['without_confidence']:,}."
    lines = [
        (path, number(each["values"]), number(each["auc"]), percent(each["ece"]))
        for path, each in block.get("fields", {}).items()
    ]
    return (
        f"<p>{escape(words)}</p>"
        + _side_by_side(
            _figure("Effect of the threshold", charts.threshold_chart(block)),
            _figure("ROC curve", charts.roc_chart({"All": block})),
            _figure("Reliability", charts.reliability_chart(block)),
        )
        + _side_by_side(
            _table(overview.threshold_table(block)),
            _table(Table("By field", ("Field", "Values", "AUC", "Calibration error"), lines)),
        )
    )


def _other_blocks(report: Report) -> str:
    """What a user's calculators added."""
    return "".join(
        f"<h3>{escape(key)}</h3><pre>{escape(json.dumps(block, indent=2, default=str))}</pre>"
        for key, block in report.items()
        if key not in _DRAWN and block is not None
    )


def _table(table: Table, kind: str = "") -> str:
    rows = [
        f'<tr><th scope="row">{escape(name)}</th>{"".join(_cell(c, kind) for c in cells)}</tr>'
        for name, *cells in table.lines
    ]
    return _framed(table.title, table.header, rows, kind) if rows else ""


def _cell(text: str, kind: str) -> str:
    figure, bracket, interval = text.partition(" (")
    if kind or not bracket:
        return f"<td>{escape(text)}</td>"
    return f"<td>{escape(figure)} <small>({escape(interval)}</small></td>"


def _framed(title: str, header: Iterable[str], rows: list[str], kind: str) -> str:
    heads = "".join(
        f'<th scope="col">{escape(name)}</th>' if name else "<td></td>" for name in header
    )
    return (
        f'<div class="table {kind}" tabindex="0"><table><caption>{escape(title)}</caption>'
        f"<thead><tr>{heads}</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def _figure(title: str, chart: str) -> str:
    return f"<figure><figcaption>{title}</figcaption>{chart}</figure>"


def _side_by_side(*parts: str) -> str:
    return f'<div class="side-by-side">{"".join(parts)}</div>'


def _list(lines: list[str], kind: str) -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return f'<ul class="{kind}">{items}</ul>' if lines else ""
