"""Delivery and metrics take over their tables, with every row."""

import django.db.models.deletion
from django.db import migrations, models

NEW_APPS = {
    "attempt": "delivery",
    "message": "delivery",
    "export": "delivery",
    "feedentry": "delivery",
    "webhook": "delivery",
    "outcome": "metrics",
}


class Migration(migrations.Migration):
    dependencies = [("documents", "0001_initial")]

    operations = [
        *(migrations.AlterModelTable(name, f"{app}_{name}") for name, app in NEW_APPS.items()),
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel(name) for name in NEW_APPS]
        ),
        migrations.CreateModel(
            name="ChangedDocument",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("document", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="documents.document")),
            ],
        ),
    ]
