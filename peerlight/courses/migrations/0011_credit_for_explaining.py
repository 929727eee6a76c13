from typing import Any

from django.db import migrations, models


def spare_existing_assignments(apps: Any, schema_editor: Any) -> None:
    assignments = apps.get_model("peerlight_courses", "Assignment").objects.using(schema_editor.connection.alias)
    assignments.update(requires_explanation=False, predates_explanation_rule=True)


class Migration(migrations.Migration):
    dependencies = [
        ("peerlight_courses", "0010_verdicts_before_more_time"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="predates_explanation_rule",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="assignment",
            name="requires_explanation",
            field=models.BooleanField(default=True, verbose_name="taking part needs an attempt at explaining"),
        ),
        migrations.AddField(
            model_name="attempt",
            name="credit",
            field=models.CharField(
                blank=True,
                choices=[
                    ("missing", "No attempt at explaining"),
                    ("rewritten", "Earned by a rewrite"),
                    ("granted", "Granted by a teacher"),
                    ("withheld", "Withheld by a teacher"),
                ],
                db_default="",
                default="",
                editable=False,
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="non_attempt",
            field=models.CharField(blank=True, db_default="", default="", editable=False, max_length=30),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("key", "Corrected the key"),
                    ("credit", "Changed whether every answer gets full credit"),
                    ("added", "Added to the assignment"),
                    ("dropped", "Dropped from the assignment"),
                    ("setting", "Changed a setting"),
                    ("extension", "Changed an extension"),
                    ("accommodation", "Changed the extra hours on every deadline"),
                    ("override", "Overrode the grade"),
                    ("excused", "Excused the student"),
                    ("restored", "Went back to the calculated grade"),
                    ("granted", "Granted the credit for taking part"),
                    ("withheld", "Withheld the credit for taking part"),
                    ("upgrade", "Regraded by an upgrade of Peerlight"),
                    ("matched", "Matched an account with a place on the roster"),
                    ("merged", "Merged two places of one student"),
                    ("email", "Changed the email that they sign in with"),
                    ("password-link", "Made a link to reset the password"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("credit", ""), _negated=True), fields=["activity"], name="peerlight_attempt_credit"
            ),
        ),
        migrations.RunPython(spare_existing_assignments, migrations.RunPython.noop),
    ]
