"""Getting a process ready to use the installation."""

import fcntl
import gc
import os

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from touchpoint.commands import CommandError
from touchpoint.data_folder import data_folder

MIGRATION_LOCK = 0x70C4_9017
# Reading a document makes tens of thousands of small objects. At Python's default of 700,
# looking for cycles among them took 7% of a worker's time.
OBJECTS_BETWEEN_COLLECTIONS = 30_000


def set_up_django() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    os.environ["DJANGO_SETTINGS_MODULE"] = "touchpoint.settings"
    try:
        django.setup()
    except OSError as error:
        raise CommandError(
            f"The data folder {data_folder()} cannot be used: {error.strerror}."
        ) from error


def open_installation() -> None:
    """Set Django up and bring the database up to date, one process at a time."""
    set_up_django()
    try:
        with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if connection.vendor == "postgresql":
                connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            _migrate()
    except OperationalError as error:
        raise CommandError(f"The database cannot be used: {error}") from error
    finally:
        connection.close()


def _migrate() -> None:
    from documents.types import install_builtin_types

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0)
    else:
        # The first start may have been cut off between the migrations and this.
        install_builtin_types()
