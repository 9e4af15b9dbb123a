"""report.html: one file, with no script and nothing fetched."""

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from itertools import islice
from pathlib import Path
from string import Template

from scoring.measures.outcomes import CORRECT, EMPTY
from scoring.plugins import Document, Printer, Report, Settings
from scoring.presentation.cards import ERRORS
from scoring.presentation.evaluation import evaluation_page
from scoring.presentation.parts import Card, Table, text
from scoring.presentation.rendering import anchor, banner_html, card_html, stat_html
from scoring.printers.display import counted
from scoring.printers.listings import shown_as

MAX_MISTAKES = 100
_DRAWN = {
    *("convention", "evaluation", "extractor", "documents", "problems", "fields_not_scored"),
    *("predictions_without_gold", "gold_without_prediction", "auto_approved", "left_out"),
    *("gold_without_final", "final_without_gold", "machine", "machine_plus_human", "paired"),
    *("efficiency", "expected_efficiency", "evaluations", "amounts", "classification"),
    *("confidence", "comparison", "learning_curve", "auto_approval", "e_invoices"),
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
        page = evaluation_page(report)
        cards = [card for card in (*page.cards, self._mistakes_card(report)) if card.table.rows]
        frame = Template(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
        html = frame.substitute(
            extractor=escape(report["extractor"]),
            subtitle=escape(
                f"{counted(report['documents'], 'document')} against {self.settings.truth} · "
                f"compared by {report['evaluation']} · {report['convention']} convention"
            ),
            links="".join(f'<a href="#{anchor(c.title)}">{escape(c.title)}</a>' for c in cards),
            stats="".join(map(stat_html, page.stats))
            or "<p>The gold mentions no field or type, so there is no data.</p>",
            notices="".join(map(banner_html, page.notices)),
            cards="".join(map(card_html, cards)) + _other_blocks(report),
        )
        (self.folder / "report.html").write_text(html, encoding="utf-8")

    def _mistakes_card(self, report: Report) -> Card:
        outcomes = (report["machine"] or {}).get("outcomes", {})
        total = sum(outcomes.get(kind, 0) for kind in ERRORS)
        note = counted(total, "mistake")
        if total > len(self._mistakes):
            note = f"The first {len(self._mistakes)} of {note}; the CSV files have them all"
        rows = [list(map(text, mistake)) for mistake in self._mistakes if total]
        header = ("File", "Field", "Gold", "Extracted", "Outcome")
        return Card("Mistakes", Table(header, rows), f"{note}.")


def _other_blocks(report: Report) -> str:
    """What a user's calculators added."""
    return "".join(
        f'<section class="card part"><h2>{escape(key)}</h2>'
        f"<pre>{escape(json.dumps(block, indent=2, default=str))}</pre></section>"
        for key, block in report.items()
        if key not in _DRAWN and block is not None
    )
