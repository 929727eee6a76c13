from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from peerlight.courses.course.forms import CourseForm
from peerlight.courses.course.saving import start_course
from peerlight.courses.models import Role
from peerlight.courses.web.access import may_start_courses, memberships, memberships_with_data
from peerlight.courses.writes.repeated_forms import once_only


@login_required
def home(request: HttpRequest) -> HttpResponseBase:
    members = list(memberships(request.user).order_by("-course"))
    current = [member for member in members if not member.course.is_over]
    context = {
        "memberships": current,
        "past": [member for member in members if member.course.is_over],
        "former": memberships_with_data(request.user).exclude(role=Role.STUDENT, is_active=True),
        "is_student": any(not member.is_staff for member in current),
        "may_start_courses": may_start_courses(request.user),
    }
    return render(request, "peerlight/course/home.html", context)


@login_required
@once_only
def new_course(request: HttpRequest) -> HttpResponseBase:
    if not may_start_courses(request.user):
        raise Http404
    form = CourseForm(request.POST or None)
    if form.is_valid():
        return redirect(start_course(form.instance, request.user).course)
    return render(request, "peerlight/course/new_course.html", {"form": form})
