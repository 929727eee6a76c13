"""What a course's staff see of its LMS: grades on their way, the roster, and copies."""

from collections import Counter, defaultdict

from django.contrib import messages
from django.db.models import Case, Count, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from peerlight import api
from peerlight.courses.assignments.deadlines import get_assignment, visible_assignments
from peerlight.courses.models import Member
from peerlight.courses.web.access import STAFF, course_view
from peerlight.courses.web.paging import page_of
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.lti.grades import outbox
from peerlight.lti.grades.columns import may_add_columns
from peerlight.lti.kinds import ADD_COLUMN, SYNC_COURSE
from peerlight.lti.links import placing
from peerlight.lti.links.copies import undecided
from peerlight.lti.models import CourseCopy, LmsCourse, Score


def decide_copy(request: HttpRequest, copies: QuerySet[CourseCopy]) -> None:
    number, is_allowed = request.POST.get("copy", ""), "allow" in request.POST
    if not (number.isdecimal() and copies.filter(pk=int(number[:18])).update(is_allowed=is_allowed)):
        raise Http404
    messages.success(request, _("That course's links now work.") if is_allowed else _("Nothing will be copied."))


@course_view(STAFF)
def overview(request: HttpRequest, member: Member) -> HttpResponseBase:
    lms_course = get_object_or_404(LmsCourse, pk=member.course_id)
    requests = undecided().filter(source=lms_course) if member.is_teacher else CourseCopy.objects.none()
    if request.method == "POST":
        if "copy" in request.POST:
            decide_copy(request, requests)
        else:
            enqueue(SYNC_COURSE, lms_course.pk)
        return redirect(request.path)
    scores = Score.objects.filter(column__lms_course=lms_course, person__member__in=api.graded_members(lms_course.pk))
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for assignment_id, state, number in scores.values_list("column__assignment", "state").annotate(Count("pk")):
        counts[assignment_id][state] = number
    with_column = set(lms_course.columns.values_list("assignment", flat=True))
    context = {
        "lms_course": lms_course,
        "rows": [(each, each.pk in with_column, counts[each.pk]) for each in visible_assignments(member)],
        "requests": requests,
        "awaited": lms_course.origins.exclude(is_allowed=True).select_related("source__course"),
        "is_syncing": Job.objects.unfinished().filter(kind=SYNC_COURSE.name, scope=lms_course.pk).exists(),
    }
    return render(request, "peerlight/lti/course.html", context)


@course_view(STAFF)
def grades(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    lms_course = get_object_or_404(LmsCourse, pk=member.course_id)
    assignment = get_assignment(member, assignment_id)
    may_add = member.is_teacher and may_add_columns(lms_course)
    if request.method == "POST":
        if "add_column" in request.POST and may_add:
            enqueue(ADD_COLUMN, placing.place(lms_course, assignment).pk)
        else:
            outbox.resend(assignment, everything="everything" in request.POST)
            messages.success(request, _("The grades are on their way."))
        return redirect(request.path)
    scores = outbox.scores_of(assignment)
    urgency = Case(*(When(state=state, then=place) for place, state in enumerate(Score.State.values)))
    counts = Counter(dict(scores.values_list("state").annotate(Count("pk"))))
    placements = [str(pk) for pk in assignment.lms_placements.values_list("pk", flat=True)]
    context = {
        "assignment": assignment,
        "page": page_of(
            request, scores.select_related("person__member").order_by(urgency, "person__member__name", "pk")
        ),
        "counts": counts,
        "has_column": assignment.lms_columns.exists(),
        "may_add_column": may_add,
        "column_job": Job.objects.filter(kind=ADD_COLUMN.name, scope__in=placements).last(),
    }
    return render(request, "peerlight/lti/grades.html", context)
