import argparse

from touchpoint.commands import web as web_command
from touchpoint.commands import worker as worker_command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    web_command.add_arguments(parser)
    worker_command.add_readers_argument(parser)


def run(args: argparse.Namespace) -> int:
    from touchpoint.processes import web
    from touchpoint.startup import open_installation

    web.admit_host(args.host)
    open_installation()
    from touchpoint.processes.lifetime import run_until_stopped
    from touchpoint.processes.supervisor import Supervisor
    from touchpoint.processes.sweep import Sweep

    server = web.listen(args.host, args.port)
    supervisor = Supervisor(worker_command.worker_queues(worker_command.QUEUES, args.readers))
    web.announce(server, args.host)
    run_until_stopped(supervisor.check, Sweep().run, server=server.run)
    supervisor.stop()
    return 0
