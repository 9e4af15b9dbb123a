import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_end_deactivated_access"),
        ("documents", "0006_search"),
        ("lists", "0001_initial"),
        ("verification", "0002_recusal_names_the_document"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ApprovalReminder",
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
                ("last_sent_on", models.DateField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="review",
            name="new_type",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="documents.documenttype",
            ),
        ),
        migrations.AddField(
            model_name="typepolicy",
            name="second_approval",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="typepolicy",
            name="second_approval_for_new_accounts",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="typepolicy",
            name="target_fields",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="typepolicy",
            name="trust_e_invoices",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="typepolicy",
            name="whole_documents",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="review",
            name="queued_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.CreateModel(
            name="Evidence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=64)),
                ("model_version", models.PositiveIntegerField(null=True)),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("gold", "Gold"),
                            ("audit", "Audit"),
                            ("review", "Review"),
                            ("correction", "Correction"),
                        ],
                        max_length=16,
                    ),
                ),
                ("was_auto_approved", models.BooleanField()),
                ("tests_the_extractor", models.BooleanField()),
                ("confidences", models.JSONField()),
                ("counts", models.JSONField()),
                ("reviewer_counts", models.JSONField(null=True)),
                ("scope", models.JSONField(null=True)),
                ("checked_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "definition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="documents.definition",
                    ),
                ),
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.document",
                    ),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lists.sender",
                    ),
                ),
            ],
        ),
        migrations.RenameModel(old_name="Event", new_name="ReviewEvent"),
        migrations.AlterField(
            model_name="reviewevent",
            name="action",
            field=models.CharField(
                choices=[
                    ("claimed", "Opened"),
                    ("released", "Put back"),
                    ("skipped", "Skipped"),
                    ("passed", "Passed to a manager"),
                    ("approved", "Approved"),
                    ("reopened", "Reopened"),
                    ("rejected", "Rejected"),
                    ("split", "Split"),
                    ("joined", "Joined again"),
                    ("unpassed", "Returned to the reviewers"),
                    ("withdrawn", "Withdrawn"),
                    ("returned", "Returned to the queue"),
                    ("discarded", "Left as it was delivered"),
                    ("suggested", "Suggested edits"),
                    ("second_approved", "Gave the second approval"),
                    ("sent_back", "Sent back"),
                    ("refused", "Refused by the receiving system"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="reviewevent",
            name="person",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="returned_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="verification.reviewevent",
            ),
        ),
        migrations.CreateModel(
            name="SecondApproval",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="second_approval",
                        serialize=False,
                        to="documents.document",
                    ),
                ),
                ("fields", models.JSONField()),
                ("source", models.CharField(max_length=16)),
                ("seconds", models.FloatField(null=True)),
                ("because", models.TextField()),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "definition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="documents.definition",
                    ),
                ),
                (
                    "requested_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("request", models.CharField(blank=True, max_length=64)),
                ("edits", models.JSONField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="verification.review",
                    ),
                ),
            ],
        ),
        migrations.DeleteModel(
            name="SupplierEntry",
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                fields=["definition", "source", "id"], name="verificatio_definit_79551a_idx"
            ),
        ),
    ]
