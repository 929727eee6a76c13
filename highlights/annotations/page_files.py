"""The pictures of a reading's pages, and the words that go over them."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from highlights.pages.storing import has_file, read_file
from highlights.readings.library import get_reading
from peerlight.courses.models import Member
from peerlight.courses.questions.content_views import INERT_HEADERS
from peerlight.courses.web.access import EVERYONE, course_view


@course_view(EVERYONE)
@require_safe
def page_file(request: HttpRequest, member: Member, reading_id: int, name: str) -> HttpResponseBase:
    """Only a file of the reading as it is now. A browser keeps it, but has to ask each time whether it may show it."""
    if not has_file(get_reading(member, reading_id, "pages").pages, name):
        raise Http404
    response = get_conditional_response(request, etag=f'"{name}"') or HttpResponse(
        read_file(name), content_type="image/webp" if name.endswith(".webp") else "application/json"
    )
    for header, value in (INERT_HEADERS | {"Cache-Control": "private, no-cache", "ETag": f'"{name}"'}).items():
        response[header] = value
    return response
