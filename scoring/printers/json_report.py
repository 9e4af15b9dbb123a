"""report.json."""

import msgspec

from scoring.plugins import Printer, Report


class JsonReport(Printer):
    def finish(self, report: Report) -> None:
        encoded = msgspec.json.format(msgspec.json.encode(report), indent=2)
        (self.folder / "report.json").write_bytes(encoded + b"\n")
