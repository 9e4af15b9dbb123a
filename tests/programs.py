"""Finding the outside programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest

PLACES = [
    str(Path(__file__).parent.parent / ".venv" / "servers" / "bin"),
    *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)),
    *os.get_exec_path(),
]


def find(*names):
    found = (shutil.which(name, path=os.pathsep.join(PLACES)) for name in names)
    return next(filter(None, found), None)


def require(*names):
    return find(*names) or pytest.skip(f"{names[0]} is not installed")
