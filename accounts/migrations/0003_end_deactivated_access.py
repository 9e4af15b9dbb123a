from typing import Any

from django.db import migrations


def end_access(apps: Any, schema_editor: Any) -> None:
    apps.get_model("accounts", "Token").objects.filter(user__is_active=False).delete()
    apps.get_model("accounts", "User").objects.filter(is_active=False).update(session_salt="ended")


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_email_and_ending_access")]
    operations = [migrations.RunPython(end_access, migrations.RunPython.noop)]
