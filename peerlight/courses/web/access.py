"""Who may see what. Anyone without the right gets 404, so a course's existence is not given away either."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial, wraps
from typing import Any
from urllib.parse import urljoin, urlsplit

from django.contrib import messages
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.cache import patch_cache_control

from peerlight.conf import options
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Attempt, Course, Member, Role
from peerlight.courses.models.lookups import one_or_none
from peerlight.courses.web.expired_forms import giving_back_when_signed_out
from peerlight.courses.web.withdrawn import withdrawn_page
from peerlight.courses.writes.actor import audited_as
from peerlight.courses.writes.locks import is_locked, lock_for
from peerlight.courses.writes.repeated_forms import is_guarded, marked, respond_once

TEACHERS = (Role.TEACHER,)
STAFF = (Role.TEACHER, Role.ASSISTANT)
STUDENTS = (Role.STUDENT,)
EVERYONE = (*STAFF, *STUDENTS)
NOBODY = ()
# In place of roles, for a person's own data and consents: whoever is or was a student of the course.
AUTHORS = ("author",)

READING_METHODS = ("GET", "HEAD", "OPTIONS")

# In place of the site's frame, for a page inside an LMS or inside a host's own page.
BARE_FRAME = "peerlight/bare_frame.html"

View = Callable[..., HttpResponseBase]
# Whoever makes a request: an account of the site's own user model, a `Visitor`, or someone not signed in.
Caller = AbstractBaseUser | AnonymousUser


class PeerlightRequest(HttpRequest):
    """A type only: what our views and middleware add to a request, for templates and the audit trail."""

    peerlight_member: Member
    peerlight_frame: str
    peerlight_is_embedded: bool


class Visitor(AnonymousUser):
    """Someone whom an LMS vouches for. They are one member of one course, and have no account."""

    is_active = True  # type: ignore[assignment]

    def __init__(self, member: Member) -> None:
        self.member = member

    def __str__(self) -> str:
        return self.member.name

    @property
    def is_authenticated(self) -> bool:  # type: ignore[override]
        return True

    def get_username(self) -> str:
        return self.member.name


def display_name(user: Caller) -> str:
    """A custom user model need not have `get_full_name`."""
    return str(getattr(user, "get_full_name", str)() or user.get_username())[:200]


def is_site_admin(user: Caller) -> bool:
    return bool(getattr(user, "is_superuser", False))


def memberships(user: Caller) -> QuerySet[Member]:
    whose = {"pk": user.member.pk} if isinstance(user, Visitor) else {"user": user}
    return Member.objects.filter(**whose, is_active=True).select_related("course")


def memberships_with_data(user: Caller) -> QuerySet[Member]:
    """Also those that they have left, or where they have since joined the staff."""
    whose = {"pk": user.member.pk} if isinstance(user, Visitor) else {"user": user}
    has_studied = Q(role=Role.STUDENT) | Exists(Attempt.objects.filter(member=OuterRef("pk")))
    return Member.objects.filter(has_studied, **whose).select_related("course").order_by("-course")


def may_start_courses(user: Caller) -> bool:
    if isinstance(user, Visitor):
        return False
    has_permission = hasattr(user, "has_perm") and user.has_perm("peerlight_courses.add_course")
    return has_permission or memberships(user).filter(role=Role.TEACHER).exists()


def get_member(user: Caller, course_id: int, roles: tuple[str, ...], *, with_course: bool = True) -> Member:
    """A site admin who is not enrolled acts as a teacher, through a member that is never saved.

    A write has no use for the course yet, since `writing_as` reads it under the lock.
    """
    member: Member | None
    if roles == AUTHORS:
        return get_object_or_404(memberships_with_data(user), course=course_id)
    if isinstance(user, Visitor):
        member = user.member if user.member.course_id == course_id else None
    else:
        members = Member.objects.select_related("course") if with_course else Member.objects.all()
        member = one_or_none(members.filter(user=user.pk, course=course_id, is_active=True))
    if member is None and is_site_admin(user):
        member = Member(course=get_object_or_404(Course, pk=course_id), name=display_name(user), role=Role.TEACHER)
    if member is None or member.role not in roles:
        raise Http404
    return member


@contextmanager
def writing_as(member: Member) -> Iterator[Member]:
    """Takes the course's lock, and gives the member as they are now that it is held. 404 if they have lost the role."""
    was_locked = is_locked(member.course_id)
    with lock_for(member):
        yield member if was_locked else _read_again(member)


