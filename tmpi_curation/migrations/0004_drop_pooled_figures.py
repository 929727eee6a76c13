"""Figures that pooled a question's askings and versions are dropped. The jobs make them anew."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone


def drop_pooled_figures(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    def rows(name: str) -> Any:
        return apps.get_model("peerlight_peer", name).objects.using(schema_editor.connection.alias)

    rows("Pool").filter(question__is_assignable=True).update(moves=[])
    rows("QuestionFigures").delete()
    rows("Reasoning").delete()
    rows("CourseFigures").update(is_stale=True, rests_until=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("peerlight_peer", "0003_link_earlier_copies")]

    operations = [migrations.RunPython(drop_pooled_figures, migrations.RunPython.noop)]
