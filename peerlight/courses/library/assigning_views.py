"""Picking questions for an assignment, and an assignment for questions."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from peerlight.courses.assignments import arranging
from peerlight.courses.assignments.arranging import assignable_questions
from peerlight.courses.assignments.forms import AddQuestionsForm, AssignToForm
from peerlight.courses.availability.visibility import get_assignment
from peerlight.courses.errors import Refusal
from peerlight.courses.library.forms import SearchForm, SelectionForm
from peerlight.courses.models import Member, Question
from peerlight.courses.web.access import TEACHERS, course_view, refuse
from peerlight.courses.web.paging import page_of

# One page of them.
ASSIGNED_AT_ONCE = 100


@course_view(TEACHERS)
def add_questions(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    target = get_assignment(member, assignment_id)
    form = AddQuestionsForm(arranging.not_yet_in(target, assignable_questions(member.course)), request.POST or None)
    if form.is_valid():
        try:
            arranging.add_questions(target, form.cleaned_data["questions"], form.cleaned_data["kind"])
        except Refusal as refusal:
            return refuse(request, refusal, request.path)
        return redirect(target)
    search = SearchForm(request.GET, form.available)
    context = {"form": form, "assignment": target, "search": search, "page": page_of(request, search.matches())}
    return render(request, "peerlight/library/add_questions.html", context)


@course_view(TEACHERS)
def assign_questions(request: HttpRequest, member: Member) -> HttpResponseBase:
    """The other way round: the questions are given, and the assignment is chosen or made here."""
    offered = SelectionForm(request.GET, assignable_questions(member.course)).chosen()
    form = AddQuestionsForm(offered, request.POST or None)
    where = AssignToForm(member.course, request.POST or None, initial={"title": request.GET.get("title")})
    if all([form.is_valid(), where.is_valid()]):
        try:
            with transaction.atomic():
                target = where.target()
                questions = arranging.not_yet_in(target, form.cleaned_data["questions"])
                arranging.add_questions(target, questions, form.cleaned_data["kind"])
        except Refusal as refusal:
            return refuse(request, refusal, request.get_full_path())
        return redirect(target)
    ticked = request.POST.getlist("questions") if form.is_bound else None
    context = {
        "form": form,
        "where": where,
        "page": page_of(request, offered.prefetch_related("tags")),
        "ticked": ticked,
    }
    return render(request, "peerlight/library/assign_questions.html", context)


def assigning_url(course_id: int, questions: QuerySet[Question], **query: str) -> str:
    ids = list(questions.filter(is_archived=False, is_assignable=True).values_list("pk", flat=True))
    return reverse("peerlight:assign_questions", args=[course_id], query={"questions": ids} | query)
