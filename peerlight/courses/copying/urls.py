from django.urls import path

from peerlight.courses.copying import views

urlpatterns = [
    path("courses/<int:course_id>/settings/next-term/", views.rollover, name="rollover"),
    path("api/courses/<int:course_id>/next-term/", views.Rollover.as_view(), name="api_rollover"),
]
