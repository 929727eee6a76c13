from django.urls import path

from peerlight.lti.course import views

in_course = [
    path("", views.overview, name="lti_course"),
]
