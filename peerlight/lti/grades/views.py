"""One assignment's grades on their way to the LMS."""

from collections import Counter

from django.contrib import messages
from django.db.models import Case, Count, When
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from peerlight.courses.availability.visibility import get_assignment
from peerlight.courses.models import Member
from peerlight.courses.web.access import STAFF, course_view
from peerlight.courses.web.paging import page_of
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.lti.grades import outbox
from peerlight.lti.grades.columns import may_add_columns
from peerlight.lti.grades.kinds import ADD_COLUMN
from peerlight.lti.models import LmsCourse, Score


@course_view(STAFF)
def grades(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    lms_course = get_object_or_404(LmsCourse, pk=member.course_id)
    assignment = get_assignment(member, assignment_id)
    may_add = member.is_teacher and may_add_columns(lms_course)
    if request.method == "POST":
        if "add_column" in request.POST and may_add:
            enqueue(ADD_COLUMN, lms_course.placement_for(assignment).pk)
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
