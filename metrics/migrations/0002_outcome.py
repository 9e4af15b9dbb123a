import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('documents', '0002_hand_over_tables'),
        ('metrics', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # The tables exist already: `documents` made them.
        migrations.SeparateDatabaseAndState(state_operations=[
            migrations.CreateModel(
                name='Outcome',
                fields=[
                    ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='outcome', serialize=False, to='documents.document')),
                    ('model_version', models.PositiveIntegerField(null=True)),
                    ('source', models.CharField(blank=True, max_length=64)),
                    ('state', models.CharField(max_length=16)),
                    ('at', models.DateTimeField()),
                    ('truth', models.CharField(blank=True, choices=[('', 'None'), ('gold', 'Gold'), ('audit', 'Audit'), ('review', 'Review')], max_length=8)),
                    ('lowest_confidence', models.FloatField(null=True)),
                    ('values', models.PositiveIntegerField(default=0)),
                    ('errors', models.PositiveIntegerField(default=0)),
                    ('delivered_errors', models.PositiveIntegerField(null=True)),
                    ('facts', models.BinaryField()),
                    ('touches', models.BinaryField(default=b'')),
                    ('edits', models.BinaryField(default=b'')),
                    ('edit_seconds', models.BinaryField(default=b'')),
                    ('causes', models.BinaryField(default=b'')),
                    ('amount_gaps', models.BinaryField(default=b'')),
                    ('confidences', models.BinaryField(default=b'')),
                    ('machine_value', models.BinaryField(default=b'')),
                    ('machine_text', models.BinaryField(default=b'')),
                    ('machine_position', models.BinaryField(default=b'')),
                    ('final_value', models.BinaryField(default=b'')),
                    ('final_text', models.BinaryField(default=b'')),
                    ('final_position', models.BinaryField(default=b'')),
                    ('batch', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='documents.batch')),
                    ('document_type', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='documents.documenttype')),
                    ('filed_as', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='documents.documenttype')),
                    ('reviewer', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to=settings.AUTH_USER_MODEL)),
                ],
                options={
                    'indexes': [models.Index(fields=['source', 'model_version', 'reviewer', 'document_type'], name='documents_o_source_9595e4_idx')],
                },
            ),
        ]),
        migrations.RenameIndex('outcome', old_name='documents_o_source_9595e4_idx', new_name='metrics_out_source_4cea69_idx'),
    ]
