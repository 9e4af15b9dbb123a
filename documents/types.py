"""Making, changing and deleting document types."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.db import connection, transaction
from django.db.models import ProtectedError
from msgspec.structs import replace

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Conflict, Refused
from documents.locks import take_turns
from documents.models import Definition, DocumentType
from scoring.builtin_types import ADDED_FIELDS, BUILTIN_TYPES
from scoring.rules import check_rules
from scoring.schema import Field, FieldRole, Schema, SchemaError, dump_schema, parse_schema
from scoring.type_changes import MergeConflict, merged_changes, present_paths


def checked_schema(data: Any, earlier: Schema | None = None, *, name: str = "") -> Schema:
    try:
        schema = parse_schema(data, earlier, name=name)
        check_rules(schema)
    except SchemaError as error:
        raise Refused(str(error)) from error
    return schema


@transaction.atomic
def create_type(schema: Schema, *, author: User | None) -> DocumentType:
    take_turns("types")
    if taken := DocumentType.objects.filter(name__iexact=schema.name).first():
        raise Refused(
            f"A document type named {taken.name!r} exists already. Change that one instead."
        )
    if author and author.type_limit:
        author.only_types.append(schema.name)
        author.save(update_fields=["only_types"])
    document_type = DocumentType.objects.create(name=schema.name)
    _define(document_type, schema, version=1, author=author)
    if author:
        log_change(author, f"Created the document type {schema.name}")
    return document_type


@transaction.atomic
def change_type(document_type: DocumentType, schema: Schema, *, author: User) -> None:
    """Add a version. Documents that have values keep the version that those were stored under."""
    if schema.name != document_type.name:
        raise Refused(
            "A type keeps its name, because programs rely on it. Change its label instead."
        )
    take_turns("types")
    document_type.refresh_from_db()
    if schema != document_type.schema:
        version = document_type.definition.version + 1
        _define(document_type, schema, version=version, author=author)
        log_change(author, f"Changed the document type {schema.name} to version {version}")


@transaction.atomic
def save_type(document_type: DocumentType, data: Any, *, author: User) -> None:
    """Change a type to what was sent. Changes made since the `version` in it are kept too."""
    take_turns("types")
    document_type.refresh_from_db()
    current = document_type.definition
    version = data.get("version") if isinstance(data, dict) else None
    if version is None:
        # First read without the others' fields, or a new one could pass for one of them, renamed.
        sent = checked_schema(data, _as_known_to(author, document_type, Schema("")))
        base = _as_known_to(author, document_type, sent)
    else:
        known = {each.version: each for each in document_type.definitions.all()}
        if type(version) is not int or version not in known:
            raise Refused(f"The type {document_type} has no version {version!r}.")
        base = known[version].schema
    schema = checked_schema(data, base)
    if base != current.schema:
        try:
            merged = merged_changes(base, current.schema, schema)
            schema = checked_schema(merged, current.schema)
        except (MergeConflict, Refused) as error:
            cause = f"you both changed {error}." if isinstance(error, MergeConflict) else error
            raise Conflict(
                f"Somebody else has saved this type since you opened it, and the changes clash: "
                f"{cause} Nothing was saved. Open the type again.",
                version=current.version,
            ) from error
    change_type(document_type, schema, author=author)


def _as_known_to(author: User, document_type: DocumentType, sent: Schema) -> Schema:
    """The type less the fields that others added and `sent` lacks: the caller may not know them."""
    versions = list(document_type.definitions.order_by("version"))
    named = present_paths(sent.fields).keys()

    def known(fields: tuple[Field, ...], starts: list[str]) -> Iterator[Field]:
        for field in fields:
            paths = {start + name for start in starts for name in field.names}
            first = next(each for each in versions if paths & each.schema.paths.keys())
            if paths & named or first.version == 1 or first.author_id in (None, author.pk):
                columns = known(field.columns, [f"{path}." for path in paths])
                yield replace(field, columns=tuple(columns))

    return replace(document_type.schema, fields=tuple(known(document_type.schema.fields, [""])))


def new_fields(document_type: DocumentType) -> list[Field]:
    """What the built-in type has gained since this installation made it, and it never had."""
    added = ADDED_FIELDS.get(document_type.name)
    if not added:
        return []
    had = [field for each in document_type.definitions.all() for field in each.schema.fields]
    taken = {key for field in had for key in (field.name.casefold(), field.role)}
    return [field for field in added if taken.isdisjoint((field.name, field.role))]


@transaction.atomic
def accept_new_fields(document_type: DocumentType, *, author: User) -> None:
    take_turns("types")
    document_type.refresh_from_db()
    schema = document_type.schema
    builtin = BUILTIN_TYPES.get(schema.name, schema)

    def fitted(field: Field) -> Field:
        """The fields that it is matched on may have other names here, or be gone."""
        own = (
            schema.field_with(builtin.paths[path].role or FieldRole.NONE) for path in field.match_on
        )
        return replace(field, match_on=tuple(each.name for each in own if each))

    grown = replace(schema, fields=(*schema.fields, *map(fitted, new_fields(document_type))))
    change_type(document_type, checked_schema(dump_schema(grown), schema), author=author)


@transaction.atomic
def delete_type(document_type: DocumentType, *, author: User) -> None:
    """For a type that was made by mistake, and that nothing has used."""
    name = document_type.name
    if name in BUILTIN_TYPES:
        raise Refused(f"The type {name} is built in, so it cannot be deleted.")
    take_turns("types")
    for person in User.objects.all():
        # An empty list would open every type to them.
        if person.only_types == [name]:
            raise Refused(f"The type {name} is the only one that {person} may see.")
        if name in person.only_types:
            person.only_types.remove(name)
            person.save(update_fields=["only_types"])
    try:
        DocumentType.objects.filter(pk=document_type.pk).update(current=None)
        document_type.definitions.all().delete()
        document_type.delete()
    except ProtectedError as error:
        raise Refused(f"The type {name} has been used, so it cannot be deleted.") from error
    log_change(author, f"Deleted the document type {name}")


def install_builtin_types(**signal_arguments: Any) -> None:
    # A migration backwards, or of another app alone, sends the signal too.
    if DocumentType._meta.db_table in connection.introspection.table_names():
        for name, schema in BUILTIN_TYPES.items():
            if not DocumentType.objects.filter(name=name).exists():
                create_type(schema, author=None)


def _define(
    document_type: DocumentType, schema: Schema, *, version: int, author: User | None
) -> None:
    document_type.current = Definition.objects.create(
        document_type=document_type,
        version=version,
        json=msgspec.json.encode(schema).decode(),
        author=author,
    )
    document_type.save(update_fields=["current"])
