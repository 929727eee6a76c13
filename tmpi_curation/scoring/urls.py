from django.urls import path

from tmpi_curation.scoring import course_views, site_views

in_course = [
    path("settings/reference-text/", course_views.reference_text, name="reference_text"),
    path("reports/convincing/", course_views.convincing, name="convincing"),
]
elsewhere = [
    path("site/text-models/", site_views.text_models, name="text_models"),
    path("site/text-models/<slug:discipline>/", site_views.discipline_models, name="discipline_models"),
]
