"""Where LTI attaches to a course: its signals and its pages."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Assignment, Course, Member
from peerlight.courses.plugins import PANELS, PERSONAL_DATA, SITE_TABS, Tab
from peerlight.courses.signals import grades_changed, roster_changed
from peerlight.jobs.queueing import enqueue, enqueue_all
from peerlight.lti.kinds import SEND_GRADES
from peerlight.lti.launches.visits import CHOOSING
from peerlight.lti.models import Column, LmsCourse, LmsMember, Score

_has_lms: dict[int, bool] = {}


def has_lms(course_id: int) -> bool:
    """A course has an LMS from its start or never, so each process asks once."""
    if course_id not in _has_lms:
        _has_lms[course_id] = LmsCourse.objects.filter(pk=course_id).exists()
    return _has_lms[course_id]


@receiver(post_save, sender=Course)
@receiver(post_save, sender=LmsCourse)
def forget_reused_id(instance: Course | LmsCourse, created: bool, **kwargs: Any) -> None:
    if created:
        _has_lms.pop(instance.pk, None)


@receiver(grades_changed)
def queue_grades(assignment: Assignment, **kwargs: Any) -> None:
    if has_lms(assignment.course_id):
        enqueue(SEND_GRADES, assignment.pk)


@receiver(roster_changed)
def catch_up_on_grades(course: Course, **kwargs: Any) -> None:
    """The outbox passes over those who have left, so it is behind for anyone who comes back."""
    if has_lms(course.pk):
        enqueue_all(SEND_GRADES, Column.objects.filter(lms_course=course.pk).values_list("assignment", flat=True))


def personal_data(member: Member) -> dict[str, Any]:
    person = LmsMember.objects.filter(member=member).first()
    if person is None:
        return {}
    scores = Score.objects.filter(person=person, state=Score.State.SENT)
    sent = [
        {"assignment": title, "percent": p} for title, p in scores.values_list("column__assignment__title", "percent")
    ]
    return {"id": person.subject, "grades_sent": sent}


def _staff_panel(template: str) -> Any:
    def panel(context: dict[str, Any]) -> str:
        request = context["request"]
        member = request.peerlight_member
        if not (member.is_staff and has_lms(member.course_id)):
            return ""
        is_choosing = CHOOSING in request.session and member.is_teacher
        return render_to_string(f"peerlight/lti/parts/{template}.html", context | {"is_choosing": is_choosing})

    return panel


PANELS["course_bar"].append(_staff_panel("course_bar"))
PANELS["assignment_actions"].append(_staff_panel("assignment_actions"))
PERSONAL_DATA["lms"] = personal_data
SITE_TABS.append(Tab(_("LMS"), "peerlight:lti_platforms", (), order=15))
