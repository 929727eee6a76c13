"""Opening a page, such as the projector's, in a window of its own, which does not share the frame's cookie."""

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from django.urls import reverse
from django.utils.translation import get_language

from peerlight.courses.models import Member
from peerlight.courses.web.access import EVERYONE, course_view, public_path
from peerlight.lti.launches import visits
from peerlight.lti.launches.pages import lms_view, visit_ended
from peerlight.lti.models import Visit

TICKET_SECONDS = 30


@course_view(EVERYONE)
def ticket(request: visits.VisitRequest, member: Member) -> HttpResponseBase:
    to = request.GET.get("to", "")
    if not (hasattr(request, "peerlight_visit") and to.startswith(member.course.get_absolute_url())):
        raise Http404
    signed = signing.dumps([request.peerlight_visit.pk, public_path(request, to), get_language()], salt=__name__)
    return JsonResponse({"url": public_path(request, reverse("peerlight:lti_window", query={"ticket": signed}))})


@lms_view
def window(request: HttpRequest) -> HttpResponseBase:
    try:
        visit_id, path, language = signing.loads(request.GET.get("ticket", ""), salt=__name__, max_age=TICKET_SECONDS)
    except signing.BadSignature:
        return visit_ended(request)
    visit = Visit.objects.filter(pk=visit_id).first()
    if not (visit and visits.comes_from_our_page(request)):
        return visit_ended(request)
    return visits.begin(visit.person, path, language, {}, has_cookie=True, until=visit.expires_at)
