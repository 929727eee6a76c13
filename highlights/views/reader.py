"""The reader, and a student's own highlights."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from highlights import exports
from highlights.excerpts import with_images
from highlights.kinds import READING
from highlights.marking import own_highlights, remove_highlight
from highlights.models import AssignedReading, Highlight, Reading
from highlights.models.highlights import MAX_NOTE
from highlights.quizzes import finish_reading
from highlights.readings import get_reading
from highlights.views.quiz import before_questions
from peerlight.courses.access import EVERYONE, STUDENTS, course_view, refuse
from peerlight.courses.attempts import open_attempt
from peerlight.courses.deadlines import get_activity, visible_activities, window_of
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Member
from peerlight.courses.overview import student_standings
from peerlight.courses.views.paging import page_of


@course_view(EVERYONE)
def reading(request: HttpRequest, member: Member, reading_id: int) -> HttpResponseBase:
    """Opening it from the list counts for the latest assignment that has it."""
    shown = get_reading(member, reading_id, "html")
    activities = visible_activities(member).filter(assigned_reading__reading=shown)
    return _read(request, member, shown, None if member.is_staff else activities.order_by("pk").last())


@course_view(EVERYONE)
def assigned_reading(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = get_activity(member, activity_id, READING)
    if request.method != "POST" or member.is_staff:
        assigned = get_object_or_404(AssignedReading, activity=activity)
        return _read(request, member, get_reading(member, assigned.reading_id, "html"), activity)
    try:
        finish_reading(open_attempt(member, activity))
    except Refusal as refusal:
        return refuse(request, refusal, request.path)
    following = student_standings(member, activity.assignment_id)[0].next_activity
    if following and following.question_id:
        return redirect("peerlight:look_again", member.course_id, following.pk)
    return redirect(following or activity.assignment)


@course_view(STUDENTS)
def look_again(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = get_activity(member, activity_id)
    return before_questions(request, member, activity) or redirect(activity)


@course_view(STUDENTS)
def my_highlights(request: HttpRequest, member: Member) -> HttpResponseBase:
    highlights = exports.with_readings(member)
    if request.GET.get("download") == "markdown":
        response = HttpResponse(exports.as_markdown(highlights), "text/markdown; charset=utf-8")
        return _as_file(response, "highlights.md")
    if request.GET.get("download") == "json":
        annotations = exports.as_annotations(highlights, request.build_absolute_uri("/").rstrip("/"))
        return _as_file(JsonResponse(annotations, safe=False, json_dumps_params={"indent": 1}), "highlights.json")
    return render(request, "peerlight/readings/my_highlights.html", {"page": page_of(request, highlights, 300)})


@course_view(STUDENTS)
@require_POST
def discard_highlight(request: HttpRequest, member: Member, reading_id: int, key: UUID) -> HttpResponseBase:
    """It works after a reading has been withdrawn too."""
    get_object_or_404(member.course.readings.only("pk"), pk=reading_id)
    remove_highlight(member, reading_id, key)
    return redirect("peerlight:my_highlights", member.course_id)


def _read(request: HttpRequest, member: Member, shown: Reading, activity: Activity | None) -> HttpResponseBase:
    own = [] if member.is_staff else list(own_highlights(member).filter(reading=shown))
    context = {
        "reading": shown,
        "text": with_images(shown.html, shown.course_id),
        "highlights": [
            {"key": each.key, "start": each.start, "end": each.end, "colour": each.colour, "note": each.note}
            for each in own
            if each.is_placed
        ],
        "unplaced": sum(not each.is_placed for each in own),
        "colours": Highlight.Colour.choices,
        "max_note": MAX_NOTE,
        "activity": activity,
    }
    if activity and not member.is_staff:
        context |= {"attempt": open_attempt(member, activity), "has_closed": window_of(activity).has_closed}
    return render(request, "peerlight/readings/reader.html", context)


def _as_file(response: HttpResponse, name: str) -> HttpResponse:
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response
