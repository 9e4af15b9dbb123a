"""Give live work back what attached gold took from it, and finish what earlier erasures left."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, Min, OuterRef, Q, TextField
from django.db.models.functions import Cast


def restore_purposes(apps: Any, schema_editor: Any) -> None:
    Batch, Job = apps.get_model("documents", "Batch"), apps.get_model("documents", "Job")
    ValueSet = apps.get_model("documents", "ValueSet")
    FeedEntry = apps.get_model("delivery", "FeedEntry")
    Job.objects.filter(step="forget_batch").delete()
    # Files that were sent before there was splitting stay whole.
    Batch.objects.update(split=False)
    for batch in Batch.objects.filter(mode="review", is_test=True, rerun_of=None):
        # Gold that came with the upload was stored before the machine had extracted anything.
        first = ValueSet.objects.filter(document__batch=batch).aggregate(
            gold=Min("pk", filter=Q(source="gold")), extracted=Min("pk", filter=Q(source="built-in"))
        )
        came_later = first["gold"] and first["extracted"] and first["gold"] > first["extracted"]
        was_used_as_test = Batch.objects.filter(rerun_of=batch).exists()
        has_delivered = FeedEntry.objects.filter(document__batch=batch).exists()
        if has_delivered or (came_later and not was_used_as_test):
            Batch.objects.filter(pk=batch.pk).update(is_test=False)
            Job.objects.create(step="restore_live_work", queue="reading", batch=batch)
            apps.get_model("accounts", "Change").objects.create(
                description=f"Made batch {batch.pk} live work again, as it was when it was uploaded"
            )


def remembered_in(data: Any) -> Any:
    if isinstance(data, dict) and data.get("source") == "memory" and data.get("value"):
        yield data["value"][:200]
    for inner in data.values() if isinstance(data, dict) else data:
        if isinstance(inner, dict | list):
            yield from remembered_in(inner)


def follow_leftovers(apps: Any, schema_editor: Any) -> None:
    Document, Job = apps.get_model("documents", "Document"), apps.get_model("documents", "Job")
    RememberedValue = apps.get_model("extraction", "RememberedValue")
    borrowers: dict[str, set[int]] = {}
    for rows, column in (
        (apps.get_model("documents", "ValueSet").objects.filter(stage="machine"), "fields"),
        (apps.get_model("verification", "Review").objects, "fields"),
        (apps.get_model("extraction", "TrainingSample").objects, "extracted"),
    ):
        likely = rows.annotate(text=Cast(column, TextField())).filter(text__contains='"memory"')
        for document, fields in likely.values_list("document", column).iterator():
            for text in remembered_in(fields):
                borrowers.setdefault(text, set()).add(document)
    has_erased = Document.objects.exclude(erased_at=None).exists()
    for text, documents in borrowers.items():
        value, _ = RememberedValue.objects.get_or_create(text=text)
        value.documents.add(*documents)
        if has_erased:
            Job.objects.create(step="take_back_value", queue="delivery", subject=str(value.pk))
    remaining = Document.objects.filter(batch=OuterRef("batch"), erased_at=None)
    apps.get_model("documents", "SuppliedRecord").objects.filter(~Exists(remaining)).delete()
    # An empty database may have been pointed at another installation's files by mistake.
    if Document.objects.exists():
        Job.objects.create(step="delete_stray_files", queue="delivery")


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("delivery", "0001_initial"),
        ("documents", "0006_search"),
        ("extraction", "0004_indexing_jobs"),
        ("verification", "0002_recusal_names_the_document"),
    ]

    operations = [
        migrations.RunPython(restore_purposes, migrations.RunPython.noop),
        migrations.RunPython(follow_leftovers, migrations.RunPython.noop),
    ]
