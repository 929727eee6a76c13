from django.urls import path

from peerlight.courses.site_admin import views

elsewhere = [
    path("site/", views.all_courses, name="all_courses"),
    path("site/jobs/", views.jobs, name="jobs"),
]
