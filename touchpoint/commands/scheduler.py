import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The sweep has no options."""


def run(args: argparse.Namespace) -> int:
    from touchpoint.startup import open_installation

    open_installation()
    from touchpoint.processes.lifetime import run_until_stopped
    from touchpoint.processes.sweep import Sweep

    run_until_stopped(Sweep().run)
    return 0
