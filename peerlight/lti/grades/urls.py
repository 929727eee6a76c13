from django.urls import path

from peerlight.lti.grades import views

in_course = [
    path("grades/<int:assignment_id>/", views.grades, name="lti_grades"),
]
