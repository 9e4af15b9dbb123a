"""What a manager does with layouts."""

from typing import Any

import msgspec
from django.db import transaction
from django.db.models import ProtectedError

from accounts.changes import log_change
from accounts.models import User
from delivery.layouts.spec import LayoutSpec, parse_spec
from delivery.models import ExportLayout
from documents.errors import Conflict, Refused
from documents.locks import take_turns
from documents.models import DocumentType


def spec_of(layout: ExportLayout) -> LayoutSpec:
    return msgspec.convert(layout.spec, LayoutSpec)


def checked_spec(data: Any) -> LayoutSpec:
    return parse_spec(
        data, (kind.schema for kind in DocumentType.objects.select_related("current"))
    )


def named_layout(name: str) -> ExportLayout:
    if layout := ExportLayout.objects.filter(name__iexact=name).first():
        return layout
    known = ", ".join(ExportLayout.objects.values_list("name", flat=True)) or "none yet"
    raise Refused(f"There is no export layout {name!r}. There are: {known}.")


@transaction.atomic
def save_layout(
    layout: ExportLayout, name: str, data: Any, *, version: int | None, author: User
) -> None:
    """`version` is the one that the change was made to."""
    take_turns("layouts")
    if layout.pk:
        layout.refresh_from_db()
        _check_may_change(layout, author)
        if version not in (None, layout.version):
            raise Conflict("Someone else has changed this layout. Open it again to see how.")
        layout.version += 1
    if ExportLayout.objects.filter(name__iexact=name).exclude(pk=layout.pk).exists():
        raise Refused(f"There is a layout named {name!r} already.")
    layout.name, layout.spec = name, msgspec.to_builtins(checked_spec(data))
    layout.save()
    log_change(author, f"Saved the export layout {name}")


@transaction.atomic
def delete_layout(layout: ExportLayout, author: User) -> None:
    _check_may_change(layout, author)
    try:
        layout.delete()
    except ProtectedError as error:
        raise Conflict("A webhook uses this layout. Give it another first.") from error
    log_change(author, f"Deleted the export layout {layout}")


def _check_may_change(layout: ExportLayout, author: User) -> None:
    if author.type_limit and layout.webhooks.exists():
        raise Refused("A webhook sends other types in this layout, so you cannot change it.")