@contextmanager
def writing_own_rows(member: Member) -> Iterator[None]:
    """The same lock and the same check, for a student's GET that stores a row and needs nothing read again."""
    was_locked = is_locked(member.course_id)
    with lock_for(member):
        if not was_locked and not Member.objects.filter(pk=member.pk, role=member.role, is_active=True).exists():
            raise Http404
        yield


def _read_again(member: Member) -> Member:
    if member.pk is None:
        member.course = get_object_or_404(Course, pk=member.course_id)
        return member
    now = one_or_none(Member.objects.select_related("course").filter(pk=member.pk))
    if now is None or (now.role, now.is_active) != (member.role, member.is_active):
        raise Http404
    return now


def is_framed(request: HttpRequest) -> bool:
    """Browsers say so to https sites and to localhost."""
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")


def public_path(request: HttpRequest, path: str) -> str:
    """Without the part that an LMS's visit puts in front of every path."""
    return urlsplit(request.build_absolute_uri(path))._replace(scheme="", netloc="").geturl()


def public_url(request: HttpRequest, path: str) -> str:
    """An address to hand to another person or to an LMS."""
    return urljoin(options.URL or request.build_absolute_uri("/"), public_path(request, path))


def course_view(roles: tuple[str, ...], *, locks_for: tuple[str, ...] = EVERYONE) -> Callable[[View], View]:
    """Turns the URL's `course_id` into the caller's membership, and shows times in the course's zone.

    A POST is one transaction, under the course's lock. Leave out of `locks_for` those whose POST writes nothing, or
    does slow work and then takes the lock itself.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        @is_guarded
        @giving_back_when_signed_out
        @login_required
        def checked(request: PeerlightRequest, course_id: int, **kwargs: Any) -> HttpResponseBase:
            member = get_member(request.user, course_id, roles, with_course=request.method in READING_METHODS)
            if is_framed(request) and not isinstance(request.user, Visitor):
                request.peerlight_frame, request.peerlight_is_embedded = BARE_FRAME, True
            try:
                response = _respond(request, member, partial(view, **kwargs), locks_for)
            except Http404:
                if (page := withdrawn_page(request, member, kwargs.get("activity_id"))) is None:
                    raise
                response = page
            # So that the site's own pages can embed it.
            response.setdefault("X-Frame-Options", "SAMEORIGIN")
            if not response.has_header("Cache-Control"):
                # The Back button must not bring up a step that is over, or the last user's page on a shared computer.
                patch_cache_control(response, no_store=True)
            return response

        return checked

    return decorate


def _respond(request: PeerlightRequest, member: Member, view: View, locks_for: tuple[str, ...]) -> HttpResponseBase:
    request.peerlight_member = member
    with ExitStack() as held:
        if request.method not in READING_METHODS and member.role in locks_for:
            request.POST  # noqa: B018 (nobody should wait for the lock while a slow phone sends its form)
            request.peerlight_member = member = held.enter_context(writing_as(member))
        with timezone.override(member.course.zone), audited_as(request):
            respond = partial(view, request, member)
            # Each of a student's steps happens once by its nature, so theirs need no receipt.
            return respond_once(request, respond, member.course_id) if member.is_staff else respond()


def site_admin_view(view: View) -> View:
    @wraps(view)
    @is_guarded
    @login_required
    def checked(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if not is_site_admin(request.user):
            raise Http404
        return respond_once(request, partial(view, request, **kwargs))

    return checked


def refuse(request: HttpRequest, refusal: Refusal, to: Any) -> HttpResponseBase:
    messages.error(request, str(refusal))
    return marked(redirect(to), is_done=False)
