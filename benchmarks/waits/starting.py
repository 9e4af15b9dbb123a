"""From the command to the first page."""

import requests

from benchmarks.waits import label_studio
from benchmarks.waits.bench import TOUCHPOINT, Bench, Installation, show
from benchmarks.waits.meter import Figure, Meter, measure_command


def run(bench: Bench) -> None:
    ours, peer = Installation(bench.folder()), bench.label_studio()
    for work in ("First start, on an empty database", "Restart"):
        figure = measure_start(ours)
        theirs = peer.meter.measure(peer.start) if peer else None
        if peer:
            peer.stop()
        show(work, "Command", "", figure, label_studio.NAME, theirs)

    figure = measure_command([TOUCHPOINT, "--help"], 5)
    theirs = measure_command([peer.program, "--help"], 5, peer.environment) if peer else None
    show("`--help`", "Command", "", figure, label_studio.NAME, theirs)

    ours.add_manager()
    figure = measure_command([TOUCHPOINT, "token", "manager"], 3, ours.environment)
    theirs = None
    if peer:
        command = [peer.program, "user", "--username", label_studio.USER]
        theirs = measure_command(command, 3, peer.environment)
    show("Get a token", "Command", "", figure, label_studio.NAME, theirs)

    demo = measure_start(Installation(bench.folder()), "--demo")
    show("First start of the demo", "Command", "", demo)


def measure_start(installation: Installation, *options: str) -> Figure:
    def start() -> None:
        installation.start("serve", *options)
        requests.get(f"{installation.url}/sign-in/", timeout=60).raise_for_status()

    try:
        return Meter(installation.processes).measure(start)
    finally:
        installation.stop()
