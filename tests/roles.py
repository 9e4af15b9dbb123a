"""The sets of roles that each folder's `routes.py` is written in."""

from pathlib import Path
from runpy import run_path

ADMINS = {"admin"}
MANAGERS = ADMINS | {"manager"}
REVIEWERS = MANAGERS | {"reviewer"}
UPLOADERS = MANAGERS | {"uploader"}
EVERYONE = REVIEWERS | UPLOADERS
PUBLIC = EVERYONE | {"anonymous"}


def access_table():
    """Every folder's routes together."""
    files = sorted(Path(__file__).parent.glob("*/routes.py"))
    return {
        route: roles for file in files for route, roles in run_path(str(file))["ROUTES"].items()
    }
