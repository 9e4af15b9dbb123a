"""Backups: one ZIP of every table and file, which restores into either kind of database.

It records the migrations that its tables follow, so a later release restores it at that point
and then migrates it forward.
"""

import json
import logging
import os
import shutil
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import msgspec
from django.apps import apps
from django.conf import settings
from django.core.files.base import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import JSONField, Model, TextField
from django.db.models.functions import Cast

from delivery.feed import leave_gap
from documents.models import Document, StoredEnclosure
from touchpoint.commands import CommandError

logger = logging.getLogger(__name__)

FORMAT = 2
MANIFEST = "touchpoint-backup.json"
ROWS_IN_A_PART = 2000
# Storing a file is mostly waiting, for the disk or for S3.
FILES_AT_ONCE = 8
# Page pictures are drawn again, and only the originals that a document names are wanted.
UNLISTED_FOLDERS = {"pages", "originals"}


def write_backup(target: IO[bytes]) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        # Copying takes long, so it is done first, and then again for what changed meanwhile.
        copied = {name for name in _originals() if _write_file(archive, name)}
        absent: set[str] = set()
        while True:
            with _snapshot():
                wanted = _originals()
                copied |= {name for name in wanted - copied if _write_file(archive, name)}
                # A file is deleted only after its row, so one that two views name is truly lost.
                if wanted - copied <= absent:
                    migrations = MigrationExecutor(connection).loader.graph.leaf_nodes()
                    tables = {
                        _table(model): _write_table(archive, model) for model in _models(apps)
                    }
                    break
            absent = wanted - copied
        for name in wanted - copied:
            logger.warning("%s is missing from the file store, and so from the backup.", name)
        _blank_out(archive, {f"files/{name}" for name in copied - wanted})
        # After the tables: a file is stored before the row that names it.
        for name in _stored_files(""):
            _write_file(archive, name)
        manifest = {
            "format": FORMAT,
            "migrations": migrations,
            "tables": tables,
            "secret_key": settings.SECRET_KEY,
        }
        archive.writestr(MANIFEST, json.dumps(manifest))


def restore_backup(source: IO[bytes]) -> None:
    with zipfile.ZipFile(source) as archive:
        manifest = _read_manifest(archive)
        _require_empty()
        if os.environ.get("TOUCHPOINT_SECRET_KEY") not in (None, "", manifest["secret_key"]):
            raise CommandError(
                "This backup was made under another TOUCHPOINT_SECRET_KEY, which its confirmed "
                f"bank accounts and stored passwords need. Use the key in its {MANIFEST}."
            )
        models = _migrate_to([(app, name) for app, name in manifest["migrations"]])
        _restore_files(archive)
        with transaction.atomic(), connection.cursor() as cursor:
            for model in models:
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(_table(model))}")
            for model in models:
                _restore_table(archive, model, manifest["tables"][_table(model)])
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
    key = settings.DATA_DIR / "secret-key"
    if key.exists():
        key.write_text(manifest["secret_key"])
    # Migrations make keyed hashes, and must make them with the key that will be in use.
    settings.SECRET_KEY = manifest["secret_key"]
    call_command("migrate", verbosity=0)
    leave_gap()


@contextmanager
def _snapshot() -> Iterator[None]:
    """One consistent view of the database that does not hold up its writers."""
    if connection.vendor == "sqlite":
        # Django's own transactions take SQLite's write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield


def _models(registry: Any) -> list[type[Model]]:
    models = registry.get_models(include_auto_created=True)
    stored = (model for model in models if model._meta.managed and not model._meta.proxy)
    # After migrations, a registry can hold a many-to-many table under two apps.
    return list({_table(model): model for model in stored}.values())


def _table(model: type[Model]) -> str:
    return model._meta.db_table


