"""This feature's parts of other features' pages."""

from typing import Any

from django.db.models import Count, Max, Q
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import gettext as _

from highlights.models import QuestionLink, Reading
from highlights.models.readings import LONG_FIELDS
from highlights.predictions.guidance import after_miss, reading_behind
from highlights.readings.assigning import coming_later_quizzes, unscheduled_questions
from highlights.readings.excerpts import with_images
from highlights.readings.forms import LaterQuizForm, SectionForm
from highlights.readings.openings import first_openings
from peerlight.courses.models import Attempt

Context = dict[str, Any]


def outbox(context: Context) -> str:
    """Ids can come round again after a restore, so the store is also named for when the student joined."""
    member = context["request"].peerlight_member
    if member.is_staff:
        return ""
    return _render("outbox", context, store=f"peerlight-highlights-{member.pk}-{int(member.joined_at.timestamp())}-")


def before_answer(context: Context) -> str:
    activity = context["activity"]
    if not (reading := reading_behind(context["request"].peerlight_member, activity)):
        return ""
    label = _("Look it up in “%(reading)s”") % {"reading": reading}
    return format_html(
        '<p class="muted"><a href="{}?from={}">{}</a></p>', reading.get_absolute_url(), activity.pk, label
    )


def after_question(context: Context) -> str:
    passages = after_miss(context["attempt"])
    had_marked = any(passage.was_marked for passage in passages)
    return _render("after_question", context, passages=passages, had_marked=had_marked) if passages else ""


def question_section(context: Context) -> str:
    form = SectionForm(context["question"])
    if not form.readings.exists():
        return ""
    return _render("question_section", context, form=form, reading_id=form.initial["reading"])


def later_quiz(context: Context) -> str:
    if not context["request"].peerlight_member.is_teacher:
        return ""
    coming = coming_later_quizzes(context["assignment"])
    form = LaterQuizForm() if unscheduled_questions(context["assignment"], coming).exists() else None
    return _render("later_quiz", context, coming=coming, form=form) if coming or form else ""


def briefing_question(context: Context) -> str:
    """One query serves every question on the page."""
    request, question = context["request"], context["question"]
    if not hasattr(request, "peerlight_reading_links"):
        links = QuestionLink.objects.filter(reading__course=question.course_id, match__isnull=False)
        rows = links.values("question", "reading", "reading__title", "passages", "highlighters")
        request.peerlight_reading_links = {row["question"]: row for row in rows}
    link = request.peerlight_reading_links.get(question.pk)
    if not link or not link["passages"]:
        return ""
    passages = [each | {"html": with_images(each["html"], question.course_id)} for each in link["passages"]]
    return _render("briefing_question", context, link=link, passages=passages)


def report_actions(context: Context) -> str:
    course_id = context["request"].peerlight_member.course_id
    return _render("report_actions", context) if QuestionLink.objects.filter(reading__course=course_id).exists() else ""


def student_history(context: Context) -> str:
    student = context["student"]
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
    return _render("student_history", context, rows=rows) if rows else ""


def _render(name: str, context: Context, **values: Any) -> str:
    return render_to_string(f"peerlight/readings/panels/{name}.html", context | values)
