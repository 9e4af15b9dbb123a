from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('documents', '0002_hand_over_tables'),
    ]

    operations = [
        migrations.AddField(
            model_name='valueset',
            name='notices',
            field=models.JSONField(default=list),
        ),
    ]
