"""Until now a hold did not reach other assignments, so the grades that students already have there stay in view."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone


def date_holds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    activities = apps.get_model("peerlight_courses", "Activity").objects.using(schema_editor.connection.alias)
    activities.exclude(assignment__reveal="finishing").update(holds_key_since=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("peerlight_courses", "0005_holds_on_keys")]

    operations = [migrations.RunPython(date_holds, migrations.RunPython.noop)]
