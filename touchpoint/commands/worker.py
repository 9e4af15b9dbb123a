import argparse
import os
from collections.abc import Sequence

QUEUES = ("reading", "training", "delivery", "asking")
MOST_DEFAULT_READERS = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queues", nargs="+", choices=QUEUES, default=QUEUES, help="default: all of them"
    )
    add_readers_argument(parser)


def add_readers_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--readers",
        type=int,
        choices=range(1, 257),
        metavar="N",
        default=min(os.cpu_count() or 1, MOST_DEFAULT_READERS),
        help=f"reading processes (default: one for each core, up to {MOST_DEFAULT_READERS})",
    )


def worker_queues(queues: Sequence[str], readers: int) -> list[str]:
    """The queue of each process to start."""
    return [queue for queue in queues for _ in range(readers if queue == "reading" else 1)]


def run(args: argparse.Namespace) -> int:
    from touchpoint.startup import open_installation

    open_installation()
    from touchpoint.processes.lifetime import run_until_stopped
    from touchpoint.processes.supervisor import Supervisor

    supervisor = Supervisor(worker_queues(args.queues, args.readers))
    run_until_stopped(supervisor.check)
    supervisor.stop()
    return 0
