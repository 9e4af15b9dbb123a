"""The engine now keeps more of each confirmed document, so a worker goes through them again."""

from typing import Any

from django.db import migrations


def index_again(apps: Any, schema_editor: Any) -> None:
    confirmed = apps.get_model("extraction", "ConfirmedDocument").objects.exclude(document=None)
    if confirmed.update(summary=None):
        apps.get_model("documents", "Job").objects.create(step="index_confirmed", queue="reading")


class Migration(migrations.Migration):
    dependencies = [("extraction", "0004_indexing_jobs")]

    operations = [migrations.RunPython(index_again, migrations.RunPython.noop)]
