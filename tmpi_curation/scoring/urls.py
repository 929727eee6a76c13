from django.urls import path

from tmpi_curation.scoring import course_views, site_views

urlpatterns = [
    path("site/text-models/", site_views.text_models, name="text_models"),
    path("site/text-models/<slug:discipline>/", site_views.discipline_models, name="discipline_models"),
    path("courses/<int:course_id>/settings/reference-text/", course_views.reference_text, name="reference_text"),
    path("courses/<int:course_id>/reports/convincing/", course_views.convincing, name="convincing"),
]
