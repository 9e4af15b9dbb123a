from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [('metrics', '0004_unpack_outcomes')]

    operations = [migrations.DeleteModel('PackedOutcome')]
