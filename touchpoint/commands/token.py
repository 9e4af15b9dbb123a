import argparse

from touchpoint.commands.user import find_user


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="the user whom the token acts as")
    parser.add_argument("--label", default="", help="a note on what the token is for")
    parser.add_argument(
        "--days", type=int, choices=range(1, 3651), metavar="N", help="let it expire after N days"
    )


def run(args: argparse.Namespace) -> int:
    from touchpoint.startup import open_installation

    open_installation()
    from accounts.tokens import issue_token

    print(issue_token(find_user(args.name), label=args.label[:100], days=args.days))
    return 0
