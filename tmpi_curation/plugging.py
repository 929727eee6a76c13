"""Where peer instruction attaches to a course: its signals, its pages and its settings."""

from typing import Any

from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from peerlight.courses.access import STAFF
from peerlight.courses.extensions import PANELS, SETTINGS_FORMS, TABS, Tab
from peerlight.courses.models import Course, Question
from peerlight.courses.signals import question_saved, roster_changed
from peerlight.jobs.queueing import enqueue
from tmpi_curation.forms import RankingSettingsForm
from tmpi_curation.kinds import REFIT_COURSE, REFIT_QUESTION
from tmpi_curation.samples import sync_samples


@receiver(question_saved)
def follow_question(question: Question, **kwargs: Any) -> None:
    sync_samples(question)
    if question.explanations.exists():
        enqueue(REFIT_QUESTION, question.pk)


@receiver(roster_changed)
def recount(course: Course, **kwargs: Any) -> None:
    enqueue(REFIT_COURSE, course.pk)


PANELS["question_actions"].append(
    lambda context: render_to_string("peerlight/peer/parts/question_actions.html", context)
)
TABS.append(Tab(_("Reports"), "peerlight:reports", STAFF, order=40))
SETTINGS_FORMS.append(RankingSettingsForm.for_course)
