import argparse
import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from touchpoint.commands import CommandError
from touchpoint.commands import web as web_command
from touchpoint.commands import worker as worker_command
from touchpoint.data_folder import data_folder, move_apart

DEMO_MARK, FILLED_MARK = "demo.lock", "demo-filled"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    web_command.add_arguments(parser)
    worker_command.add_readers_argument(parser)
    parser.add_argument(
        "--demo", action="store_true", help="show a simulated history, in a data folder of its own"
    )


def run(args: argparse.Namespace) -> int:
    from touchpoint.processes import web
    from touchpoint.startup import open_installation

    with ExitStack() as stack:
        demo = stack.enter_context(demo_folder()) if args.demo else None
        web.admit_host(args.host)
        open_installation()
        from touchpoint.processes.lifetime import run_until_stopped
        from touchpoint.processes.supervisor import Supervisor
        from touchpoint.processes.sweep import Sweep

        # Before the filling, so that a port in use is found out at once.
        server = web.listen(args.host, args.port)
        if demo:
            _prepare_demo(demo)
        supervisor = Supervisor(worker_command.worker_queues(worker_command.QUEUES, args.readers))
        web.announce(server, args.host)
        run_until_stopped(supervisor.check, Sweep().run, server=server.run)
        supervisor.stop()
    return 0


@contextmanager
def demo_folder() -> Iterator[Path]:
    """Before settings load: move to a folder beside the real one, emptied if it is half filled."""
    folder = Path(f"{data_folder()}-demo")
    mark = folder / DEMO_MARK
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not mark.exists() and any(folder.iterdir()):
            raise CommandError(f"{folder} holds files that are not the demo's. Move them first.")
        lock = mark.open("a")
    except OSError as error:
        raise CommandError(
            f"The demo's folder {folder} cannot be used: {error.strerror}."
        ) from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise CommandError(f"The demo in {folder} is already running.") from error
        if not (folder / FILLED_MARK).exists():
            for path in set(folder.iterdir()) - {mark}:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        move_apart(folder)
        yield folder


def _prepare_demo(folder: Path) -> None:
    if not (folder / FILLED_MARK).exists():
        _fill_demo()
        (folder / FILLED_MARK).touch()
    print(
        "This is the demo: its companies are invented and its history is simulated.\n"
        "It opens on a short tour. To start afresh, delete its data folder.",
        flush=True,
    )


def _fill_demo() -> None:
    from touchpoint.processes.supervisor import WORKER_ENVIRONMENT

    # This process is about to do a worker's job, and has not loaded the numerical libraries yet.
    os.environ.update(WORKER_ENVIRONMENT)

    from django.db import connection
    from tqdm import tqdm

    from touchpoint.demo.history import Plan, fill

    plan = Plan()
    print("Running invented invoices through the pipeline, with simulated reviewers.", flush=True)
    # A filling that is cut off starts afresh, so only its end has to reach the disk.
    connection.cursor().execute("PRAGMA synchronous=NORMAL")
    with tqdm(total=plan.invoices, unit=" invoices", mininterval=0.5, smoothing=0) as bar:
        fill(plan, bar.update)
    connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    connection.close()
