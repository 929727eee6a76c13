"""Every file that the site hands over, from a page or the API. A long one is sent while it is made."""

from collections.abc import Iterable, Iterator
from datetime import tzinfo
from mimetypes import guess_type
from pathlib import PurePath

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils import timezone, translation
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from peerlight.courses.models import Course
from peerlight.formats.spreadsheets import stream_csv
from peerlight.formats.workbooks import Rows, stream_xlsx

TABLE_TYPES = ("csv", "xlsx")
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(name: str, content: bytes | str | Iterable[bytes]) -> HttpResponseBase:
    """Pass a generator for whatever grows with the class, and refuse before: the status goes with the first piece."""
    media_type = MEDIA_TYPES.get(PurePath(name).suffix[1:]) or guess_type(name)[0] or "application/octet-stream"
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    if isinstance(content, bytes | str):
        return HttpResponse(content, media_type, headers=headers)
    pieces = _as_in_the_view(iter(content), translation.get_language(), timezone.get_current_timezone())
    # nginx would otherwise hold the start back.
    return StreamingHttpResponse(pieces, media_type, headers=headers | {"X-Accel-Buffering": "no"})


def download_table(course: Course, title: str, rows: Rows, file_type: str) -> HttpResponseBase:
    """The first row is the header."""
    name = f"{slugify(f'{course.title[:80]} {title}', allow_unicode=True)}.{file_type}"
    return download(name, stream_xlsx({title: rows}) if file_type == "xlsx" else stream_csv(rows))


def _as_in_the_view(pieces: Iterator[bytes], language: str | None, zone: tzinfo) -> Iterator[bytes]:
    """The view has returned by the time that its pieces are made, and its language and time zone have lapsed."""
    while True:
        with translation.override(language), timezone.override(zone):
            piece = next(pieces, None)
        if piece is None:
            return
        if piece:
            yield piece