def _write_table(archive: zipfile.ZipFile, model: type[Model]) -> dict[str, Any]:
    columns = [field.attname for field in model._meta.concrete_fields]
    # JSON is copied as text, since decoding it would be most of the work.
    as_text = [each.attname for each in model._meta.concrete_fields if isinstance(each, JSONField)]
    selected = [Cast(name, TextField()) if name in as_text else name for name in columns]
    rows = model._base_manager.order_by("pk").values_list(*selected).iterator(ROWS_IN_A_PART)
    parts: list[str] = []
    while part := list(islice(rows, ROWS_IN_A_PART)):
        parts.append(f"tables/{_table(model)}/{len(parts)}.msgpack")
        archive.writestr(parts[-1], msgspec.msgpack.encode(part))
    return {"columns": columns, "as_text": as_text, "parts": parts}


def _restore_table(archive: zipfile.ZipFile, model: type[Model], table: dict[str, Any]) -> None:
    # Plain inserts, because the ORM would put the present time in columns such as `created_at`.
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[column] for column in table["columns"]]
    database, quote = transaction.get_connection(), connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(_table(model))} ({columns}) VALUES ({places})"
    as_text = table.get("as_text", ())  # Format 1 has none.
    to_prepare = [(at, field) for at, field in enumerate(fields) if field.attname not in as_text]
    for part in table["parts"]:
        rows = msgspec.msgpack.decode(archive.read(part))
        for row in rows:
            for at, field in to_prepare:
                row[at] = field.get_db_prep_save(row[at], database)
        database.cursor().executemany(insert, rows)


def _restore_files(archive: zipfile.ZipFile) -> None:
    def restore(name: str) -> None:
        with archive.open(name) as content:
            default_storage.save(name.removeprefix("files/"), File(content))

    with ThreadPoolExecutor(FILES_AT_ONCE) as threads:
        list(threads.map(restore, [n for n in archive.namelist() if n.startswith("files/")]))


def _stored_files(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in files if not name.startswith("."))
    for name in folders:
        if folder + name not in UNLISTED_FOLDERS:
            yield from _stored_files(f"{folder}{name}/")


def _originals() -> set[str]:
    owners = (Document.objects, StoredEnclosure.objects)
    return {
        name for each in owners for name in each.exclude(file="").values_list("file", flat=True)
    }


def _blank_out(archive: zipfile.ZipFile, names: set[str]) -> None:
    """Take back the files of documents that were erased after they were copied."""
    assert archive.fp
    ends = [*(entry.header_offset for entry in archive.filelist[1:]), archive.start_dir]
    for entry, end in zip(archive.filelist, ends, strict=False):
        if entry.filename in names:
            archive.fp.seek(entry.header_offset)
            archive.fp.write(bytes(end - entry.header_offset))
    archive.filelist = [entry for entry in archive.filelist if entry.filename not in names]


def _write_file(archive: zipfile.ZipFile, name: str) -> bool:
    try:
        # Stored as it is: scans and PDFs are compressed already.
        entry = zipfile.ZipInfo(f"files/{name}")
        with default_storage.open(name) as file, archive.open(entry, "w", force_zip64=True) as copy:
            shutil.copyfileobj(file, copy)
    except FileNotFoundError:
        return False
    return True


def _read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    if MANIFEST not in archive.namelist():
        raise zipfile.BadZipFile("it has no manifest")
    manifest = json.loads(archive.read(MANIFEST))
    known = MigrationExecutor(connection).loader.graph.nodes
    if manifest["format"] > FORMAT or any(
        tuple(node) not in known for node in manifest["migrations"]
    ):
        raise CommandError("This backup comes from a later release. Upgrade Touchpoint first.")
    return manifest


def _require_empty() -> None:
    users = apps.get_model(settings.AUTH_USER_MODEL)
    # Whatever else can be stored has an author.
    if _table(users) in connection.introspection.table_names() and users.objects.exists():
        raise CommandError(
            "This installation is not empty. Restore into a new data folder or database."
        )


def _migrate_to(nodes: list[tuple[str, str]]) -> list[type[Model]]:
    """Put the empty database at these migrations, and return its models as they were then."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    wanted = {step for node in nodes for step in graph.forwards_plan(node)}
    if set(executor.loader.applied_migrations) - wanted:
        executor.migrate([(app, None) for app in executor.loader.migrated_apps])
        executor = MigrationExecutor(connection)
    return _models(executor.migrate(nodes).apps)
