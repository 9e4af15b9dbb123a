"""The commands that need no server."""

import json
import shutil

from benchmarks.scoring import invoices, write_inputs
from benchmarks.waits.bench import TOUCHPOINT, Bench, as_lines, show
from benchmarks.waits.meter import measure_command


def run(bench: Bench) -> None:
    for count in (10, *bench.sizes(500)):
        _evaluate(bench, count, 10)
    for rows in bench.sizes(50):
        _evaluate(bench, 1, rows)
    for count in bench.sizes(10):
        _replay(bench, count)


def _evaluate(bench: Bench, count: int, rows: int) -> None:
    folder = bench.folder()
    write_inputs(folder, invoices(count, rows))
    command = [TOUCHPOINT, "evaluate", "--schema", folder / "schema.json", "--out", folder / "out"]
    command += ["--gold", folder / "gold.jsonl", "--predictions", folder / "predictions.jsonl"]
    ours = measure_command(command, 3)
    assert json.loads((folder / "out" / "report.json").read_bytes())["documents"] == count
    theirs = None
    if bench.stickler_venv:
        python = bench.stickler_venv / "bin" / "python"
        theirs = measure_command([python, "-m", "benchmarks.waits.stickler_peer", folder])
    size = f"{count:,} of {rows} rows"
    show("`evaluate`", "Command", size, ours, "Stickler", theirs)
    if count > 10:
        show("`evaluate --xlsx`", "Command", size, measure_command([*command, "--xlsx"]))


def _replay(bench: Bench, count: int) -> None:
    folder = bench.folder()
    (folder / "documents").mkdir()
    for path in bench.paths("ad-invoices", count):
        shutil.copy(path, folder / "documents")
    (folder / "gold.jsonl").write_text(as_lines(bench.gold("ad-invoices", count)))
    command = [TOUCHPOINT, "replay", folder / "documents", "--gold", folder / "gold.jsonl"]
    command += ["--schema", bench.corpora / "ad-invoices" / "schema.json", "--out", folder / "out"]
    show("`replay`", "Command", f"{count} PDFs", measure_command(command))
