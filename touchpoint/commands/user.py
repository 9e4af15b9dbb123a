import argparse
import getpass
import sys
from typing import TYPE_CHECKING

from touchpoint.commands import CommandError

if TYPE_CHECKING:
    from accounts.models import User

ROLES = ("uploader", "reviewer", "manager", "admin")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("add", help="Add a user")
    add.add_argument(
        "--role",
        required=True,
        choices=ROLES,
        type=str.lower,
        help="a manager also uploads and reviews, and an admin also manages people and webhooks",
    )
    actions.add_parser(
        "remove-second-factor", help="Let in a user who has lost theirs"
    ).add_argument("name")
    for action in (add, actions.add_parser("password", help="Set a user's password")):
        action.add_argument("name", help="the name to sign in with")
        action.add_argument(
            "--password-stdin",
            action="store_true",
            help="read the password from standard input instead of asking for it",
        )


def run(args: argparse.Namespace) -> int:
    from touchpoint.startup import open_installation

    open_installation()
    from django.core.exceptions import ValidationError
    from django.db import transaction

    from accounts.changes import log_change
    from accounts.models import User
    from accounts.sign_in.second_factor import remove_second_factors

    if args.action == "remove-second-factor":
        remove_second_factors(find_user(args.name), author=None)
        print(f"Removed the second factors of {args.name}.")
        return 0
    adding = args.action == "add"
    if adding and User.objects.filter(username__iexact=args.name).exists():
        raise CommandError(f"There is a user named {args.name!r} already.")
    user = User(username=args.name, role=args.role) if adding else find_user(args.name)
    password = _password(args)
    if not password and (args.password_stdin or not adding):
        raise CommandError("The password is empty. Type one, or pipe it in with --password-stdin.")
    try:
        user.set_password(password or None)
        user.full_clean()
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    done = f"Added the user {user} ({user.role})" if adding else f"Set the password of {user}"
    with transaction.atomic():
        user.save()
        log_change(None, done)
    print(f"{done}." if password else f"{done}, with no password: only its tokens work.")
    return 0


def find_user(name: str) -> "User":
    from django.conf import settings

    from accounts.models import User

    try:
        return User.objects.get_by_natural_key(name)
    except User.DoesNotExist:
        raise CommandError(
            f"There is no user named {name!r} in {settings.DATA_DIR}. "
            "Add one with `touchpoint user add`, or set TOUCHPOINT_DATA."
        ) from None


def _password(args: argparse.Namespace) -> str:
    if args.password_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass.getpass() if sys.stdin.isatty() else ""
    if password and getpass.getpass("Password again: ") != password:
        raise CommandError("The two passwords differ.")
    return password
