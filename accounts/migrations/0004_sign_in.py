from typing import Any

import accounts.secrets
import django.db.models.deletion
from django.db import migrations, models

from django.core.management import call_command


def create_cache_table(apps: Any, schema_editor: Any) -> None:
    call_command("createcachetable", database=schema_editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0003_end_deactivated_access'),
    ]

    operations = [
        migrations.CreateModel(
            name='GroupMapping',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('group', models.CharField(max_length=300)),
                ('role', models.CharField(choices=[('uploader', 'Uploader'), ('reviewer', 'Reviewer'), ('manager', 'Manager'), ('admin', 'Admin')], max_length=16)),
                ('only_types', models.JSONField(blank=True, default=list)),
            ],
        ),
        migrations.CreateModel(
            name='IdentityProvider',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=40, unique=True)),
                ('issuer', models.CharField(max_length=500)),
                ('client_id', models.CharField(max_length=191, verbose_name='client ID')),
                ('client_secret', accounts.secrets.EncryptedTextField()),
                ('groups_claim', models.CharField(default='groups', max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name='SignInPolicy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('needs_second_factor', models.BooleanField(default=False)),
            ],
        ),
        migrations.DeleteModel(
            name='FailedSignIn',
        ),
        migrations.AddField(
            model_name='user',
            name='role_is_mapped',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='user',
            name='role',
            field=models.CharField(blank=True, choices=[('uploader', 'Uploader'), ('reviewer', 'Reviewer'), ('manager', 'Manager'), ('admin', 'Admin')], max_length=16),
        ),
        migrations.AddField(
            model_name='groupmapping',
            name='provider',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='mappings', to='accounts.identityprovider'),
        ),
        migrations.RunPython(create_cache_table, migrations.RunPython.noop),
    ]
