"""Where live mode attaches to a course."""

from typing import Any

from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from peerlight.courses.copying.content import Copies
from peerlight.courses.models import Activity, Question, QuestionVersion
from peerlight.courses.plugins import PANELS, TABS, Tab
from peerlight.courses.signals import content_copied, question_saved
from peerlight.courses.web.access import EVERYONE
from tmpi_curation.live.models import Phase
from tmpi_curation.live.rounds import current_round
from tmpi_curation.live.wording import keep_wording


@receiver(content_copied)
def leave_lectures_behind(copies: Copies, **kwargs: Any) -> None:
    """An assignment that only records what was asked on the spot would give next term work that it can never finish."""
    if copies.is_whole_course:
        activities = Activity.objects.filter(assignment__course=copies.source, is_removed=False)
        unplanned = activities.filter(live_round__is_unplanned=True)
        lectures = unplanned.exclude(assignment__in=activities.exclude(pk__in=unplanned).values("assignment"))
        for activity, assignment in list(lectures.values_list("pk", "assignment")):
            copies.activities.pop(activity, None)
            if copy := copies.assignments.pop(assignment, None):
                copy.delete()


@receiver(question_saved)
def follow_edit(question: Question, previous: QuestionVersion | None, **kwargs: Any) -> None:
    if previous:
        keep_wording(question, previous)


def editing_notice(context: dict[str, Any]) -> str:
    question = context["question"]
    live = current_round(question.course_id)
    is_live = live and live.phase != Phase.RESULTS and live.activity.question_id == question.pk
    return render_to_string("peerlight/live/editing.html") if is_live else ""


def live_notice(context: dict[str, Any]) -> str:
    """Someone who has just joined by the projector's code lands on the course's page."""
    live = current_round(context["request"].peerlight_member.course_id)
    is_open = live and live.phase != Phase.RESULTS and not live.is_cut_short
    return render_to_string("peerlight/live/notice.html", context | {"live": live}) if is_open else ""


PANELS["edit_question"].append(editing_notice)
PANELS["student_course"].append(live_notice)
TABS.append(Tab(_("Live"), "peerlight:live", EVERYONE, order=35))
