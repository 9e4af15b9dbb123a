"""The subcommands of `touchpoint`. Each module has `add_arguments(parser)` and `run(args)`."""


class CommandError(Exception):
    """A mistake of the user's, shown without a traceback."""
