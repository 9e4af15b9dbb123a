"""Taking turns where no single row can settle a race."""

import zlib

from django.db import connection


def take_turns(name: str) -> None:
    """Wait until no other transaction that named this is open. SQLite has one writer anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])
