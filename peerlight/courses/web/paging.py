from collections.abc import Sequence

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest


def page_of(request: HttpRequest, rows: QuerySet | Sequence[object], size: int = 100) -> Page:
    """For peerlight/parts/pages.html."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
