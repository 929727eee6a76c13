from django.urls import path

from tmpi_curation.moderation import rest, views

urlpatterns = [
    path("courses/<int:course_id>/explanations/<int:explanation_id>/decide/", views.decide, name="decide"),
    path(
        "api/courses/<int:course_id>/explanations/<int:explanation_id>/decision/",
        rest.Decision.as_view(),
        name="api_decision",
    ),
]
