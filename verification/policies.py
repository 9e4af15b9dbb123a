"""A type's settings for audits, auto-approval and the second approval."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Refused
from documents.models import DocumentType
from scoring.rules import check_condition
from scoring.schema import Schema, SchemaError
from verification.models import AutoApproval, TypePolicy


def policy_of(document_type_id: int) -> TypePolicy:
    try:
        return TypePolicy.objects.get(pk=document_type_id)
    except TypePolicy.DoesNotExist:
        return TypePolicy(pk=document_type_id)


def path_titles(schema: Schema) -> dict[str, str]:
    """The title of each field, table and column, by its path."""
    paths = {}
    for field in schema.fields:
        paths[field.name] = field.title
        paths |= {
            f"{field.name}.{column.name}": f"{field.title}: {column.title}"
            for column in field.columns
        }
    return paths


@transaction.atomic
def change_policy(
    document_type: DocumentType, changes: dict[str, Any], *, author: User
) -> TypePolicy:
    TypePolicy.objects.get_or_create(pk=document_type.pk)
    policy = TypePolicy.objects.select_for_update().get(pk=document_type.pk)
    changes = {name: value for name, value in changes.items() if getattr(policy, name) != value}
    for name, value in changes.items():
        setattr(policy, name, value)
    known = document_type.schema.paths.keys()
    named = changes.get("thresholds", {}).keys() - {TypePolicy.ANY_FIELD}
    for path in {*named, *changes.get("target_fields", ())} - known:
        raise Refused(f"The field {path!r} is not in the type {document_type.name!r}.")
    if condition := changes.get("second_approval"):
        try:
            check_condition(condition, document_type.schema)
        except SchemaError as error:
            raise Refused(str(error)) from error
    if policy.approves and not policy.audit_rate:
        raise Refused("Auto-approval needs audits: they are its only check. Raise the audit rate.")
    if policy.auto_approval == AutoApproval.FIXED and not policy.thresholds:
        raise Refused("Fixed thresholds need a least confidence for at least one field.")
    if policy.approves and changes.keys() & {"auto_approval", "trust_e_invoices"}:
        policy.turned_on_at, policy.stopped_because = timezone.now(), ""
    policy.save()
    if changes:
        told = ", ".join(f"{name.replace('_', ' ')} to {value}" for name, value in changes.items())
        log_change(author, f"For {document_type.name}, set {told}")
    return policy
