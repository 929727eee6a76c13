"""This feature's parts of other features' pages."""

from django.db.models import Count, Max, Q
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext as _

from highlights.models import QuestionLink, Reading
from highlights.models.readings import LONG_FIELDS
from highlights.predictions.guidance import after_miss, reading_behind
from highlights.readings.assigning import coming_later_quizzes, unscheduled_questions
from highlights.readings.excerpts import with_images
from highlights.readings.forms import LaterQuizForm, SectionForm
from highlights.readings.openings import first_openings
from peerlight.courses.models import Activity, Assignment, Attempt, Member, Question
from peerlight.courses.slots import render_panel


def outbox(request: HttpRequest, member: Member) -> str:
    """Ids can come round again after a restore, so the store is also named for when the student joined."""
    if member.is_staff:
        return ""
    return _render(request, "outbox", store=f"peerlight-highlights-{member.pk}-{int(member.joined_at.timestamp())}-")


def before_answer(request: HttpRequest, member: Member, activity: Activity) -> str:
    if not (reading := reading_behind(member, activity)):
        return ""
    label = _("Look it up in “%(reading)s”") % {"reading": reading}
    return format_html(
        '<p class="muted"><a href="{}?from={}">{}</a></p>', reading.get_absolute_url(), activity.pk, label
    )


def after_question(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    passages = after_miss(attempt)
    if not passages:
        return ""
    had_marked = any(passage.was_marked for passage in passages)
    return _render(request, "after_question", activity=attempt.activity, passages=passages, had_marked=had_marked)


def question_section(request: HttpRequest, member: Member, question: Question) -> str:
    form = SectionForm(question)
    if not form.readings.exists():
        return ""
    return _render(request, "question_section", question=question, form=form, reading_id=form.initial["reading"])


def later_quiz(request: HttpRequest, member: Member, assignment: Assignment) -> str:
    if not member.is_teacher:
        return ""
    coming = coming_later_quizzes(assignment)
    form = LaterQuizForm() if unscheduled_questions(assignment, coming).exists() else None
    if not (coming or form):
        return ""
    return _render(request, "later_quiz", assignment=assignment, coming=coming, form=form)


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
    return _render(request, "briefing_question", link=link, passages=passages)


def report_actions(request: HttpRequest, member: Member) -> str:
    has_links = QuestionLink.objects.filter(reading__course=member.course_id).exists()
    return _render(request, "report_actions") if has_links else ""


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
    return _render(request, "student_history", rows=rows) if rows else ""


def _render(request: HttpRequest, name: str, **values: object) -> str:
    return render_panel(request, f"peerlight/readings/panels/{name}.html", **values)
