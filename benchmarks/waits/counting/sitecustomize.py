"""Python loads this into each measured process, which then keeps its count of queries in a file."""

import mmap
import os
import sys
import threading
from pathlib import Path
from typing import Any

from django.db.backends.signals import connection_created

_path = Path(os.environ["QUERY_COUNTS"]) / str(os.getpid())
_path.write_bytes(bytes(8))
with _path.open("r+b") as _file:
    _total = memoryview(mmap.mmap(_file.fileno(), 8)).cast("Q")


def _count(execute: Any, *query: Any) -> Any:
    _total[0] += 1
    return execute(*query)


def _watch(connection: Any, **_: Any) -> None:
    # The server's main thread only sweeps, whatever is being measured.
    sweeps = "serve" in sys.argv and threading.current_thread() is threading.main_thread()
    if not sweeps and _count not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _count)


connection_created.connect(_watch)
