from django.urls import path

from peerlight.courses.copying import endpoints, views

in_course = [
    path("settings/next-term/", views.rollover, name="rollover"),
]

in_course_api = [
    path("next-term/", endpoints.Rollover.as_view(), name="api_rollover"),
]
