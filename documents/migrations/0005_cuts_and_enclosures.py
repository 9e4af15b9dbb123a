import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('documents', '0004_roles'),
    ]

    operations = [
        migrations.AddField(
            model_name='batch',
            name='split',
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name='document',
            name='cut_touches',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='document',
            name='fee',
            field=models.DecimalField(decimal_places=6, default=0, max_digits=12),
        ),
        migrations.AddField(
            model_name='document',
            name='machine_cuts',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='document',
            name='problem_dismissed',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='document',
            name='proposed_cuts',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='document',
            name='stored_from_page',
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name='suppliedrecord',
            name='place',
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name='document',
            name='layout',
            field=models.CharField(blank=True, db_index=True, max_length=200),
        ),
        migrations.AlterField(
            model_name='document',
            name='state',
            field=models.CharField(choices=[('reading', 'Reading'), ('splitting', 'Splitting'), ('classifying', 'Classifying'), ('extracting', 'Extracting'), ('routing', 'Routing'), ('teaching', 'Teaching'), ('review', 'To review'), ('second_approval', 'Awaiting second approval'), ('approved', 'Approved'), ('auto_approved', 'Auto-approved'), ('extracted', 'Extracted'), ('taught', 'Taught'), ('rejected', 'Rejected'), ('failed', 'Failed'), ('duplicate', 'Duplicate'), ('split', 'Split'), ('joined', 'Joined again')], default='reading', max_length=16),
        ),
        migrations.CreateModel(
            name='StoredEnclosure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('media_type', models.CharField(max_length=100)),
                ('file', models.CharField(db_index=True, max_length=100)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='enclosures', to='documents.document')),
            ],
        ),
    ]
