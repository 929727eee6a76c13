"""The reader, and a student's own highlights."""

import json
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import get_script_prefix
from django.utils.translation import gettext as _

from highlights.annotations import exports
from highlights.annotations.forms import RemovalForm
from highlights.annotations.marking import note_basis, own_highlights, remove_highlight
from highlights.kinds import READING
from highlights.models import Highlight, Reading
from highlights.models.highlights import MAX_NOTE
from highlights.pages.showing import view_context
from highlights.readings.excerpts import with_images
from highlights.readings.library import get_reading, latest_activity
from highlights.readings.openings import finish_reading, record_opening
from peerlight.courses.assignments.attempts import open_attempt
from peerlight.courses.assignments.overview import student_standings
from peerlight.courses.availability.deadlines import window_of
from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Member
from peerlight.courses.web.access import EVERYONE, STUDENTS, course_view, public_path, public_url, refuse
from peerlight.courses.web.downloads import download
from peerlight.courses.web.paging import page_of
from peerlight.courses.web.script_prefix import script_prefix
from peerlight.courses.writes.basis import Conflict


@course_view(EVERYONE)
def reading(request: HttpRequest, member: Member, reading_id: int) -> HttpResponseBase:
    """Opening it from the list counts for the latest assignment that has it."""
    shown = get_reading(member, reading_id, "html", "pages")
    return _read(request, member, shown, None if member.is_staff else latest_activity(member, shown))


@course_view(EVERYONE)
def assigned_reading(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = get_activity(member, activity_id, READING)
    if request.method != "POST" or member.is_staff:
        shown = get_reading(member, activity.assigned_reading.reading_id, "html", "pages")
        return _read(request, member, shown, activity)
    try:
        finish_reading(open_attempt(member, activity))
    except Refusal as refusal:
        return refuse(request, refusal, request.path)
    following = student_standings(member, activity.assignment_id)[0].next_activity
    if following and following.question_id:
        return redirect("peerlight:look_again", member.course_id, following.pk)
    return redirect(following or activity.assignment)


@course_view(STUDENTS)
def my_highlights(request: HttpRequest, member: Member) -> HttpResponseBase:
    """It serves after a reading has been withdrawn too."""
    highlights = exports.with_readings(member)
    if request.method == "POST":
        return _remove(request, member)
    if request.GET.get("download") == "markdown":
        return download("highlights.md", exports.as_markdown(highlights))
    if request.GET.get("download") == "json":
        # A file can be passed on, so its addresses must not hold the key of a visit from an LMS.
        with script_prefix(public_path(request, get_script_prefix())):
            annotations = exports.as_annotations(highlights, public_url(request, "/").rstrip("/"))
        return download("highlights.json", json.dumps(annotations, indent=1))
    rows = own_highlights(member).values(
        "reading", "reading__title", "key", "words", "colour", "note", "first_sentence"
    )
    page = page_of(request, rows, 50)
    listed = [row | {"basis": note_basis(row["note"])} for row in page]
    return render(request, "peerlight/readings/my_highlights.html", {"page": page, "listed": listed})


def _remove(request: HttpRequest, member: Member) -> HttpResponseBase:
    if (form := RemovalForm(request.POST)).is_valid():
        key = form.cleaned_data["key"]
        try:
            remove_highlight(member, form.cleaned_data["reading"], key, request.POST.get(f"basis-{key}"))
        except Conflict:
            messages.warning(request, _("That highlight was kept, because it has a note that you wrote elsewhere."))
    return redirect(request.get_full_path())


def _read(request: HttpRequest, member: Member, shown: Reading, activity: Activity | None) -> HttpResponseBase:
    kept = Highlight.objects.filter(member=member.pk, reading=shown, removed_at=None)
    own: list[Any] = (
        [] if member.is_staff else [*kept.values("key", "start", "end", "colour", "note", "first_sentence")]
    )
    placed = [each for each in own if each.pop("first_sentence") is not None]
    context = {
        **view_context(request, shown),
        "reading": shown,
        "text": partial(with_images, shown.html, shown.course_id),
        "highlights": placed,
        "unplaced": len(own) - len(placed),
        "colours": Highlight.Colour.choices,
        "max_note": MAX_NOTE,
        "activity": activity,
        "question_id": _question_left(request, member),
    }
    if activity and not member.is_staff:
        context |= {"attempt": open_attempt(member, activity), "has_closed": window_of(activity).has_closed}
    record_opening(member, shown)
    return render(request, "peerlight/readings/reader.html", context)


def _question_left(request: HttpRequest, member: Member) -> str:
    """The id of the activity from which they came to look something up. Its own page checks that it is theirs."""
    given = request.GET.get("from", "")
    return given if given.isascii() and given.isdecimal() and len(given) < 18 and not member.is_staff else ""
