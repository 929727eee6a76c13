from collections import Counter

from django.contrib import messages
from django.db import transaction
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from peerlight.courses.assignments.overview import finished_counts, standings_across, total_of
from peerlight.courses.availability.visibility import visible_activities
from peerlight.courses.course.forms import CourseSettingsForm
from peerlight.courses.models import Member
from peerlight.courses.models.courses import counted
from peerlight.courses.plugins import features
from peerlight.courses.web.access import EVERYONE, TEACHERS, course_view, memberships


@course_view(EVERYONE)
def course(request: HttpRequest, member: Member) -> HttpResponseBase:
    if not member.is_staff:
        standings = [s for s in standings_across([member]) if s.activities or not s.assignment.has_opened]
        context = {
            "standings": standings,
            "next_up": next((standing for standing in standings if standing.is_to_do), None),
            "total": total_of(standings, member),
            "has_more_courses": memberships(request.user).count() > 1,
        }
        return render(request, "peerlight/course/course_student.html", context)
    activities = list(visible_activities(member))
    students = member.course.members.filter(counted()).count()
    finished, by_activity = Counter[int](), finished_counts(activities)
    for activity in activities:
        finished[activity.assignment_id] += by_activity.get(activity.pk, 0)
    sizes = Counter(activity.assignment_id for activity in activities)
    assignments = list(member.course.assignments.all())
    rows = [
        {"assignment": a, "size": sizes[a.pk], "percent_done": 100 * finished[a.pk] / (sizes[a.pk] * students or 1)}
        for a in assignments
        if not a.is_archived
    ]
    removed = [a for a in assignments if a.is_archived]
    return render(request, "peerlight/course/course.html", {"rows": rows, "removed": removed, "students": students})


@course_view(TEACHERS)
def course_settings(request: HttpRequest, member: Member) -> HttpResponseBase:
    data = request.POST or None
    forms: list[ModelForm] = [CourseSettingsForm(data, instance=member.course)]
    forms += [make_form(member.course, data) for feature in features() for make_form in feature.settings_forms]
    if all([form.is_valid() for form in forms]):  # noqa: C419 (every form must be checked, to show its errors)
        with transaction.atomic():
            for form in forms:
                form.save()
        messages.success(request, _("Settings saved."))
        return redirect("peerlight:course_settings", member.course_id)
    return render(request, "peerlight/course/course_settings.html", {"forms": forms})
