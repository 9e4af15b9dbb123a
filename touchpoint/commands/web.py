import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    from touchpoint.processes import web
    from touchpoint.processes.lifetime import run_until_stopped
    from touchpoint.startup import open_installation

    web.admit_host(args.host)
    open_installation()
    server = web.listen(args.host, args.port)
    web.announce(server, args.host)
    run_until_stopped(server=server.run)
    return 0
