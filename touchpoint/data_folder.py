"""The folder that holds an installation's database, files and secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def data_folder() -> Path:
    named = os.environ.get("TOUCHPOINT_DATA") or "~/.local/share/touchpoint"
    return Path(named).expanduser().resolve()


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
