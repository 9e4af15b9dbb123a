import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("verification", "0001_initial")]

    # An audit has the id of its document, so the stored keys stay as they are.
    operations = [
        migrations.RemoveConstraint(model_name="recusal", name="one_recusal"),
        migrations.RenameField(model_name="recusal", old_name="audit", new_name="document"),
        migrations.AlterField(
            model_name="recusal",
            name="document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="recusals",
                to="documents.document",
            ),
        ),
        migrations.AddConstraint(
            model_name="recusal",
            constraint=models.UniqueConstraint(
                fields=("document", "person", "saw_values"), name="one_recusal"
            ),
        ),
    ]
