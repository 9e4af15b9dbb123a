from django.db import migrations

FILL = """
INSERT INTO delivery_download (document_id, user_id, value_set_id, is_whole)
SELECT DISTINCT entry.document_id, export.user_id, entry.value_set_id, TRUE
FROM delivery_export_entries link
JOIN delivery_export export ON export.id = link.export_id
JOIN delivery_feedentry entry ON entry.id = link.feedentry_id
WHERE entry.document_id IS NOT NULL AND entry.value_set_id IS NOT NULL
"""


class Migration(migrations.Migration):
    dependencies = [("delivery", "0002_downloads_and_gaps")]
    operations = [migrations.RunSQL(FILL, migrations.RunSQL.noop)]
