"""One assignment's grades: the class's, one student's, and one attempt's."""

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from peerlight.courses.availability.closing import cut_short
from peerlight.courses.availability.deadlines import Windows, key_release_time
from peerlight.courses.availability.held_keys import own_hold
from peerlight.courses.availability.visibility import get_assignment
from peerlight.courses.errors import Refusal
from peerlight.courses.grading import adjustments
from peerlight.courses.grading.cells import GradeCells, OutcomeCells, page_size
from peerlight.courses.grading.forms import AdjustmentForm, ExtensionForm
from peerlight.courses.grading.gradebook import Gradebook, students_of
from peerlight.courses.grading.grades import grade_activities
from peerlight.courses.models import Assignment, Attempt, AuditEntry, Member, Role
from peerlight.courses.web.access import STAFF, course_view, refuse
from peerlight.courses.web.filters import chosen_members
from peerlight.courses.web.paging import page_of


def get_student(member: Member, member_id: int) -> Member:
    """Those who have left too, since an appeal can come after leaving."""
    return get_object_or_404(member.course.members, pk=member_id, role=Role.STUDENT)


@course_view(STAFF)
def progress(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    assignment = get_assignment(member, assignment_id)
    if (member_id := request.POST.get("member", "")).isdecimal():
        return _extend(request, member, assignment, get_student(member, int(member_id)))
    book = Gradebook(member.course, [assignment])
    activities = book.activities[assignment.pk]
    page = page_of(request, chosen_members(request, students_of(member.course)), page_size(book))
    grade_cells, outcome_cells, rows = GradeCells([assignment]), OutcomeCells(member.course_id), []
    for line in book.lines(list(page)):
        ((grade, window),) = line.grades
        cells = grade_cells.row(line) + outcome_cells.row(grade.outcomes.get(each.pk) for each in activities)
        rows.append((line.student, window.due_at if window.due_at != assignment.due_at else None, cells))
    context = {
        "assignment": assignment,
        "activities": activities,
        "sections": member.course.sections.all(),
        "page": page,
        "rows": rows,
    }
    return render(request, "peerlight/grading/progress.html", context)


def _extend(request: HttpRequest, member: Member, assignment: Assignment, student: Member) -> HttpResponseBase:
    form = ExtensionForm(request.POST, initial=assignment.extensions.filter(member=student).values("due_at").first())
    if form.errors and form.conflicts:
        return _show_grade(request, member, assignment, student, extension_form=form)
    back = reverse("peerlight:student_grade", args=[assignment.course_id, assignment.pk, student.pk])
    try:
        if not form.is_valid():
            raise Refusal(form.errors["due_at"][0])
        adjustments.extend(assignment, student, form.cleaned_data["due_at"])
    except Refusal as refusal:
        return refuse(request, refusal, back)
    messages.success(request, _("Saved the due time for %s.") % student.name)
    return redirect(back)


@course_view(STAFF)
def student_grade(request: HttpRequest, member: Member, assignment_id: int, member_id: int) -> HttpResponseBase:
    assignment, student = get_assignment(member, assignment_id), get_student(member, member_id)
    form = _adjustment_form(assignment, student, request.POST or None)
    if request.method == "POST":
        if not member.is_teacher:
            raise Http404
        is_valid = form.is_valid()
        if request.POST.get("action") == "restore" and not form.conflicts:
            adjustments.restore(assignment, student)
            return redirect(request.path)
        if is_valid:
            adjustments.adjust(assignment, student, **form.cleaned_data)
            messages.success(request, _("Saved the grade of %(name)s.") % {"name": student.name})
            return redirect(request.path)
    return _show_grade(request, member, assignment, student, form=form)


def _adjustment_form(assignment: Assignment, student: Member, data: QueryDict | None = None) -> AdjustmentForm:
    return AdjustmentForm(
        data, initial=assignment.adjustments.filter(member=student).values("percent", "reason").first()
    )


def _show_grade(
    request: HttpRequest,
    member: Member,
    assignment: Assignment,
    student: Member,
    form: AdjustmentForm | None = None,
    extension_form: ExtensionForm | None = None,
) -> HttpResponseBase:
    book = Gradebook(member.course, [assignment])
    ((grade, window),) = book.line(student).grades
    context = {
        "assignment": assignment,
        "student": student,
        "grade": grade,
        "window": window,
        "steps": [(activity, grade.outcomes.get(activity.pk)) for activity in book.activities[assignment.pk]],
        "form": form or _adjustment_form(assignment, student),
        "extension_form": extension_form or ExtensionForm(initial={"due_at": window.extended_to}),
        "key_released_at": key_release_time(assignment),
        "has_verdicts": not own_hold(window) and cut_short([assignment], [student.pk]).exists(),
        "entries": _changes(assignment, student),
    }
    return render(request, "peerlight/grading/student_grade.html", context)


@course_view(STAFF)
def attempt(request: HttpRequest, member: Member, attempt_id: int) -> HttpResponseBase:
    attempts = Attempt.objects.select_related("member", "version", "activity__assignment", "activity__question__latest")
    shown = get_object_or_404(attempts, pk=attempt_id, member__course=member.course)
    activity, student = shown.activity, shown.member
    windows = Windows([activity.assignment], [student.pk])
    context = {
        "attempt": shown,
        "assignment": activity.assignment,
        "student": student,
        "window": windows.of(activity.assignment, student.pk),
        "outcome": grade_activities([activity], [student.pk], windows.of)[student.pk].outcomes.get(activity.pk),
        "version": shown.version,
        "key": activity.asked.key_of(shown.version) if shown.version else (),
        "key_released_at": key_release_time(activity.assignment),
        "entries": _changes(activity.assignment, student),
    }
    return render(request, "peerlight/grading/attempt.html", context)


def _changes(assignment: Assignment, student: Member) -> list[AuditEntry]:
    """The latest that bear on this one grade."""
    entries = AuditEntry.objects.filter(
        Q(assignment=assignment, member=None)
        | Q(assignment=assignment, member=student)
        | Q(assignment=None, member=student)
    )
    return list(entries.select_related("assignment", "member")[:20])
