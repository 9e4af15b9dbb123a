"""Each sh, python and toml block of the manual is run as a reader would run it.

A command that installs, serves or benchmarks is not run. Its own parser checks its arguments.
"""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.touchpoint.docs_workspace import (
    SharedService,
    entry_points_of,
    module_name,
    write_files,
)
from tests.touchpoint.manual import ROOT, blocks_in

ONLY_PARSED = re.compile(
    r"scripts/|touchpoint (serve|web|worker|scheduler)"
    r"|\S*python -m (benchmarks|extraction)|pip |docker"
)
# Runs each module as far as its parser, in one process so that they share their imports.
PARSE = """
import argparse, json, runpy, sys

class Parsed(BaseException):
    pass

def parse_and_stop(*given, parse=argparse.ArgumentParser.parse_args):
    parse(*given)
    raise Parsed

argparse.ArgumentParser.parse_args = parse_and_stop
for sys.argv in json.loads(sys.argv[1]):
    print(*sys.argv, file=sys.stderr)
    try:
        runpy.run_module(sys.argv[0], run_name="__main__")
    except Parsed:
        continue
    sys.exit("It ran without parsing its arguments.")
"""
# The names that the example of the extraction engine takes as given.
PAGES_AND_RECORD = """
from pathlib import Path
from reading.limits import Limits
from reading.read import read_pages
from scoring.builtin_types import BUILTIN_TYPES
from scoring.record_input import read_fields

schema = BUILTIN_TYPES["invoice"]
confirmed_pages, new_pages = (
    read_pages(Path(f"invoices/{name}.pdf").read_bytes(), "application/pdf", Limits())
    for name in "ab"
)
confirmed_record = read_fields({"invoice_number": "INV-a"}, schema, strict=True)
"""


def commands_of(block):
    lines = block.text.replace("\\\n", " ").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


TO_RUN = [b for b in blocks_in("sh") if not any(map(ONLY_PARSED.match, commands_of(b)))]
TO_PARSE = [line for block in blocks_in("sh") if block not in TO_RUN for line in commands_of(block)]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with SharedService(tmp_path_factory.mktemp("manual")) as service:
        service.prepare()
        yield service


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path)
    return tmp_path


@pytest.mark.parametrize("block", TO_RUN, ids=str)
def test_sh(block, shared, folder):
    uploads = "files=@" in block.text
    shared.reset("new" if uploads else "waiting")

    printed = shared.shell(block.text, folder)

    if uploads:
        assert shared.api.ready(1)["problems"] == []
    if uploads and "export.jsonl" in block.text:
        assert '"INV-2077"' in printed


def as_module(command):
    """The module that a command runs, and its arguments."""
    match shlex.split(command, comments=True):
        case ["scripts/serve", *rest]:
            assert os.access(ROOT / "scripts/serve", os.X_OK)
            return ["touchpoint", "serve", *rest]
        case [script] if script.startswith("scripts/"):
            assert os.access(ROOT / script, os.X_OK)
            return None
        case ["touchpoint", *_] as words:
            return words
        case [python, "-m", module, *rest] if python.endswith("python"):
            return [module, *rest]
    pytest.fail(f"Nothing checks this command: {command}")


def test_commands_that_are_not_run_are_accepted_by_their_parsers(tmp_path):
    modules = list(filter(None, map(as_module, TO_PARSE)))

    result = subprocess.run(
        [sys.executable, "-c", PARSE, json.dumps(modules)],
        cwd=ROOT,
        env=os.environ | {"TOUCHPOINT_DATA": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
    )

    assert len(modules) > 5
    assert result.returncode == 0, result.stderr[-1500:]


@pytest.mark.parametrize("block", blocks_in("python"), ids=str)
def test_python(block, shared, folder):
    given = PAGES_AND_RECORD if "confirmed_pages" in block.text else ""
    (folder / "example.py").write_text(given + block.text)

    printed = shared.shell("python example.py", folder)

    assert set(re.findall(r"print\(.*\)  # (.*)", block.text)) <= set(printed.splitlines())
    if name := module_name(block):
        targets = [target for each in blocks_in("toml") for *_, target in entry_points_of(each)]
        assert any(target.startswith(name.replace(".py", ":")) for target in targets)


@pytest.mark.parametrize("block", blocks_in("toml"), ids=str)
def test_toml(block, shared, folder):
    for group, name, _ in entry_points_of(block):
        if group == "touchpoint.extractors":
            shared.reset("new")
            files = {"a.pdf": (folder / "invoice.pdf").read_bytes()}
            shared.api.upload(files, document_type="invoice", extractor=name)
            record = shared.api.get("batches/1/export.jsonl?stage=machine").json()
            assert (record["source"], any(record["fields"].values())) == (name, True)
        else:
            written = {
                "touchpoint.calculators": "report.json",
                "touchpoint.printers": f"{name}.txt",
            }
            files = "--gold gold.jsonl --predictions mine.jsonl"
            shared.shell(f"touchpoint evaluate --schema invoice {files} --out out", folder)
            assert name in (folder / "out" / written[group]).read_text().lower()
