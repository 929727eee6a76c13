"""What a course's staff see of its LMS: grades on their way, the roster, and copies."""

from collections import Counter, defaultdict

from django.db.models import Count
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from peerlight import api
from peerlight.courses.availability.visibility import visible_assignments
from peerlight.courses.models import Member
from peerlight.courses.web.access import STAFF, course_view
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.lti.links.copies import undecided
from peerlight.lti.links.views import decide_copy
from peerlight.lti.models import CourseCopy, LmsCourse, Score
from peerlight.lti.rosters.kinds import SYNC_COURSE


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
