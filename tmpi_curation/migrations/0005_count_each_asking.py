import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("peerlight_courses", "0001_initial"),
        ("peerlight_peer", "0004_drop_pooled_figures"),
    ]

    operations = [
        migrations.CreateModel(
            name="AskingCount",
            fields=[
                (
                    "activity",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="peerlight_courses.activity",
                    ),
                ),
                ("moves", models.JSONField(help_text="How the class moved, up to the time below.")),
                ("as_of", models.DateTimeField()),
            ],
        ),
        migrations.RenameField(model_name="pool", old_name="moves", new_name="imported_moves"),
        migrations.AlterField(
            model_name="pool",
            name="imported_moves",
            field=models.JSONField(blank=True, default=list, help_text="How imported voters moved."),
        ),
        migrations.RemoveField(model_name="coursefigures", name="taking_part"),
        migrations.RemoveField(model_name="questionfigures", name="by_activity"),
        migrations.AddField(
            model_name="questionfigures",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="peerlight_courses.questionversion"
            ),
        ),
        migrations.AlterField(
            model_name="questionfigures",
            name="first_meetings",
            field=models.JSONField(help_text="How many gave each pair of answers, counting each student once."),
        ),
        migrations.RemoveField(model_name="reasoning", name="has_misled"),
        migrations.AddField(
            model_name="reasoning",
            name="misled_in",
            field=models.JSONField(default=list, help_text="The askings in which one stands out for misleading."),
        ),
        migrations.AlterField(
            model_name="reasoning",
            name="lines",
            field=models.JSONField(help_text="By asking: each line's choice and size, and the ids to quote."),
        ),
        migrations.AlterField(
            model_name="reasoning",
            name="movers",
            field=models.JSONField(help_text="By asking: the explanations that most often changed minds."),
        ),
    ]
