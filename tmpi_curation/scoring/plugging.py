"""Where the text models attach to a course and to the site admin's pages."""

from functools import partial
from typing import Any

from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from peerlight.courses.copying.content import Copies, duplicate
from peerlight.courses.models import Member, Question
from peerlight.courses.plugins import PANELS, PERSONAL_DATA, SITE_TABS, Tab
from peerlight.courses.signals import content_copied, question_saved
from tmpi_curation.models import HintProfile, TextScore
from tmpi_curation.scoring.hints import hints_for
from tmpi_curation.scoring.reference import given_texts


@receiver(question_saved)
def drop_hints(question: Question, **kwargs: Any) -> None:
    """They come from the right answer's explanations, and the key may have changed. The next refit rebuilds them."""
    HintProfile.objects.filter(question=question).delete()


@receiver(content_copied)
def copy_reference_texts(copies: Copies, **kwargs: Any) -> None:
    if copies.is_whole_course:
        for text in given_texts(copies.source.pk).exclude(source__in=given_texts(copies.target.pk).values("source")):
            duplicate(text, course=copies.target)


def hints(context: dict[str, Any]) -> str:
    worded = hints_for(context["attempt"])
    return render_to_string("peerlight/scoring/parts/hints.html", {"hints": worded}) if worded else ""


def text_scores(member: Member) -> list[Any]:
    scores = TextScore.objects.filter(explanation__author=member).order_by("pk")
    rows = scores.values_list("explanation__question__title", "value", "version")
    return [{"question": title, "score": value, "model": version} for title, value, version in rows]


PANELS["own_explanation"].append(hints)
PANELS["course_settings"].append(partial(render_to_string, "peerlight/scoring/parts/course_settings.html"))
PANELS["report_actions"].append(partial(render_to_string, "peerlight/scoring/parts/report_actions.html"))
PERSONAL_DATA["text_scores"] = text_scores
SITE_TABS.append(Tab(_("Text models"), "peerlight:text_models", (), order=30))
