from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("peerlight_peer", "0006_regrade_unfinished_answers")]

    operations = [
        migrations.RemoveIndex("explanation", "peerlight_explanation_rested"),
        migrations.RenameField("explanation", "is_rested", "is_set_aside"),
        migrations.AddIndex(
            "explanation",
            models.Index(
                fields=["question"], condition=models.Q(is_set_aside=True), name="peerlight_explanation_aside"
            ),
        ),
        migrations.RenameField("askingcount", "moves", "groups"),
        migrations.RenameField("pool", "imported_moves", "imported_groups"),
        migrations.RenameField("textscore", "company", "scored_with"),
        migrations.RenameField("coursefigures", "rests_until", "next_count_at"),
    ]
