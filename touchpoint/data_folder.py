"""The folder that holds an installation's database, files and secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

# These would lead a demo or a replay into the real installation, or let it pass for that one.
_OF_THE_INSTALLATION = (
    *("DATABASE_URL", "REDIS_URL", "TOUCHPOINT_S3_BUCKET", "EMAIL_URL", "TOUCHPOINT_WATCH_ROOT"),
    *("TOUCHPOINT_URL", "TOUCHPOINT_SECRET_KEY", "TOUCHPOINT_HEARTBEAT_FILE"),
)


def data_folder() -> Path:
    named = os.environ.get("TOUCHPOINT_DATA") or "~/.local/share/touchpoint"
    return Path(named).expanduser().resolve()


def move_apart(folder: Path) -> None:
    """Before settings load: make this process an installation of its own, in `folder`."""
    for name in _OF_THE_INSTALLATION:
        os.environ.pop(name, None)
    os.environ["TOUCHPOINT_DATA"] = str(folder)


def secret_key(folder: Path) -> str:
    """Read the folder's key, making it on first use."""
    path = folder / "secret-key"
    if not path.exists():
        # Linking publishes the key whole, and lets only one of several starting processes win.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
