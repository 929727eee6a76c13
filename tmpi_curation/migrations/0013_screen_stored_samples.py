"""Samples from a myDALITE file were stored just as a teacher's own, so all get the rules that hold for anyone."""

from typing import Any

from django.db import migrations

from tmpi_curation.text.screening.rules import check_conduct


def withhold_harmful_samples(apps: Any, schema_editor: Any) -> None:
    explanations = apps.get_model("peerlight_peer", "Explanation").objects.using(schema_editor.connection.alias)
    samples = explanations.filter(origin="sample", verdict="passed")
    for pk, text, stem, choices in samples.values_list(
        "pk", "text", "question__latest__stem", "question__latest__wording"
    ):
        if reason := check_conduct(text, stem or "", [choice["text"] for choice in choices or ()]):
            explanations.filter(pk=pk).update(verdict="withheld", withheld_for=reason)


class Migration(migrations.Migration):
    dependencies = [("peerlight_peer", "0012_comparisons")]

    operations = [migrations.RunPython(withhold_harmful_samples, migrations.RunPython.noop)]
