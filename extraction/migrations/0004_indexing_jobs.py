from typing import Any

from django.db import migrations


def rename(old: str, new: str) -> Any:
    def rename_step(apps: Any, schema_editor: Any) -> None:
        for model in ("Job", "StepTotals"):
            apps.get_model("documents", model).objects.filter(step=old).update(step=new)

    return rename_step


class Migration(migrations.Migration):
    dependencies = [("extraction", "0003_remembered_values_and_cuts")]

    operations = [
        migrations.RunPython(rename("study", "index_confirmed"), rename("index_confirmed", "study"))
    ]
