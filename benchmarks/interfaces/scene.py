"""The people and rows of a built course that the timed operations act on."""

from functools import cache
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.db.models import CharField, Count, Value
from django.db.models.functions import Concat

from benchmarks.interfaces import files
from benchmarks.interfaces.school import Size, course_of, work
from highlights.models import Highlight
from highlights.readings.importing import start_upload
from peerlight.courses.library.imports import start_import
from peerlight.courses.models import Question
from peerlight.courses.models.courses import counted
from peerlight.courses.questions.saving import draft_of
from peerlight.lti.messages import keys
from peerlight.lti.models import LmsCourse, Platform
from tests.peerlight.lti.lms import AGS, INSTRUCTOR, LEARNER, Lms


@cache
def stand_in_lms() -> Any:
    """The tests' own, on a loopback port."""
    lms, published = Lms(), keys.key_set()
    lms.tool_keys, lms.roster_page_size = lambda: published, 1000
    return lms


class Scene:
    """`student` has done everything, and `newcomer` nothing. The assignment is the latest, which is still open."""

    def __init__(self, size: Size) -> None:
        self.size, self.course = size, course_of(size)
        course, members = self.course, self.course.members.order_by("pk")
        self.assignment = course.assignments.filter(title__startswith="Week").latest("due_at")
        activities = self.assignment.live_activities()
        self.peer, self.quiz, self.read = (activities.filter(kind=k).latest("pk") for k in ("peer", "quiz", "reading"))
        self.question, self.reading = self.peer.asked, self.read.assigned_reading.reading
        self.teacher = members.get(role="teacher")
        self.student = members.filter(counted(), pk__lt=members[0].pk + 20).alias(n=Count("attempts")).latest("n")
        self.attempt = self.student.attempts.get(activity=self.peer)
        self.spare = list(course.questions.filter(activities=None).order_by("pk")[:10])
        self.shared = Question.objects.filter(course__title=f"Simulated library {course.pk}").order_by("pk")
        self.users: dict[str, Any] = {
            "student": self.student.user,
            "newcomer": members.get(name="Simulated newcomer").user,
            "teacher": self.teacher.user,
            **{name: User.objects.get(username=f"simulated-{name}") for name in ("admin", "stranger")},
        }
        self.lms = stand_in_lms()
        self.platform = self._connect_lms()
        self.live = course.live_rounds.earliest("pk").activity

    def url_arguments(self) -> dict[str, object]:
        """By the name that the URLs give them. A call can replace any."""
        upload = start_upload(self.course, files.upload("book.md", files.book(self.size)))
        work("import_reading", upload.pk)
        bank = start_import(self.course, files.upload("bank.gift", files.bank(self.size)))
        work("import_questions", bank.pk)
        highlight = Highlight.objects.filter(member=self.student, reading=self.reading).first()
        return {
            "course_id": self.course.pk,
            "assignment_id": self.assignment.pk,
            "activity_id": self.peer.pk,
            "question_id": self.question.pk,
            "member_id": self.student.pk,
            "attempt_id": self.attempt.pk,
            "explanation_id": self.attempt.explanation.pk,
            "section_id": self.student.section_id,
            "reading_id": self.reading.pk,
            "key": highlight.key if highlight else uuid4(),
            "upload_id": upload.pk,
            "import_id": bank.pk,
            "platform_id": self.platform.pk,
            "slug": self.platform.slug,
            "discipline": self.course.discipline,
            "position": 1,
            "name": min(draft_of(self.spare[0]).images),
            "token": self.course.invitations.get(role="student", member=None).token,
        }

    def _connect_lms(self) -> Platform:
        url, course_id = self.lms.url, self.course.pk
        addresses = {"auth_url": f"{url}/auth", "token_url": f"{url}/token", "jwks_url": f"{url}/keys"}
        platforms = Platform.objects.filter(courses=course_id)
        platforms.update(issuer=url, client_id=self.lms.client_id, deployments=["1"], **addresses)
        platforms.update(public_keys=[], keys_fetched_at=None, paused_until=None)
        LmsCourse.objects.filter(pk=course_id).update(
            columns_url=f"{url}/{course_id}/lineitems?type_id=1",
            roster_url=f"{url}/{course_id}/members",
            grade_scopes=[f"{AGS}scope/score", f"{AGS}scope/lineitem"],
        )
        lms_course = LmsCourse.objects.get(pk=course_id)
        lms_course.columns.update(
            url=Concat(
                Value(f"{url}/{course_id}/lineitems/"), "assignment", Value("?type_id=1"), output_field=CharField()
            )
        )
        self.lms.roster = [
            {"user_id": subject, "name": name, "roles": [INSTRUCTOR if role == "teacher" else LEARNER]}
            for subject, name, role in lms_course.people.values_list("subject", "member__name", "member__role")
        ]
        return lms_course.platform
