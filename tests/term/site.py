"""The real site, as the people of one course reach it: over HTTP, with a clock that the test moves."""

import csv
import io
import json
from datetime import UTC, datetime

from django.test import Client

from peerlight.courses.course.saving import start_course
from peerlight.courses.models import AuditEntry, Course, Member
from peerlight.jobs.running import due_jobs, run_job
from peerlight.lti.models import Column, LmsCourse, LmsMember, Platform, Score
from tests.classroom import make_user, signed_in
from tmpi_curation.models import Explanation

START = datetime(2031, 3, 3, 9, tzinfo=UTC)


class Clock(datetime):
    """Stands in for the `datetime` that Django's `timezone.now` asks."""

    moment = START

    @classmethod
    def now(cls, tz=None):
        return cls.moment


class Site:
    def __init__(self, names):
        teacher = start_course(Course(title="Mechanics"), make_user())
        self.course_id = teacher.course_id
        # Paused for good, so that the outbox fills and nothing is sent.
        platform = Platform.objects.create(name="LMS", client_id="1", paused_until=START.replace(year=2150))
        lms = LmsCourse.objects.create(course=teacher.course, platform=platform, context_id="1")
        self.students = [Member.objects.create(course=teacher.course, user=make_user(), name=name) for name in names]
        LmsMember.objects.bulk_create(LmsMember(member=m, lms_course=lms, subject=m.name) for m in self.students)
        users = {"teacher": teacher.user, "admin": make_user(is_staff=True, is_superuser=True)}
        users |= {member.name: member.user for member in self.students}
        self.clients: dict[str, Client] = {name: signed_in(user) for name, user in users.items()}

    def request(self, who, method, path, **data):
        url = path if path.startswith("/") else f"/api/courses/{self.course_id}/{path}"
        return getattr(self.clients[who], method)(url, data or None, content_type="application/json")

    def call(self, who, method, path, *, refused=False, **data):
        response = self.request(who, method, path, **data)
        is_as_expected = response.status_code == 409 if refused else response.status_code < 300
        assert is_as_expected, f"{who}: {method} {path} {data} gave {response.status_code} {response.content[:300]}"
        if response.streaming:
            return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))
        found = json.loads(response.content or "null")
        return found["results"] if isinstance(found, dict) and "results" in found else found

    def teach(self, method, path, **data):
        return self.call("teacher", method, path, **data)

    def page(self, who, path, method="get"):
        response = getattr(self.clients[who], method)(f"/courses/{self.course_id}/{path}")
        assert response.status_code < 400, f"{who}: {path} gave {response.status_code}"
        return response.text

    def add_column(self, assignment_id):
        Column.objects.create(lms_course_id=self.course_id, assignment_id=assignment_id, url=f"/{assignment_id}")

    def outbox(self):
        """After the jobs that are due and no others, so a change that nobody announced is missed here too."""
        for job_id in due_jobs().filter(kind="lti_grades").values_list("pk", flat=True):
            run_job(job_id)
        return {
            (a, m): percent for a, m, percent in Score.objects.values_list("column__assignment", "person", "percent")
        }

    def explanation_id(self, text):
        return Explanation.objects.get(text=text, question__course=self.course_id).pk

    def stores_any(self, texts):
        return Explanation.objects.filter(text__in=texts).exists()

    def last_audit_entry(self):
        return AuditEntry.objects.order_by("pk").values_list("pk", flat=True).last() or 0
