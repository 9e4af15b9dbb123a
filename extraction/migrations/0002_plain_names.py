from django.db import migrations

MODELS = {
    "Lesson": "ConfirmedDocument",
    "Profile": "ExtractionContext",
    "Sample": "TrainingSample",
    "Comparison": "VersionComparison",
    "Policy": "ModelPolicy",
}
FIELDS = [
    ("confirmeddocument", "digest", "summary"),
    ("confirmeddocument", "is_news", "was_corrected"),
    ("extractioncontext", "last_lesson", "last_confirmed"),
    ("modelversion", "last_lesson", "last_confirmed"),
    ("modelversion", "lesson_counts", "confirmed_counts"),
]


class Migration(migrations.Migration):
    dependencies = [("extraction", "0001_initial")]

    operations = [
        # Their conditions name columns that are renamed. The next migration makes them again.
        migrations.RemoveIndex("lesson", "lessons_with_news"),
        migrations.RemoveIndex("lesson", "unstudied"),
        *(migrations.RenameModel(old, new) for old, new in MODELS.items()),
        *(migrations.RenameField(*names) for names in FIELDS),
    ]
