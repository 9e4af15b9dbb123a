import argparse
import os
import tempfile
from pathlib import Path

from touchpoint.commands import CommandError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the backup to write; it holds secrets")


def run(args: argparse.Namespace) -> int:
    from touchpoint.startup import open_installation

    open_installation()
    from django.conf import settings

    from accounts.models import User
    from touchpoint.backups import write_backup

    if not User.objects.exists():
        # Most likely the wrong installation, whose backup must not replace a good one.
        raise CommandError(
            f"There is nothing to back up in {settings.DATA_DIR}. Is TOUCHPOINT_DATA set?"
        )
    try:
        # An earlier backup of the same name is replaced only by a whole one.
        with tempfile.TemporaryDirectory(dir=args.file.parent, prefix=".backup-") as folder:
            draft = Path(folder) / "backup"
            draft.touch(0o600)
            with draft.open("wb") as target:
                write_backup(target)
                target.flush()
                os.fsync(target.fileno())
            draft.replace(args.file)
    except OSError as error:
        raise CommandError(f"{args.file} cannot be written: {error.strerror}.") from error
    print(f"Wrote {args.file}.")
    return 0
