import csv
import io
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from django.utils import timezone, translation

from benchmarks.courses import build_course
from peerlight.courses.grading import exports
from peerlight.courses.grading.gradebook import Gradebook, students_of
from peerlight.courses.models import Attempt
from peerlight.courses.web.downloads import download


def test_pieces_are_made_in_the_views_language_and_time_zone():
    def pieces():
        yield f"{translation.get_language()} {timezone.get_current_timezone_name()}".encode()

    with translation.override("fr"), timezone.override(ZoneInfo("America/Toronto")):
        response = download("where.csv", pieces())
    assert response.getvalue() == b"fr America/Toronto"


def test_every_answer_is_given_once_across_batches_with_its_local_time_and_explanation(db, monkeypatch):
    monkeypatch.setattr(exports, "STUDENTS_AT_ONCE", 4)
    course = build_course(10, 2).course
    course.time_zone = "America/Toronto"
    Attempt.objects.update(started_at=datetime(2026, 7, 1, 16, 0, 0, tzinfo=UTC))
    response = exports.answers_file(Gradebook(course), students_of(course), "csv")
    rows = list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))
    stored = Attempt.objects.order_by("member__name", "activity").values_list("member__name", "explanation__text")
    assert [(row["Name"], row["Explanation"]) for row in rows] == list(stored)
    assert {row["Started"] for row in rows} == {"2026-07-01 12:00:00-04:00"}
