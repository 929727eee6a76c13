from django.urls import path

from tmpi_curation.moderation import endpoints, views

in_course = [
    path("moderation/", views.queue, name="moderation"),
    path("moderation/<int:explanation_id>/decide/", views.decide, name="decide"),
    path("moderation/<int:explanation_id>/comment/", views.comment, name="comment"),
    path("peer/<int:activity_id>/flag/<int:position>/", views.report, name="flag"),
]
in_course_api = [
    path("moderation/", endpoints.Queue.as_view(), name="api_moderation"),
    path("explanations/<int:explanation_id>/decision/", endpoints.Decision.as_view(), name="api_decision"),
    path("explanations/<int:explanation_id>/comments/", endpoints.Comments.as_view(), name="api_comments"),
    path("peer/<int:activity_id>/flag/", endpoints.Report.as_view(), name="api_flag"),
]
