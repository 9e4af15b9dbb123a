import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('delivery', '0003_downloads_of_exports'),
        ('documents', '0004_roles'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='ExportLayout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=64, unique=True)),
                ('spec', models.JSONField()),
                ('version', models.PositiveIntegerField(default=1)),
            ],
        ),
        migrations.AddField(
            model_name='export',
            name='replaced',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='export',
            name='withdrawn',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name='export',
            name='documents',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name='message',
            name='status',
            field=models.CharField(choices=[('waiting', 'Waiting'), ('delivered', 'Delivered'), ('failed', 'Failed'), ('refused', 'Refused'), ('withdrawn', 'Withdrawn')], default='waiting', max_length=16),
        ),
        migrations.CreateModel(
            name='AnswerText',
            fields=[
                ('attempt', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='answer', serialize=False, to='delivery.attempt')),
                ('text', models.TextField()),
                ('value_set', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='documents.valueset')),
            ],
        ),
        migrations.CreateModel(
            name='Booking',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('booked', 'Booked'), ('refused', 'Refused')], max_length=8)),
                ('reference', models.CharField(blank=True, max_length=255)),
                ('message', models.TextField(blank=True)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bookings', to='documents.document')),
                ('value_set', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='booking', to='documents.valueset')),
            ],
        ),
        migrations.AddField(
            model_name='webhook',
            name='layout',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='webhooks', to='delivery.exportlayout'),
        ),
    ]
