"""How long the class and grade pages, the exports and a roster upload take, in a simulated course of two sizes."""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from statistics import median
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.courses import SimulatedCourse, build_course, temporary_site
from benchmarks.report import Report

SIZES = (600, 6000)
QUESTIONS = 100
REPEATS = 5
TARGET_MILLISECONDS = 500


def run(report: Report) -> None:
    temporary_site()
    pages, files = [], []
    for students in SIZES:
        report.progress(f"Building a course of {students} students")
        built = build_course(students, QUESTIONS)
        _set_terms(built)
        pages.append(time_pages(built))
        files.append(time_files(built))
    sizes = [f"{students:,} students" for students in SIZES]
    report.table(
        f"Pages with {QUESTIONS} questions: median ms of {REPEATS} (queries)",
        ["Page", *sizes],
        [[name, *("{:.0f} ({})".format(*each[name]) for each in pages)] for name in pages[0]],
    )
    report.table("Files, in seconds", ["File", *sizes], [[n, *(f"{each[n]:.1f}" for each in files)] for n in files[0]])
    slowest = max(milliseconds for milliseconds, _queries in pages[-1].values())
    report.check("slowest page", f"{slowest:.0f} ms", f"under {TARGET_MILLISECONDS} ms", slowest < TARGET_MILLISECONDS)
    growing = [name for name in pages[0] if pages[-1][name][1] > pages[0][name][1]]
    report.check("pages whose queries grow with the class", ", ".join(growing) or "none", "none", not growing)


def _set_terms(built: SimulatedCourse) -> None:
    """So that the timed code meets late work, extensions, accommodations and overrides."""
    from peerlight.courses import adjustments

    for week in built.assignments:
        assert week.due_at
        week.due_at, week.late_hours, week.late_penalty = week.due_at - timedelta(hours=30), 48, 10
        week.save()
        for student in built.students[:: len(built.students) // 10]:
            adjustments.extend(week, student, week.due_at + timedelta(days=1))
            adjustments.adjust(week, student, 80, "Simulated")
    for student in built.students[1::50]:
        adjustments.accommodate(student, 24)


def _client(member: Any) -> Client:
    client = Client(SERVER_NAME="localhost")
    client.force_login(member.user, "settings.backends.AccountBackend")
    return client


def _url(built: SimulatedCourse, name: str, *args: int) -> str:
    return reverse(f"peerlight:{name}", args=[built.course.pk, *args])


def _seconds(request: Callable[[], Any]) -> float:
    start = time.perf_counter()
    response = request()
    if response.status_code >= 400:
        raise RuntimeError(f"{response.request['PATH_INFO']} answered {response.status_code}.")
    response.getvalue()
    return time.perf_counter() - start


def time_pages(built: SimulatedCourse) -> dict[str, tuple[float, int]]:
    teacher, student, week = _client(built.teacher), built.students[0], built.assignments[0].pk
    url = partial(_url, built)
    visits = {
        "Course": (teacher, url("course")),
        "Assignment": (teacher, url("assignment", week)),
        "People": (teacher, url("people")),
        "One person": (teacher, url("member", student.pk)),
        "Gradebook, last page": (teacher, url("gradebook") + "?page=9999"),
        "Progress": (teacher, url("progress", week)),
        "Appeal": (teacher, url("attempt", student.attempts.earliest("pk").pk)),
        "Audit trail": (teacher, url("audit_trail")),
        "API gradebook, 100 students": (teacher, url("api_gradebook")),
        "A student's due page": (_client(student), reverse("peerlight:due")),
    }
    results = {}
    for name, (client, path) in visits.items():
        with CaptureQueriesContext(connection) as queries:
            client.get(path)
        count = len(queries)
        results[name] = 1000 * median(_seconds(partial(client.get, path)) for _ in range(REPEATS)), count
    return results


def time_files(built: SimulatedCourse) -> dict[str, float]:
    teacher, url = _client(built.teacher), partial(_url, built)
    downloads = {
        "Gradebook, CSV": url("export_gradebook"),
        "Gradebook, XLSX": url("export_gradebook") + "?type=xlsx",
        "All answers, CSV": url("export_answers"),
        "One assignment's answers, XLSX": url("export_answers") + f"?type=xlsx&assignment={built.assignments[0].pk}",
    }
    results = {name: _seconds(partial(teacher.get, path)) for name, path in downloads.items()}
    lines = (f"Listed {number},listed{number}@example.org,Lab {number % 20}" for number in range(len(built.students)))
    upload = SimpleUploadedFile("class.csv", "\n".join(["Name,Email,Section", *lines]).encode())

    def upload_roster() -> Any:
        preview = teacher.post(url("roster"), {"file": upload}).text
        return teacher.post(url("confirm_roster"), {"rows": preview.split('name="rows" value="')[1].split('"')[0]})

    return results | {"Class list, preview and update": _seconds(upload_roster)}
