import accounts.secrets
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('documents', '0006_search'),
        ('workflow', '0001_purposes_and_leftovers'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='ArrivalReceipt',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name='Mailbox',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('priority', models.SmallIntegerField(choices=[(10, 'High'), (0, 'Normal'), (-10, 'Low')], default=0)),
                ('split', models.BooleanField(default=True)),
                ('is_active', models.BooleanField(default=True)),
                ('next_check_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('checked_at', models.DateTimeField(null=True)),
                ('problem', models.TextField(blank=True)),
                ('sign_in', models.CharField(choices=[('password', 'Any IMAP server, with a password'), ('microsoft', 'Microsoft 365'), ('google', 'Gmail')], default='password', max_length=16)),
                ('username', models.CharField(max_length=320)),
                ('host', models.CharField(blank=True, max_length=255)),
                ('port', models.PositiveIntegerField(blank=True, null=True)),
                ('security', models.CharField(choices=[('tls', 'TLS (port 993)'), ('starttls', 'STARTTLS (port 143)'), ('none', 'None (a server on this machine)')], default='tls', max_length=8)),
                ('password', accounts.secrets.EncryptedTextField(blank=True)),
                ('tenant', models.CharField(blank=True, max_length=255)),
                ('client_id', models.CharField(blank=True, max_length=255)),
                ('client_secret', accounts.secrets.EncryptedTextField(blank=True)),
                ('refresh_token', accounts.secrets.EncryptedTextField(blank=True)),
                ('access_token', accounts.secrets.EncryptedTextField(blank=True)),
                ('token_expires_at', models.DateTimeField(null=True)),
                ('folder', models.CharField(default='INBOX', max_length=255)),
                ('move_to', models.CharField(blank=True, max_length=255)),
                ('since', models.DateField(default=django.utils.timezone.localdate)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('uid_validity', models.BigIntegerField(null=True)),
                ('last_uid', models.BigIntegerField(default=0)),
                ('first_new_uid', models.BigIntegerField(default=0)),
                ('created_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('document_type', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.documenttype')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='MailRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('sender', models.CharField(blank=True, max_length=320)),
                ('subject', models.CharField(blank=True, max_length=255)),
                ('ignore', models.BooleanField(default=False)),
                ('priority', models.SmallIntegerField(blank=True, choices=[(10, 'High'), (0, 'Normal'), (-10, 'Low')], null=True)),
                ('document_type', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.documenttype')),
                ('mailbox', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='workflow.mailbox')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='WatchedFolder',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('priority', models.SmallIntegerField(choices=[(10, 'High'), (0, 'Normal'), (-10, 'Low')], default=0)),
                ('split', models.BooleanField(default=True)),
                ('is_active', models.BooleanField(default=True)),
                ('next_check_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('checked_at', models.DateTimeField(null=True)),
                ('problem', models.TextField(blank=True)),
                ('path', models.CharField(max_length=255, unique=True)),
                ('first_seen', models.JSONField(default=dict)),
                ('created_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('document_type', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='documents.documenttype')),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
