"""Changes no grade: it names what was so already."""

from itertools import groupby, pairwise
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def choice_ids(version: Any) -> set[int]:
    return {choice["id"] for choice in version.wording}


def describe(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    alias = schema_editor.connection.alias
    versions = apps.get_model("peerlight_courses", "QuestionVersion").objects.using(alias)
    choices = apps.get_model("peerlight_courses", "Choice").objects.using(alias)
    correct = set(choices.filter(is_correct=True).values_list("pk", flat=True))
    edited = versions.filter(question__latest__number__gt=1).only("question", "number", "wording", "meaning", "marking")
    rows = list(edited.order_by("question", "number"))
    for _question, group in groupby(rows, lambda version: version.question_id):
        history = list(group)
        for earlier, later in pairwise(history):
            later.meaning = earlier.meaning if choice_ids(earlier) & choice_ids(later) else later.number
        newest = {version.meaning: version for version in history}
        for version in history:
            # Its key moved to a choice that it never offered, which gave every answer to it full credit.
            if not choice_ids(version) & correct and choice_ids(newest[version.meaning]) & correct:
                version.marking = "all"
    versions.bulk_update(rows, ["meaning", "marking"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("peerlight_courses", "0002_marking_and_meaning_of_versions")]

    operations = [migrations.RunPython(describe, migrations.RunPython.noop)]
