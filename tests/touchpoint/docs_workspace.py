"""What the manual's examples take for granted: files, variables, and a service with work in it."""

import io
import json
import os
import re
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import xlsxwriter

from scoring.builtin_types import BUILTIN_TYPES
from scoring.schema import dump_schema
from tests.samples import invoice_pdf, zip_of
from tests.scoring.formats import responses
from tests.servers import wait_for
from tests.service import Service
from tests.touchpoint.manual import ROOT, blocks_in

INVOICES = {f"{name}.pdf": invoice_pdf(number=f"INV-{name}", total="120.00") for name in "abc"}
# Whatever host an example names, curl goes to the test's service, and an HTTP error fails.
CURL = 'curl() { command curl --fail-with-body --noproxy "*" --connect-to "::$ADDRESS" "$@"; }'


def module_name(block):
    """For a python block that is a file of a package, which its first line names."""
    return (found := re.match(r"# (\w+\.py)\n", block.text)) and found[1]


def entry_points_of(block):
    groups = tomllib.loads(block.text)["project"]["entry-points"]
    return [(group, *point) for group, points in groups.items() for point in points.items()]


def write_files(folder):
    sheet = io.BytesIO()
    with xlsxwriter.Workbook(sheet) as book:
        rows = book.add_worksheet()
        for at, row in enumerate([("File", "Total"), *((name, 120) for name in INVOICES)]):
            rows.write_row(at, 0, row)
    lines = "\n".join(json.dumps({"file": name, "fields": {"total": "120"}}) for name in INVOICES)
    files = {
        "invoice.pdf": invoice_pdf(number="INV-2077", extra=["Order number: PO-1047"]),
        "invoice.json": json.dumps(dump_schema(BUILTIN_TYPES["invoice"])).encode(),
        "last-year.zip": zip_of(INVOICES),
        "textract-output/a.json": json.dumps(responses.textract()).encode(),
        **{f"invoices/{name}": content for name, content in INVOICES.items()},
        **dict.fromkeys(("books.xlsx", "gold.xlsx"), sheet.getvalue()),
        **{f"{name}.jsonl": lines.encode() for name in ("gold", "mine", "ours", "theirs")},
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "manage.py").symlink_to(ROOT / "manage.py")


def install_plugins(folder):
    """The manual's modules and entry points, as pip would install them."""
    installed = folder / "examples-1.0.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: examples\nVersion: 1.0\n")
    points = [point for block in blocks_in("toml") for point in entry_points_of(block)]
    (installed / "entry_points.txt").write_text(
        "".join(f"[{group}]\n{name} = {target}\n" for group, name, target in points)
    )
    for block in filter(module_name, blocks_in("python")):
        (folder / module_name(block)).write_text(block.text)


class SharedService(Service):
    """One service for all the examples. Before each, its database goes back to a known state."""

    def __init__(self, folder):
        install_plugins(folder / "plugins")
        super().__init__(folder, PYTHONPATH=str(folder / "plugins"))
        self.database = folder / "data" / "touchpoint.sqlite3"

    def prepare(self):
        self.api = self.add_user("ada", "admin")
        self._copy(self.database, self.folder / "new")
        for name, content in INVOICES.items():
            self.api.upload({name: content}, document_type="invoice")
        self._copy(self.database, self.folder / "waiting")

    def reset(self, state):
        """To "new", with nothing uploaded, or "waiting", with three batches of one invoice."""
        self._copy(self.folder / state, self.database)

    def shell(self, script, folder):
        variables = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "TOKEN": self.api.headers["Authorization"].split()[1],
            "URL": self.url,
            "ADDRESS": f"127.0.0.1:{self.port}",
        }
        result = subprocess.run(
            ["bash", "-ec", f"{CURL}\n{script}"],
            env=self.environment | variables,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=120,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def _copy(self, source, target):
        with closing(sqlite3.connect(self.database, timeout=60)) as live:
            due = (
                "SELECT 1 FROM documents_job "
                "WHERE holder != '' OR free_at <= datetime('now', '1 second')"
            )
            wait_for(lambda: not live.execute(due).fetchall())
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)
