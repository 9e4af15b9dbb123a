"""A Celery transport on a SQLite file, for installations with no Redis.

kombu's filesystem transport reads half-written messages, and its SQLAlchemy one is slow.
A message only wakes a worker and the sweep replaces a lost one, so nothing is synced to disk.
"""

import sqlite3
from functools import cached_property
from queue import Empty
from typing import Any, ClassVar

from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    do_restore = False

    @cached_property
    def database(self) -> sqlite3.Connection:
        path = self.connection.client.transport_options["path"]
        # kombu's pool lends a channel to one thread at a time, but not always the same one.
        database = sqlite3.connect(path, timeout=5, isolation_level=None, check_same_thread=False)
        database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY, queue TEXT, body TEXT)"
        )
        return database

    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        self.database.execute("INSERT INTO message VALUES (NULL, ?, ?)", (queue, dumps(message)))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Looking before deleting keeps idle workers off the write lock.
        oldest = "SELECT id, body FROM message WHERE queue = ? ORDER BY id LIMIT 1"
        take = "DELETE FROM message WHERE id = ? AND body = ?"
        for row in self.database.execute(oldest, (queue,)).fetchall():
            if self.database.execute(take, row).rowcount:
                return loads(row[1])
        raise Empty

    def _size(self, queue: str) -> int:
        count = "SELECT count(*) FROM message WHERE queue = ?"
        return self.database.execute(count, (queue,)).fetchall()[0][0]

    def _purge(self, queue: str) -> int:
        return self.database.execute("DELETE FROM message WHERE queue = ?", (queue,)).rowcount

    def close(self) -> None:
        super().close()
        if database := self.__dict__.pop("database", None):
            database.close()


class Transport(virtual.Transport):
    Channel = Channel
    polling_interval = 0.02
    # With a default host name, kombu warns that none was given.
    default_connection_params: ClassVar[dict[str, str]] = {}
    driver_type = driver_name = "sqlite"
    connection_errors: Any = (*virtual.Transport.connection_errors, sqlite3.OperationalError)
