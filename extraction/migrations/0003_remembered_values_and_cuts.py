import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('documents', '0005_cuts_and_enclosures'),
        ('extraction', '0002_plain_names'),
    ]

    operations = [
        migrations.CreateModel(
            name='CompanyProfile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('names', models.JSONField(default=list)),
                ('tax_ids', models.JSONField(default=list)),
                ('accounts', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='ConfirmedCuts',
            fields=[
                ('file', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='documents.document')),
                ('summary', models.BinaryField()),
                ('confirmed_at', models.DateTimeField(auto_now=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='RememberedValue',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.CharField(max_length=200, unique=True)),
            ],
        ),
        migrations.RenameIndex(
            model_name='confirmeddocument',
            new_name='extraction__documen_e3f84b_idx',
            old_name='extraction__documen_b0bb99_idx',
        ),
        migrations.AddField(
            model_name='modelversion',
            name='learned_from_erased',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='confirmeddocument',
            name='document',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='confirmed', to='documents.document'),
        ),
        migrations.AlterField(
            model_name='extractioncontext',
            name='document',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='context', serialize=False, to='documents.document'),
        ),
        migrations.AlterField(
            model_name='modelversion',
            name='trigger',
            field=models.CharField(choices=[('manager', 'Started by a manager'), ('teaching', 'Started by a teaching batch'), ('reviews', 'Started by new reviews'), ('unreadable', 'Replaces a version that could not be read'), ('outdated', 'Replaces a version that an earlier release trained'), ('erasure', 'Replaces a version that had learned from a deleted document'), ('test_set', 'Replaces a version that had learned from a test set')], max_length=16),
        ),
        migrations.AddIndex(
            model_name='confirmeddocument',
            index=models.Index(condition=models.Q(('was_corrected', True)), fields=['document_type', 'id'], name='corrected_documents'),
        ),
        migrations.AddIndex(
            model_name='confirmeddocument',
            index=models.Index(condition=models.Q(('document__isnull', False), ('summary', None)), fields=['id'], name='unindexed'),
        ),
        migrations.AddField(
            model_name='rememberedvalue',
            name='documents',
            field=models.ManyToManyField(related_name='+', to='documents.document'),
        ),
    ]
