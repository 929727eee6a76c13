"""Who may see what. Anyone without the right gets 404, so a course's existence is not given away either."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.cache import patch_cache_control

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Course, Member, Role

TEACHERS = (Role.TEACHER,)
STAFF = (Role.TEACHER, Role.ASSISTANT)
STUDENTS = (Role.STUDENT,)
EVERYONE = (*STAFF, *STUDENTS)

View = Callable[..., HttpResponseBase]


def display_name(user: Any) -> str:
    """A custom user model need not have `get_full_name`."""
    return str(getattr(user, "get_full_name", str)() or user.get_username())[:200]


def is_site_admin(user: Any) -> bool:
    return bool(getattr(user, "is_superuser", False))


def memberships(user: Any) -> Any:
    return Member.objects.filter(user=user, is_active=True).select_related("course")


def may_start_courses(user: Any) -> bool:
    has_permission = hasattr(user, "has_perm") and user.has_perm("peerlight_courses.add_course")
    return has_permission or memberships(user).filter(role=Role.TEACHER).exists()


def get_member(user: Any, course_id: int, roles: tuple[str, ...]) -> Member:
    """A site admin who is not enrolled acts as a teacher, through a member that is never saved."""
    member: Member | None = memberships(user).filter(course_id=course_id).first()
    if member is None and is_site_admin(user):
        member = Member(course=get_object_or_404(Course, pk=course_id), name=display_name(user), role=Role.TEACHER)
    if member is None or member.role not in roles:
        raise Http404
    return member


def course_view(roles: tuple[str, ...]) -> Callable[[View], View]:
    """Turns the URL's `course_id` into the caller's membership, and shows times in the course's zone."""

    def decorate(view: View) -> View:
        @wraps(view)
        @login_required
        def checked(request: HttpRequest, course_id: int, **kwargs: Any) -> HttpResponseBase:
            member = get_member(request.user, course_id, roles)
            request.peerlight_member = member  # type: ignore[attr-defined]
            with timezone.override(member.course.zone):
                response = view(request, member, **kwargs)
            if not response.has_header("Cache-Control"):
                # The Back button must not bring up a step that is over, or the last user's page on a shared computer.
                patch_cache_control(response, no_store=True)
            return response

        return checked

    return decorate


def site_admin_view(view: View) -> View:
    @wraps(view)
    @login_required
    def checked(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if not is_site_admin(request.user):
            raise Http404
        return view(request, **kwargs)

    return checked


def refuse(request: HttpRequest, refusal: Refusal, to: Any) -> HttpResponseBase:
    messages.error(request, str(refusal))
    return redirect(to)
