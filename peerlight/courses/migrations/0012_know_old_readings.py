"""Files are now read better, and importing one again must still find the questions that it gave before."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("peerlight_courses", "0011_credit_for_explaining")]

    operations = [
        migrations.AddField("question", "has_old_reading", models.BooleanField(default=True, editable=False)),
        migrations.AlterField("question", "has_old_reading", models.BooleanField(default=False, editable=False)),
    ]
