"""Each folder lists its own URLs. They are joined here, so that a request is matched against each prefix once."""

from django.urls import include, path
from django.views.i18n import set_language

from peerlight.courses.api_tokens import urls as api_tokens
from peerlight.courses.assignments import urls as assignments
from peerlight.courses.copying import urls as copying
from peerlight.courses.course import urls as course
from peerlight.courses.grading import urls as grading
from peerlight.courses.library import urls as library
from peerlight.courses.people import urls as people
from peerlight.courses.privacy import urls as privacy
from peerlight.courses.questions import urls as questions
from peerlight.courses.reminders import urls as reminders
from peerlight.courses.site_admin import urls as site_admin

_folders = (assignments, course, questions, library, grading, people, privacy, copying)

urlpatterns = [
    path("courses/<int:course_id>/", include([url for folder in _folders for url in folder.in_course])),
    path("api/courses/<int:course_id>/", include([url for folder in _folders for url in folder.in_course_api])),
    *course.elsewhere,
    *assignments.elsewhere,
    *people.elsewhere,
    *reminders.elsewhere,
    *api_tokens.elsewhere,
    *privacy.elsewhere,
    *site_admin.elsewhere,
    path("language/", set_language, name="set_language"),
]
