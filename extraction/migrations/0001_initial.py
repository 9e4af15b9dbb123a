import django.db.models.deletion
import django.utils.timezone
import extraction.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('documents', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Policy',
            fields=[
                ('model', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('auto_train', models.BooleanField(default=True)),
                ('auto_publish', models.BooleanField(default=True)),
                ('threshold', models.FloatField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.CharField(max_length=64)),
                ('number', models.PositiveIntegerField()),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('training', 'Training in progress'), ('complete', 'Training complete'), ('failed', 'Training failed'), ('published', 'Published')], default='draft', max_length=16)),
                ('trigger', models.CharField(choices=[('manager', 'Started by a manager'), ('teaching', 'Started by a teaching batch'), ('reviews', 'Started by new reviews'), ('unreadable', 'Replaces a version that could not be read'), ('test_set', 'Replaces a version that had learned from a test set')], max_length=16)),
                ('note', models.TextField(blank=True)),
                ('seed', models.PositiveIntegerField()),
                ('last_lesson', models.BigIntegerField(default=0)),
                ('lesson_counts', models.JSONField(default=dict)),
                ('training_count', models.PositiveIntegerField(default=0)),
                ('test_count', models.PositiveIntegerField(default=0)),
                ('file', models.CharField(blank=True, max_length=150)),
                ('trial_file', models.CharField(blank=True, max_length=150)),
                ('libraries', models.JSONField(default=dict)),
                ('figures', models.JSONField(null=True)),
                ('training_seconds', models.FloatField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('published_at', models.DateTimeField(null=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('definition', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.definition')),
                ('succeeded', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='extraction.modelversion')),
            ],
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('result', models.JSONField(null=True)),
                ('problem', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('rival', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='extraction.modelversion')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comparisons', to='extraction.modelversion')),
            ],
        ),
        migrations.CreateModel(
            name='Profile',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='profile', serialize=False, to='documents.document')),
                ('fingerprint', models.BinaryField()),
                ('content', models.CharField(max_length=32)),
                ('last_lesson', models.BigIntegerField(default=0)),
                ('nearest_similarity', models.FloatField(default=0)),
                ('classifier', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='extraction.modelversion')),
                ('definition', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.definition')),
                ('extractor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='extraction.modelversion')),
            ],
        ),
        migrations.CreateModel(
            name='Sample',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.CharField(db_index=True, max_length=32)),
                ('family', models.CharField(default='', max_length=32)),
                ('is_test', models.BooleanField(default=False)),
                ('extracted', models.JSONField(null=True)),
                ('tallies', models.JSONField(null=True)),
                ('predicted_type', models.CharField(blank=True, max_length=64)),
                ('confidence', models.FloatField(null=True)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='documents.document')),
                ('truth', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='documents.valueset')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='samples', to='extraction.modelversion')),
            ],
        ),
        migrations.CreateModel(
            name='Lesson',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.BigIntegerField(default=extraction.models._new_token)),
                ('fingerprint', models.BinaryField(default=b'')),
                ('content', models.CharField(blank=True, db_index=True, max_length=32)),
                ('digest', models.BinaryField(null=True)),
                ('is_news', models.BooleanField(default=True)),
                ('withdraws', models.BigIntegerField(null=True)),
                ('document', models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='lesson', to='documents.document')),
                ('document_type', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.documenttype')),
                ('values', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.valueset')),
            ],
            options={
                'indexes': [models.Index(fields=['document_type', 'id'], name='extraction__documen_b0bb99_idx'), models.Index(condition=models.Q(('is_news', True)), fields=['document_type', 'id'], name='lessons_with_news'), models.Index(condition=models.Q(('digest', None), ('document__isnull', False)), fields=['id'], name='unstudied')],
            },
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(fields=('model', 'number'), name='one_version_per_number'),
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'published')), fields=('model',), name='one_published_version'),
        ),
        migrations.AddConstraint(
            model_name='comparison',
            constraint=models.UniqueConstraint(fields=('version', 'rival'), name='one_comparison_per_pair'),
        ),
    ]
