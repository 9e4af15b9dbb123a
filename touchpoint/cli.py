"""The `touchpoint` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from touchpoint.commands import CommandError

COMMANDS = {
    "serve": "Run the web server, the workers and the sweep",
    "user": "Add a user, or set a password",
    "token": "Print a new API token for a user",
    "evaluate": "Score predictions against gold, with no server",
    "replay": "Estimate the saving from a folder of documents and their gold",
    "backup": "Write everything that is stored to one file",
    "restore": "Fill an empty installation from a backup",
    "web": "Run the web server alone",
    "worker": "Run workers alone",
    "scheduler": "Run the sweep alone",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="touchpoint", description="Turn documents into verified data."
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary}.")
        # Only the command asked for is imported, which keeps every one quick to start.
        if [name] == list(arguments[:1]):
            module = import_module(f"touchpoint.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(arguments)
    if args.version:
        from importlib.metadata import version

        print(f"touchpoint {version('touchpoint-idp')}")
        return 0
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    try:
        return args.run(args)
    except CommandError as error:
        print(f"touchpoint {args.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
