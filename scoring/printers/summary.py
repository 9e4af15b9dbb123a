"""summary.txt, which is also what the terminal shows."""

from scoring.plugins import Printer, Report
from scoring.presentation.evaluation import evaluation_page
from scoring.presentation.rendering import card_text, stat_text
from scoring.printers.display import counted


class Summary(Printer):
    on_request = True

    def finish(self, report: Report) -> None:
        (self.folder / "summary.txt").write_text(summary_text(report), encoding="utf-8")


def summary_text(report: Report) -> str:
    page, documents = evaluation_page(report), counted(report["documents"], "document")
    blocks = [
        [f"{report['extractor']}: {documents}, compared by {report['evaluation']}"],
        *(card_text(card) for card in page.cards if card.table.rows and not card.folded),
        [stat_text(stat) for stat in page.stats],
        [notice.text for notice in page.notices],
    ]
    return "\n\n".join("\n".join(map(_printable, lines)) for lines in blocks if lines) + "\n"


def _printable(line: str) -> str:
    """File names and labels come from outside, and must not steer the terminal."""
    return "".join(sign if sign.isprintable() else "?" for sign in line)
