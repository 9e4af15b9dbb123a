"""The example of docs/plugins.md, installed as a user's package would be."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from tests.scoring.builders import INVOICE_JSON, MACHINE, TRUTH, write_lines

PAGE = Path(__file__).parents[2] / "docs" / "plugins.md"


def listing(first_line):
    return re.search(rf"```\w+\n(# {first_line}\n.*?)```", PAGE.read_text("utf-8"), re.S)[1]


def test_the_documented_calculator_and_printer_work(tmp_path):
    (tmp_path / "overpaid.py").write_text(listing("overpaid.py"))
    groups = tomllib.loads(listing("pyproject.toml"))["project"]["entry-points"]
    installed = tmp_path / "overpaid-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: overpaid\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n{name} = {target}\n"
            for group, points in groups.items()
            for name, target in points.items()
        )
    )
    (tmp_path / "schema.json").write_text(json.dumps(INVOICE_JSON))
    for name, fields in (("gold", TRUTH), ("machine", MACHINE)):
        write_lines(tmp_path / f"{name}.jsonl", [{"file": f, "fields": fields} for f in "ab"])
    command = [Path(sys.executable).with_name("touchpoint"), "evaluate", "--workers", "2"]
    command += ["--schema", "schema.json", "--gold", "gold.jsonl", "--out", "out"]

    subprocess.run(
        [*command, "--predictions", "machine.jsonl"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        check=True,
    )

    assert json.loads((tmp_path / "out/report.json").read_text())["overpaid"] == "100000"
    assert (tmp_path / "out/overpaid.txt").read_text() == "Overpaid by 100000\n"
    assert "<h2>overpaid</h2>" in (tmp_path / "out/report.html").read_text("utf-8")
