"""Which asking of a question a report is about."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import Http404
from django.urls import reverse

from peerlight.courses.models import Activity, Question
from peerlight.courses.models.activity_kinds import ACTIVITY_KINDS
from peerlight.courses.questions.editions import editions_of, numbered
from tmpi_curation.counting.askings import Asking, askings_of, unassigned
from tmpi_curation.kinds import LIVE_QUESTION, PEER_QUESTION


class Chosen(NamedTuple):
    asking: Asking
    among: list[Asking]


def activities_asking(questions: Iterable[Question]) -> QuerySet[Activity]:
    rows = Activity.objects.filter(question__in=questions, kind__in=ACTIVITY_KINDS)
    return rows.select_related("assignment", "question__figures").order_by("pk")


def is_quiz(asking: Asking) -> bool:
    return bool(asking.activity and asking.activity.kind not in (PEER_QUESTION.name, LIVE_QUESTION.name))


def is_assigned(asking: Asking) -> bool:
    return bool(asking.activity and not (asking.activity.is_removed or asking.activity.assignment.is_archived))


def has_own_report(asking: Asking) -> bool:
    """Answers without explanations do, for the current choices."""
    return is_quiz(asking) and is_assigned(asking) and asking.edition.is_current


def report_url(asking: Asking) -> str:
    activity, course_id = asking.activity, asking.question.course_id
    if activity and has_own_report(asking):
        return reverse(activity.behaviour.report_url_name, args=[course_id, activity.pk])
    query = ({"activity": activity.pk} if activity else {}) | {"version": asking.version.number}
    return reverse("peerlight:question_report", args=[course_id, asking.question.pk], query=query)


def latest_of(askings: list[Asking]) -> Asking:
    """The last one added that has answers, and with explanations and still assigned if there is such a one."""
    return max(
        reversed(askings), key=lambda each: (each.answered > 0, not is_quiz(each), is_assigned(each), each.finished > 0)
    )


def choose_asking(question: Question, query: Mapping[str, object]) -> Chosen:
    """By `activity`, an id, and `version`, a number. Either may be left out."""
    found = askings_of(list(activities_asking([question])), with_unfinished=True) or unassigned([question])
    wanted = found
    if activity := query.get("activity"):
        wanted = [each for each in found if each.activity and str(each.activity.pk) == activity]
        if not wanted:
            raise Http404
    if number := query.get("version"):
        if not (edition := numbered(editions_of([question.pk])[question.pk], number)):
            raise Http404
        unanswered = Asking(question, latest_of(wanted).activity, edition)
        wanted = [each for each in wanted if each.edition.id == edition.id] or [unanswered]
    asking = latest_of(wanted)
    return Chosen(asking, [each for each in found if each.answered or is_assigned(each) or each is asking])
