"""Times what users wait for, at a usual size and at ten times that, with peers in the same run."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.waits import commands, delivery, history, intake, large, queue, scans, starting
from benchmarks.waits.bench import HEADING, Bench

PARTS = {
    module.__name__.rpartition(".")[2]: module.run
    for module in (starting, commands, intake, scans, queue, delivery, large, history)
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds a folder for each corpus")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument(
        "--scales", nargs="+", type=float, default=[1, 10], help="of the usual size"
    )
    parser.add_argument("--label-studio", type=Path, metavar="VENV", help="has label-studio")
    parser.add_argument("--stickler", type=Path, metavar="VENV", help="has stickler-eval")
    options = parser.parse_args()
    for name in options.only:
        print(f"\n### {name.capitalize()}\n\n{HEADING}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(
                options.corpora.resolve(),
                Path(folder),
                options.scales,
                options.label_studio,
                options.stickler,
            )
            PARTS[name](bench)


main()
