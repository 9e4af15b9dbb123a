from typing import Any

import msgspec
from django.db import migrations

from scoring.roles import with_roles
from scoring.schema import Schema


def guess_roles(apps: Any, schema_editor: Any) -> None:
    for definition in apps.get_model("documents", "Definition").objects.all():
        schema = with_roles(msgspec.json.decode(definition.json, type=Schema))
        definition.json = msgspec.json.encode(schema).decode()
        definition.save(update_fields=["json"])


def drop_roles(apps: Any, schema_editor: Any) -> None:
    for definition in apps.get_model("documents", "Definition").objects.all():
        schema = msgspec.json.decode(definition.json)
        schema.pop("description", None)
        for top in schema.get("fields", ()):
            for field in (top, *top.get("columns", ())):
                field.pop("role", None)
                field.pop("description", None)
                if field["type"] == "flag":
                    field.update(type="choice", choices=["true", "false"])
        definition.json = msgspec.json.encode(schema).decode()
        definition.save(update_fields=["json"])


class Migration(migrations.Migration):

    dependencies = [
        ('documents', '0003_notices'),
    ]

    operations = [
        migrations.RunPython(guess_roles, drop_roles),
    ]
