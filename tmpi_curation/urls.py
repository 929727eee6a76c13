from django.urls import include, path

from tmpi_curation.answering import urls as answering
from tmpi_curation.comparison import urls as comparison
from tmpi_curation.credit import urls as credit
from tmpi_curation.live import urls as live
from tmpi_curation.moderation import urls as moderation
from tmpi_curation.reports import urls as reports
from tmpi_curation.scoring import urls as scoring
from tmpi_curation.selection import urls as selection

# Patterns are tried in turn, so students' come first.
PARTS = (answering, live, moderation, credit, reports, comparison)
urlpatterns = [
    path("courses/<int:course_id>/", include([each for part in (*PARTS, scoring) for each in part.in_course])),
    path(
        "api/courses/<int:course_id>/", include([each for part in (*PARTS, selection) for each in part.in_course_api])
    ),
    *live.elsewhere,
    *scoring.elsewhere,
]
