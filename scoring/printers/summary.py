"""summary.txt, which is also what the terminal shows."""

from scoring.plugins import Printer, Report
from scoring.printers.display import counted
from scoring.printers.overview import Table, findings, notes, overview_tables


class Summary(Printer):
    on_request = True

    def finish(self, report: Report) -> None:
        (self.folder / "summary.txt").write_text(summary_text(report), encoding="utf-8")


def summary_text(report: Report) -> str:
    documents = counted(report["documents"], "document")
    blocks = [
        [f"{report['extractor']}: {documents}, compared by {report['evaluation']}"],
        *map(_aligned, overview_tables(report)),
        findings(report),
        notes(report),
    ]
    return "\n\n".join("\n".join(map(_printable, lines)) for lines in blocks if lines) + "\n"


def _aligned(table: Table) -> list[str]:
    lines = [table.header, *table.lines]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return [table.title] + [
        "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in lines
    ]


def _printable(line: str) -> str:
    """File names and labels come from outside, and must not steer the terminal."""
    return "".join(sign if sign.isprintable() else "?" for sign in line)
