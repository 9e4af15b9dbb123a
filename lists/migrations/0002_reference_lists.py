import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_sign_in"),
        ("documents", "0006_search"),
        ("lists", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PendingImport",
            fields=[
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="EntryTotals",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.CharField(blank=True, db_index=True, max_length=32)),
                ("totals", models.JSONField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReferenceList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=64, unique=True)),
                ("columns", models.JSONField(default=list)),
                ("key_columns", models.JSONField(default=list)),
                ("party_columns", models.JSONField(default=dict)),
                ("size", models.PositiveIntegerField(default=0)),
                ("changed_at", models.DateTimeField(null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ListEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200)),
                ("cells", models.JSONField()),
                ("is_retired", models.BooleanField(default=False)),
                ("lead_key", models.CharField(max_length=200)),
                ("name_key", models.CharField(blank=True, max_length=200)),
                ("cut_name_key", models.CharField(blank=True, max_length=200)),
                ("tax_key", models.CharField(blank=True, max_length=200)),
                ("account_key", models.CharField(blank=True, max_length=200)),
                ("search_text", models.TextField(blank=True)),
                (
                    "list",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="lists.referencelist",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["list", "lead_key"], name="entries_by_lead_key"),
                    models.Index(fields=["list", "name_key"], name="entries_by_name_key"),
                    models.Index(fields=["list", "cut_name_key"], name="entries_by_cut_name_key"),
                    models.Index(fields=["list", "tax_key"], name="entries_by_tax_key"),
                    models.Index(fields=["list", "account_key"], name="entries_by_account_key"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("list", "key"), name="one_entry_per_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="ChosenEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("asked", models.CharField(blank=True, max_length=32)),
                ("key", models.CharField(blank=True, max_length=200)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.document",
                    ),
                ),
                (
                    "list",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="lists.referencelist",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("list", "asked"), name="one_choice")
                ],
            },
        ),
    ]
