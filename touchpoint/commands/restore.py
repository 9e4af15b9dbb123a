import argparse
import zipfile
import zlib
from pathlib import Path

from touchpoint.commands import CommandError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a file written by `touchpoint backup`")


def run(args: argparse.Namespace) -> int:
    from touchpoint.startup import set_up_django

    set_up_django()
    from django.db import OperationalError

    from touchpoint.backups import restore_backup

    try:
        with args.file.open("rb") as source:
            restore_backup(source)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise CommandError(f"{args.file} is damaged, or is not a backup: {error}.") from error
    except (OSError, OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CommandError(f"{args.file} cannot be restored: {cause}.") from error
    print(f"Restored {args.file}.")
    return 0
