import django.db.models.deletion
import django.utils.timezone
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
            name='Decision',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='decision', serialize=False, to='documents.document')),
                ('passed', models.BooleanField()),
                ('reasons', models.JSONField()),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Retention',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('days', models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='TypePolicy',
            fields=[
                ('document_type', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='policy', serialize=False, to='documents.documenttype')),
                ('audit_rate', models.FloatField(default=0.05)),
                ('auto_approval', models.CharField(choices=[('off', 'Off'), ('target', 'By target'), ('fixed', 'By fixed thresholds')], default='off', max_length=8)),
                ('target', models.FloatField(default=0.99)),
                ('thresholds', models.JSONField(default=dict)),
                ('amount_ceiling', models.DecimalField(decimal_places=2, max_digits=15, null=True)),
                ('turned_on_at', models.DateTimeField(null=True)),
                ('stopped_because', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='Audit',
            fields=[
                ('held_until', models.DateTimeField(null=True)),
                ('version', models.PositiveIntegerField(default=0)),
                ('last_request', models.CharField(blank=True, max_length=64)),
                ('fields', models.JSONField(null=True)),
                ('seconds', models.FloatField(null=True)),
                ('is_open', models.BooleanField(default=True)),
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='audit', serialize=False, to='documents.document')),
                ('rate', models.FloatField()),
                ('disputed', models.BooleanField(default=False)),
                ('own_errors', models.PositiveIntegerField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('keyed_at', models.DateTimeField(null=True)),
                ('settled_at', models.DateTimeField(null=True)),
                ('auditor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('definition', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.definition')),
                ('holder', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('settled_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(choices=[('claimed', 'Opened'), ('released', 'Put back'), ('skipped', 'Skipped'), ('passed', 'Passed to a manager'), ('approved', 'Approved'), ('reopened', 'Reopened'), ('rejected', 'Rejected'), ('split', 'Split')], max_length=16)),
                ('note', models.TextField(blank=True)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='review_events', to='documents.document')),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Recusal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('saw_values', models.BooleanField()),
                ('audit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='recusals', to='verification.audit')),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('held_until', models.DateTimeField(null=True)),
                ('version', models.PositiveIntegerField(default=0)),
                ('last_request', models.CharField(blank=True, max_length=64)),
                ('fields', models.JSONField(null=True)),
                ('seconds', models.FloatField(null=True)),
                ('is_open', models.BooleanField(default=True)),
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='review', serialize=False, to='documents.document')),
                ('priority', models.SmallIntegerField(default=0)),
                ('queued_at', models.DateTimeField()),
                ('for_manager', models.BooleanField(default=False)),
                ('holder', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='ReviewDate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('field', models.CharField(max_length=64)),
                ('day', models.DateField()),
                ('review', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='dates', to='verification.review')),
            ],
        ),
        migrations.CreateModel(
            name='Skip',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('until', models.DateTimeField()),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('review', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='skips', to='verification.review')),
            ],
        ),
        migrations.CreateModel(
            name='SupplierEntry',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='supplier_entry', serialize=False, to='documents.document')),
                ('supplier', models.CharField(max_length=32)),
                ('number', models.CharField(blank=True, max_length=32)),
                ('iban', models.CharField(blank=True, max_length=32)),
                ('confirmed', models.BooleanField(default=False)),
            ],
            options={
                'indexes': [models.Index(fields=['supplier', 'number'], name='verificatio_supplie_fbfad6_idx'), models.Index(fields=['supplier', 'iban'], name='verificatio_supplie_58a21c_idx')],
            },
        ),
        migrations.CreateModel(
            name='TouchPoint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('field', models.CharField(max_length=129)),
                ('row', models.CharField(blank=True, max_length=64)),
                ('old', models.TextField(null=True)),
                ('new', models.TextField(null=True)),
                ('kind', models.CharField(choices=[('add', 'Add'), ('update', 'Update'), ('delete', 'Delete')], max_length=8)),
                ('seconds', models.FloatField(null=True)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='touch_points', to='documents.document')),
                ('reviewer', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddIndex(
            model_name='audit',
            index=models.Index(condition=models.Q(('settled_at', None)), fields=['document'], name='unsettled_audits'),
        ),
        migrations.AddConstraint(
            model_name='recusal',
            constraint=models.UniqueConstraint(fields=('audit', 'person', 'saw_values'), name='one_recusal'),
        ),
        migrations.AddIndex(
            model_name='review',
            index=models.Index(condition=models.Q(('is_open', True)), fields=['-priority', 'queued_at', 'document'], name='review_queue'),
        ),
        migrations.AddIndex(
            model_name='reviewdate',
            index=models.Index(fields=['field', 'day', 'review'], name='verificatio_field_488b35_idx'),
        ),
    ]
