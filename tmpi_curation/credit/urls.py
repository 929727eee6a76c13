from django.urls import path

from tmpi_curation.credit import endpoints, views

in_course = [
    path("moderation/credit/", views.listing, name="credit"),
    path("moderation/credit/decide/", views.decide, name="decide_credit"),
]
in_course_api = [path("credit/", endpoints.Credits.as_view(), name="api_credit")]
