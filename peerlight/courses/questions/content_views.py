"""What a course's text needs from the server: its images, and a preview while it is typed."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.http import require_POST

from peerlight.courses.models import Member
from peerlight.courses.questions.images import image_path, render_with_images
from peerlight.courses.web.access import EVERYONE, NOBODY, course_view
from peerlight.formats.banks.model import MAX_TEXT
from peerlight.formats.markup import IMAGE_NAME, render_plain

# For a file that must never run anything, even when opened on its own.
INERT_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    "X-Content-Type-Options": "nosniff",
}


@course_view(EVERYONE)
def image(request: HttpRequest, member: Member, name: str) -> HttpResponseBase:
    return serve_image(member.course_id, name)


def serve_image(course_id: int, name: str) -> HttpResponseBase:
    path = image_path(course_id, name)
    if not IMAGE_NAME.fullmatch(name) or len(name) > 100 or not default_storage.exists(path):
        raise Http404
    headers = INERT_HEADERS | {"Cache-Control": "private, max-age=31536000, immutable"}
    return FileResponse(default_storage.open(path), filename=name, headers=headers)


@course_view(EVERYONE, locks_for=NOBODY)
@require_POST
def preview_text(request: HttpRequest, member: Member) -> HttpResponseBase:
    text = request.POST.get("text", "")[:MAX_TEXT]
    if request.POST.get("format") == "markdown" and member.is_staff:
        return HttpResponse(render_with_images(text, member.course_id))
    return HttpResponse(render_plain(text))
