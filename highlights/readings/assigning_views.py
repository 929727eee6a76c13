"""From readings to assignments, and from questions to readings."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from highlights.readings.assigning import assign_readings
from highlights.readings.forms import AssignForm, LinkForm, SectionForm
from highlights.readings.library import current_readings, get_reading, link_questions, questions_of, unlink_questions
from peerlight.courses.assignments.forms import AssignToForm
from peerlight.courses.availability.visibility import get_assignment
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.questions.saving import get_question
from peerlight.courses.web.access import TEACHERS, course_view, refuse


@course_view(TEACHERS)
def assign(request: HttpRequest, member: Member) -> HttpResponseBase:
    readings = current_readings(member.course_id)
    ticked = readings.filter(pk__in=[pk for pk in request.GET.getlist("reading") if pk.isdecimal() and len(pk) < 18])
    title = ticked and (ticked[0].chapter if len(ticked) > 1 and ticked[0].chapter else ticked[0].title)
    form = AssignForm(ticked or readings, request.POST or None, initial={"readings": ticked})
    where = AssignToForm(member.course, request.POST or None, initial={"title": title or ""})
    if all([form.is_valid(), where.is_valid()]):
        try:
            with transaction.atomic():
                assignment = where.target()
                assign_readings(assignment, form.cleaned_data["readings"], form.cleaned_data["kind"])
        except Refusal as refusal:
            return refuse(request, refusal, request.get_full_path())
        return redirect(assignment)
    return render(request, "peerlight/readings/assign.html", {"form": form, "where": where})


@course_view(TEACHERS)
def add_readings(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    assignment = get_assignment(member, assignment_id)
    readings = current_readings(member.course_id).exclude(assigned__activity__in=assignment.live_activities())
    form = AssignForm(readings, request.POST or None)
    if form.is_valid():
        try:
            assign_readings(assignment, form.cleaned_data["readings"], form.cleaned_data["kind"])
        except Refusal as refusal:
            return refuse(request, refusal, request.path)
        return redirect(assignment)
    return render(request, "peerlight/readings/assign.html", {"form": form, "assignment": assignment})


@course_view(TEACHERS)
@require_POST
def question_section(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    question = get_question(member, question_id)
    form = SectionForm(question, request.POST)
    if not form.is_valid():
        problem = _("Choose one of this course's readings.")
        if form.conflicts:
            problem = _("This question's reading was changed elsewhere, so your choice was not saved. Check it below.")
        return refuse(request, Refusal(problem), question)
    if reading := form.cleaned_data["reading"]:
        link_questions(reading, [question])
    else:
        unlink_questions([question])
    messages.success(request, _("Saved the question's reading."))
    return redirect(question)


@course_view(TEACHERS)
def reading_questions(request: HttpRequest, member: Member, reading_id: int) -> HttpResponseBase:
    reading = get_reading(member, reading_id)
    form = LinkForm(reading, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with transaction.atomic():
            unlink_questions(questions_of(reading).exclude(pk__in=form.cleaned_data["questions"]))
            link_questions(reading, form.cleaned_data["questions"])
        return redirect("peerlight:reading_report", member.course_id, reading.pk)
    return render(request, "peerlight/readings/reading_questions.html", {"form": form, "reading": reading})
