from django.urls import include, path

from highlights.annotations import urls as annotations
from highlights.quizzes import urls as quizzes
from highlights.readings import urls as readings
from highlights.reports import urls as reports
from highlights.revisions import urls as revisions

# Patterns are tried in turn, so students' come first.
PARTS = (annotations, quizzes, readings, revisions, reports)
urlpatterns = [
    path("courses/<int:course_id>/", include([each for part in PARTS for each in part.in_course])),
    path("api/courses/<int:course_id>/", include([each for part in PARTS for each in part.in_course_api])),
]
