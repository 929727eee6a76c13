"""When grades are sent to the LMS, and which have been sent for one person."""

from collections.abc import Collection

from peerlight.courses.models import Assignment, Course, Member
from peerlight.jobs.queueing import enqueue, enqueue_all
from peerlight.lti.grades.kinds import SEND_GRADES
from peerlight.lti.models import Column, LmsMember, Score
from peerlight.lti.models.connected import has_lms


def queue_grades(assignment: Assignment, member_ids: Collection[int] | None) -> None:
    if has_lms(assignment.course_id):
        enqueue(SEND_GRADES, assignment.pk)


def catch_up_on_grades(course: Course) -> None:
    """The outbox passes over those who have left, so it is behind for anyone who comes back."""
    if has_lms(course.pk):
        enqueue_all(SEND_GRADES, Column.objects.filter(lms_course=course.pk).values_list("assignment", flat=True))


def personal_data(member: Member) -> dict[str, object]:
    person = LmsMember.objects.filter(member=member).first()
    if person is None:
        return {}
    scores = Score.objects.filter(person=person, state=Score.State.SENT)
    sent = [
        {"assignment": title, "percent": p} for title, p in scores.values_list("column__assignment__title", "percent")
    ]
    return {"id": person.subject, "grades_sent": sent}
