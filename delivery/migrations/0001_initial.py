import django.db.models.deletion
import django.utils.timezone
import documents.models.delivery
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('documents', '0002_hand_over_tables'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # The tables exist already: `documents` made them.
        migrations.SeparateDatabaseAndState(state_operations=[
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
                name='FeedEntry',
                fields=[
                    ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                    ('position', models.PositiveBigIntegerField(null=True, unique=True)),
                    ('event', models.CharField(choices=[('document.approved', 'Approved'), ('document.repaired', 'Repaired'), ('document.rejected', 'Rejected')], max_length=32)),
                    ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                    ('document', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='feed_entries', to='documents.document')),
                    ('value_set', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='documents.valueset')),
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
                    ('entries', models.ManyToManyField(related_name='exports', to='delivery.feedentry')),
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
                    ('entry', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='messages', to='delivery.feedentry')),
                    ('webhook', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='messages', to='delivery.webhook')),
                ],
            ),
            migrations.CreateModel(
                name='Attempt',
                fields=[
                    ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                    ('at', models.DateTimeField(default=django.utils.timezone.now)),
                    ('status_code', models.PositiveSmallIntegerField(null=True)),
                    ('problem', models.CharField(blank=True, max_length=300)),
                    ('message', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='attempts', to='delivery.message')),
                ],
                options={
                    'ordering': ['pk'],
                },
            ),
            migrations.AddIndex(
                model_name='message',
                index=models.Index(fields=['webhook', 'status'], name='documents_m_webhook_76c903_idx'),
            ),
        ]),
        migrations.RenameIndex('message', old_name='documents_m_webhook_76c903_idx', new_name='delivery_me_webhook_7480d2_idx'),
    ]
