from django.urls import path

from peerlight.lti.links import views

in_course = [
    path("choose/", views.choose, name="lti_choose"),
]
