"""What the pages that an LMS opens before anyone is signed in share."""

from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from peerlight.courses.web.access import BARE_FRAME, PeerlightRequest, View
from peerlight.courses.web.expired_forms import typed_texts
from peerlight.lti.errors import TRY_AGAIN, LaunchError
from peerlight.lti.launches.visits import allow_framing
from peerlight.lti.messages.claims import storable
from peerlight.lti.models import Failure, Platform

FAILURES_KEPT = 100


def lms_view(view: View) -> View:
    """Called from another site, often in a frame."""

    @wraps(view)
    def framed(request: PeerlightRequest, **kwargs: Any) -> HttpResponseBase:
        request.peerlight_frame = BARE_FRAME
        response = view(request, **kwargs)
        allow_framing(response)
        return response

    return login_not_required(csrf_exempt(never_cache(transaction.non_atomic_requests(framed))))


def notice(request: HttpRequest, heading: str, advice: object, status: int = 200, **context: object) -> HttpResponse:
    return render(
        request, "peerlight/lti/notice.html", {"heading": heading, "advice": advice, **context}, status=status
    )


def visit_ended(request: HttpRequest) -> HttpResponse:
    return notice(request, _("Please open this again from your course"), TRY_AGAIN, 403, typed=typed_texts(request))


def fail(request: HttpRequest, platform: Platform | None, error: LaunchError) -> HttpResponse:
    failure = Failure.objects.create(
        platform=platform, detail=storable(str(error))[:500], deployment_id=error.deployment_id
    )
    own = Failure.objects.filter(platform=platform)
    own.filter(pk__in=list(own.order_by("-pk").values_list("pk", flat=True)[FAILURES_KEPT:])).delete()
    return notice(request, _("Peerlight could not open"), error.advice, 400, failure=failure)
