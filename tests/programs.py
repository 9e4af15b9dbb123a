"""The outside programs that some tests need. Run as a module, it installs what it can."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CONDA_PREFIX = Path(sys.prefix) / "servers"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FONT = "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf"
# The names that a program goes by, and its package in Debian and in conda-forge.
NEEDED = [
    (BROWSERS, "chromium", None),
    (("initdb",), "postgresql", "postgresql"),
    (("strace",), "strace", "strace"),
    (("redis-server",), "redis-server", "redis-server"),
    (("dovecot",), "dovecot-imapd", None),
    ((FONT,), "fonts-droid-fallback", None),
]


def find(*names):
    debian_postgres = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    places = [CONDA_PREFIX / "bin", *debian_postgres, *os.get_exec_path(), "/usr/sbin"]
    found = (shutil.which(name, os.F_OK, os.pathsep.join(map(str, places))) for name in names)
    return next(filter(None, found), None)


def require(*names):
    return find(*names) or pytest.skip(f"{names[0]} is not installed")


def missing():
    return [needed for needed in NEEDED if not find(*needed[0])]


def install_missing():
    if missing() and os.geteuid() == 0 and shutil.which("apt-get"):
        packages = [debian for _, debian, _ in missing()]
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-y", "-qq", *packages], env=environment)
    if (packages := [conda for *_, conda in missing() if conda]) and shutil.which("micromamba"):
        action = "install" if CONDA_PREFIX.exists() else "create"
        subprocess.call(
            ["micromamba", action, "-yq", "-p", CONDA_PREFIX, "-c", "conda-forge", *packages]
        )
    has_browser = find(*BROWSERS) or not subprocess.call(
        [sys.executable, "-m", "playwright", "install", "chromium"]
    )
    for names, *_ in missing():
        if names != BROWSERS or not has_browser:
            print(f"{names[0]} could not be installed, so the tests that need it will be skipped.")


if __name__ == "__main__":
    install_missing()
