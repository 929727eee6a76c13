from django.db.models import Count, Max, Q
from django.http import HttpRequest

from highlights.models import QuestionLink, Reading
from highlights.models.readings import LONG_FIELDS
from highlights.readings.excerpts import with_images
from highlights.readings.openings import first_openings
from peerlight.courses.models import Attempt, Member, Question
from peerlight.courses.slots import render_panel


def briefing_question(request: HttpRequest, member: Member, question: Question) -> str:
    """One query serves every question on the page."""
    if not hasattr(request, "peerlight_reading_links"):
        links = QuestionLink.objects.filter(reading__course=question.course_id, match__isnull=False)
        rows = links.values("question", "reading", "reading__title", "passages", "highlighters")
        request.peerlight_reading_links = {row["question"]: row for row in rows}  # type: ignore[attr-defined]
    link = request.peerlight_reading_links.get(question.pk)  # type: ignore[attr-defined]
    if not link or not link["passages"]:
        return ""
    passages = [each | {"html": with_images(each["html"], question.course_id)} for each in link["passages"]]
    return render_panel(request, "peerlight/readings/panels/briefing_question.html", link=link, passages=passages)


def report_actions(request: HttpRequest, member: Member) -> str:
    has_links = QuestionLink.objects.filter(reading__course=member.course_id).exists()
    return render_panel(request, "peerlight/readings/panels/report_actions.html") if has_links else ""


def student_history(request: HttpRequest, member: Member, student: Member) -> str:
    counts = dict(student.highlights.filter(removed_at=None).values_list("reading").annotate(Count("pk")))
    attempts = Attempt.objects.filter(member=student, activity__assigned_reading__isnull=False)
    finished = dict(attempts.values_list("activity__assigned_reading__reading").annotate(Max("finished_at")))
    opened = {reading_id for _member_id, reading_id in first_openings(Q(member=student), student.course_id)}
    is_assigned = Q(assigned__activity__is_removed=False, assigned__activity__assignment__is_archived=False)
    readings = Reading.objects.filter(is_assigned | Q(pk__in=opened), course=student.course_id)
    rows = [
        (reading, reading.pk in opened, finished.get(reading.pk), counts.get(reading.pk, 0))
        for reading in readings.defer(*LONG_FIELDS).distinct()
    ]
    return render_panel(request, "peerlight/readings/panels/student_history.html", rows=rows) if rows else ""
