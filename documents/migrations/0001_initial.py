import django.db.models.deletion
import django.utils.timezone
import documents.models.delivery
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Definition',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('json', models.TextField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='StepTotals',
            fields=[
                ('step', models.CharField(max_length=32, primary_key=True, serialize=False)),
                ('runs', models.PositiveBigIntegerField(default=0)),
                ('failures', models.PositiveBigIntegerField(default=0)),
                ('seconds', models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=2000, verbose_name='address')),
                ('document_types', models.JSONField(blank=True, default=list)),
                ('allow_private', models.BooleanField(default=False)),
                ('is_active', models.BooleanField(default=True)),
                ('secret', models.CharField(default=documents.models.delivery.new_secret, max_length=100)),
                ('old_secret', models.CharField(blank=True, max_length=100)),
                ('old_secret_until', models.DateTimeField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='WorkerPulse',
            fields=[
                ('name', models.CharField(max_length=100, primary_key=True, serialize=False)),
                ('queue', models.CharField(max_length=16)),
                ('seen_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=200)),
                ('mode', models.CharField(choices=[('review', 'Review'), ('machine_only', 'Machine only'), ('teach', 'Teach')], default='review', max_length=16)),
                ('priority', models.SmallIntegerField(default=0)),
                ('is_test', models.BooleanField(default=False)),
                ('has_predictions', models.BooleanField(default=False)),
                ('extractor', models.CharField(blank=True, max_length=64)),
                ('pinned_version', models.PositiveIntegerField(null=True)),
                ('notes', models.JSONField(default=list)),
                ('is_simulated', models.BooleanField(default=False)),
                ('idempotency_key', models.CharField(blank=True, max_length=255)),
                ('request_digest', models.CharField(blank=True, max_length=64)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('created_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='batches', to=settings.AUTH_USER_MODEL)),
                ('rerun_of', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='reruns', to='documents.batch')),
            ],
        ),
        migrations.CreateModel(
            name='DocumentType',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=64, unique=True)),
                ('current', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.definition')),
            ],
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('sent_as', models.TextField(blank=True)),
                ('reference', models.CharField(blank=True, max_length=255)),
                ('sender', models.TextField(blank=True)),
                ('subject', models.TextField(blank=True)),
                ('file', models.CharField(blank=True, db_index=True, max_length=100)),
                ('sha256', models.CharField(blank=True, db_index=True, max_length=64)),
                ('media_type', models.CharField(blank=True, max_length=100)),
                ('size', models.PositiveBigIntegerField(default=0)),
                ('page_count', models.PositiveIntegerField(default=0)),
                ('first_page', models.PositiveIntegerField(default=1)),
                ('state', models.CharField(choices=[('reading', 'Reading'), ('classifying', 'Classifying'), ('extracting', 'Extracting'), ('routing', 'Routing'), ('teaching', 'Teaching'), ('review', 'To review'), ('approved', 'Approved'), ('auto_approved', 'Auto-approved'), ('extracted', 'Extracted'), ('taught', 'Taught'), ('rejected', 'Rejected'), ('failed', 'Failed'), ('duplicate', 'Duplicate'), ('split', 'Split')], default='reading', max_length=16)),
                ('problem', models.TextField(blank=True)),
                ('type_confidence', models.FloatField(null=True)),
                ('type_unsure', models.BooleanField(default=False)),
                ('layout', models.CharField(blank=True, max_length=200)),
                ('seen_in_training', models.BooleanField(default=False)),
                ('machine_fixed_at', models.DateTimeField(null=True)),
                ('review_seconds', models.FloatField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(db_index=True, null=True)),
                ('erased_at', models.DateTimeField(null=True)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='documents', to='documents.batch')),
                ('duplicate_of', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='duplicates', to='documents.document')),
                ('reviewer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('split_from', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='parts', to='documents.document')),
                ('document_type', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='documents', to='documents.documenttype')),
            ],
        ),
        migrations.AddField(
            model_name='definition',
            name='document_type',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='definitions', to='documents.documenttype'),
        ),
        migrations.AddField(
            model_name='batch',
            name='document_type',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='batches', to='documents.documenttype'),
        ),
        migrations.CreateModel(
            name='FeedEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveBigIntegerField(null=True, unique=True)),
                ('event', models.CharField(choices=[('document.approved', 'Approved'), ('document.repaired', 'Repaired'), ('document.rejected', 'Rejected')], max_length=32)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('document', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='feed_entries', to='documents.document')),
            ],
        ),
        migrations.CreateModel(
            name='Export',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('type_name', models.CharField(blank=True, max_length=64)),
                ('documents', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='exports', to=settings.AUTH_USER_MODEL)),
                ('entries', models.ManyToManyField(related_name='exports', to='documents.feedentry')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('step', models.CharField(max_length=32)),
                ('queue', models.CharField(max_length=16)),
                ('subject', models.CharField(blank=True, max_length=100)),
                ('rank', models.BigIntegerField(default=0)),
                ('free_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('holder', models.CharField(blank=True, max_length=100)),
                ('claims', models.PositiveIntegerField(default=0)),
                ('failures', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('batch', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='documents.batch')),
                ('document', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='documents.document')),
            ],
        ),
        migrations.CreateModel(
            name='Message',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('message_id', models.CharField(default=documents.models.delivery.new_message_id, max_length=32)),
                ('status', models.CharField(choices=[('waiting', 'Waiting'), ('delivered', 'Delivered'), ('failed', 'Failed'), ('withdrawn', 'Withdrawn')], default='waiting', max_length=16)),
                ('failures', models.PositiveSmallIntegerField(default=0)),
                ('next_try_at', models.DateTimeField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('entry', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='messages', to='documents.feedentry')),
                ('webhook', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='messages', to='documents.webhook')),
            ],
        ),
        migrations.CreateModel(
            name='Attempt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('status_code', models.PositiveSmallIntegerField(null=True)),
                ('problem', models.CharField(blank=True, max_length=300)),
                ('message', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='attempts', to='documents.message')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='StoredPage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('width', models.FloatField()),
                ('height', models.FloatField()),
                ('data', models.BinaryField()),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='stored_pages', to='documents.document')),
            ],
        ),
        migrations.CreateModel(
            name='SuppliedRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stage', models.CharField(max_length=8)),
                ('file', models.TextField()),
                ('fields', models.JSONField()),
                ('scope', models.JSONField(null=True)),
                ('type_confidence', models.FloatField(null=True)),
                ('source', models.CharField(max_length=64)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='unmatched', to='documents.batch')),
                ('definition', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.definition')),
            ],
        ),
        migrations.CreateModel(
            name='ValueSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stage', models.CharField(choices=[('machine', 'Machine'), ('final', 'Final'), ('truth', 'Truth')], max_length=8)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('fields', models.JSONField()),
                ('scope', models.JSONField(null=True)),
                ('type_confidence', models.FloatField(null=True)),
                ('source', models.CharField(max_length=64)),
                ('model_version', models.PositiveIntegerField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('definition', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.definition')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='value_sets', to='documents.document')),
            ],
        ),
        migrations.AddField(
            model_name='feedentry',
            name='value_set',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='documents.valueset'),
        ),
        migrations.AddField(
            model_name='document',
            name='final',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='documents.valueset'),
        ),
        migrations.AddField(
            model_name='document',
            name='machine',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='documents.valueset'),
        ),
        migrations.AddField(
            model_name='document',
            name='truth',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='documents.valueset'),
        ),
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
        ),
        migrations.AddConstraint(
            model_name='definition',
            constraint=models.UniqueConstraint(fields=('document_type', 'version'), name='one_definition_per_version'),
        ),
        migrations.AddConstraint(
            model_name='batch',
            constraint=models.UniqueConstraint(condition=models.Q(('idempotency_key', ''), _negated=True), fields=('created_by', 'idempotency_key'), name='one_batch_per_idempotency_key'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['queue', 'rank', 'id'], name='documents_j_queue_14d82d_idx'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['step', 'subject'], name='documents_j_step_a59567_idx'),
        ),
        migrations.AddConstraint(
            model_name='storedpage',
            constraint=models.UniqueConstraint(fields=('document', 'number'), name='one_page_per_number'),
        ),
        migrations.AddConstraint(
            model_name='valueset',
            constraint=models.UniqueConstraint(fields=('document', 'stage', 'revision'), name='one_set_per_revision'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['batch', 'state'], name='documents_d_batch_i_58a68d_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['state', 'created_at'], name='documents_d_state_efb343_idx'),
        ),
        migrations.AddIndex(
            model_name='message',
            index=models.Index(fields=['webhook', 'status'], name='documents_m_webhook_76c903_idx'),
        ),
        migrations.AddIndex(
            model_name='outcome',
            index=models.Index(fields=['source', 'model_version', 'reviewer', 'document_type'], name='documents_o_source_9595e4_idx'),
        ),
    ]
