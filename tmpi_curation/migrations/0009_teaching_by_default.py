from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def move_to_the_new_default(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Each night's refit stored the old default for every course, so finding it there tells of no choice."""
    rankings = apps.get_model("peerlight_peer", "CourseRanking").objects.using(schema_editor.connection.alias)
    rankings.filter(policy="adaptive").update(policy="teaching")


def move_back(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    rankings = apps.get_model("peerlight_peer", "CourseRanking").objects.using(schema_editor.connection.alias)
    rankings.filter(policy="teaching").update(policy="adaptive")


class Migration(migrations.Migration):
    dependencies = [("peerlight_peer", "0008_soundness")]

    operations = [
        migrations.AlterField(
            model_name="courseranking", name="policy", field=models.CharField(default="teaching", max_length=20)
        ),
        migrations.RunPython(move_to_the_new_default, move_back),
    ]
