from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("peerlight_courses", "0004_unsent_texts"),
    ]

    operations = [
        migrations.AddField(
            model_name="activity",
            name="holds_key_since",
            field=models.DateTimeField(editable=False, null=True),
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
                    ("upgrade", "Regraded by an upgrade of Peerlight"),
                    ("matched", "Matched an account with a place on the roster"),
                    ("password-link", "Made a link to reset the password"),
                ],
                max_length=20,
            ),
        ),
    ]
