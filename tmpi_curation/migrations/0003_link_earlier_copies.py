from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import migrations


def link_copies(apps: Any, schema_editor: Any) -> None:
    """A copy has its source's author and text. Its source is taken to be the latest such row in another course."""
    explanations = apps.get_model("peerlight_peer", "Explanation").objects
    authors = explanations.filter(origin="earlier").values("author")
    rows = explanations.filter(author__in=authors).select_related("question").order_by("author", "pk")
    for _author, group in groupby(rows.iterator(), attrgetter("author_id")):
        by_text: dict[str, list[Any]] = {}
        for row in group:
            alike = by_text.setdefault(row.text, [])
            sources = [each for each in alike if each.question.course_id != row.question.course_id]
            if row.origin == "earlier" and sources:
                # One student can have written the same words for two questions.
                of_its_question = [each for each in sources if each.question.title == row.question.title]
                row.copied_from = (of_its_question or sources)[-1]
                if row.copied_from.decision == "hidden":
                    row.decision = "hidden"
                row.save(update_fields=["copied_from", "decision"])
            alike.append(row)


class Migration(migrations.Migration):
    dependencies = [("peerlight_peer", "0002_explanation_copied_from")]

    operations = [migrations.RunPython(link_copies, migrations.RunPython.noop)]
