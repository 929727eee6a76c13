"""All that a site says about its grades, texts and highlights. A release and today's code both run this file."""

import csv
import hashlib
import io
import json
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.test import Client


class Caller:
    """Someone signed in, who calls one course's API."""

    def __init__(self, user, course_id):
        self.client, self.base = Client(SERVER_NAME="localhost"), f"/api/courses/{course_id}/"
        self.client.force_login(user, "settings.backends.AccountBackend")

    def __call__(self, method, path, **data):
        url = path if path.startswith("/") else self.base + path
        response = getattr(self.client, method)(url, data or None, content_type="application/json")
        assert response.status_code < 300, (method, path, response.status_code, response.content)
        if response.streaming:
            return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))
        found = response.json() if response.content else None
        return found["results"] if isinstance(found, dict) and "results" in found else found


def rows(model, *fields):
    return {str(row.pop("pk")): row for row in apps.get_model(model).objects.order_by("pk").values("pk", *fields)}


def report():
    root = Path(settings.MEDIA_ROOT)
    files = sorted(path for path in root.rglob("*") if path.is_file())
    stored = {
        "files": {str(path.relative_to(root)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files},
        "versions": rows("peerlight_courses.QuestionVersion", "number", "stem", "expert_explanation"),
        "explanations": rows("peerlight_peer.Explanation", "text", "rewritten_text", "author", "is_shared", "decision"),
        "models": rows("peerlight_jobs.StoredModel", "kind", "file", "figures", "is_active"),
        "outbox": rows("peerlight_lti.Score", "column__url", "person__subject", "percent", "state"),
    }
    courses = {course.title: _course(course) for course in apps.get_model("peerlight_courses.Course").objects.all()}
    return json.loads(json.dumps(courses | stored))


def questions_of(teacher):
    return {each["title"]: each for each in teacher("get", "questions/")}


def _course(course):
    teacher = Caller(course.members.get(role="teacher").user, course.pk)
    assignments = {each["title"]: each for each in teacher("get", "assignments/")}
    readings = {each["title"]: teacher("get", f"readings/{each['id']}/") for each in teacher("get", "readings/")}
    titles = {each["id"]: title for title, each in assignments.items()}
    students = course.members.filter(role="student", is_active=True).order_by("pk")
    return {
        "members": {each["name"]: each for each in teacher("get", "members/")},
        "questions": questions_of(teacher),
        "assignments": assignments,
        "readings": readings,
        "gradebook": {
            line["name"]: line | {"grades": {titles[each["assignment"]]: each for each in line["grades"]}}
            for line in teacher("get", "gradebook/")
        },
        "grades file": {row["Name"]: row for row in teacher("get", "gradebook/export/")},
        "answers file": {
            f"{row['Name']}, {row['Assignment']}, {row['Activity']}": row for row in teacher("get", "answers/export/")
        },
        "audit": {each["id"]: each for each in teacher("get", "gradebook/changes/")},
        "students": {member.name: _student(member, readings) for member in students},
    }


def _student(member, readings):
    student = Caller(member.user, member.course_id)
    seen = {}
    for attempt in member.attempts.exclude(question=None).filter(activity__is_removed=False).order_by("pk"):
        activity = attempt.activity
        state = student("get", f"{'quiz' if 'quiz' in activity.kind else 'peer'}/{activity.pk}/")
        # How the class moved, and advice, are worked out afresh and are nobody's record.
        for derived in ("choices", "hints"):
            (state["result"] or {}).pop(derived, None)
        state.pop("passages", None)
        seen[f"{activity.assignment}, {activity}"] = state
    return {
        "questions": seen,
        "grades": {each["title"]: [each["points"], each["is_withheld"]] for each in student("get", "assignments/")},
        "highlights": {title: student("get", f"readings/{each['id']}/highlights/") for title, each in readings.items()},
        "data": student("get", "my-data/"),
    }
