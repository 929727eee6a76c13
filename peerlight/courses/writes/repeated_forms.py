"""A form that is sent twice, by a double click, a reload or the Back button, has its effect once."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial, wraps
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.writes.receipts import TOKEN_FIELD, Sending, first_time

View = Callable[..., HttpResponseBase]
Response = TypeVar("Response", bound=HttpResponseBase)


def once_only(view: View) -> View:
    """For a page outside a course. `course_view` and `site_admin_view` see to it themselves."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return respond_once(request, partial(view, request, *args, **kwargs))

    return is_guarded(guarded)


def is_guarded(view: View) -> View:
    """A test looks for this mark on every URL. Others must see a claim at once, whatever ATOMIC_REQUESTS says."""
    vars(view)["peerlight_once_only"] = True
    return transaction.non_atomic_requests(view)


def marked(response: Response, *, is_done: bool) -> Response:
    """Unless this says otherwise, a redirect means that the form was carried out, and a page that it was not."""
    vars(response)["peerlight_is_done"] = is_done
    return response


def sender(user: Any) -> str:
    """Someone from an LMS has no account."""
    return f"member {user.member.pk}" if user.pk is None else f"user {user.pk}"


def respond_once(
    request: HttpRequest, respond: Callable[[], HttpResponseBase], course_id: int | None = None
) -> HttpResponseBase:
    if not (request.method == "POST" and TOKEN_FIELD in request.POST and request.user.is_authenticated):
        return respond()
    who = sender(request.user)
    sending = Sending.of_form(request, who, f"course {course_id}" if course_id else who)
    with ExitStack() as claim:
        try:
            earlier = claim.enter_context(first_time(sending))
        except Refusal as refusal:
            messages.warning(request, str(refusal))
            return redirect(request.get_full_path())
        if earlier:
            if earlier.has_header("Location"):
                messages.info(request, _("That was sent twice, and done once."))
            return earlier
        if earlier := sending.reply_before_going_back():
            messages.info(request, _("You had just done that, so it was not repeated. To repeat it, send it again."))
            sending.keep(earlier)
            return earlier
        response = respond()
        if isinstance(response, HttpResponse) and getattr(response, "peerlight_is_done", "Location" in response):
            sending.keep(response, led_away=_leads_away(request, response))
        return response


def _leads_away(request: HttpRequest, response: HttpResponse) -> bool:
    """A button that comes back to its own page, such as "Move up", is meant each time that it is pressed."""
    came_from, to = request.headers.get("Referer", ""), response.headers.get("Location", "")
    try:
        return bool(came_from and to) and urlsplit(came_from).path != urlsplit(to).path
    except ValueError:
        return False
