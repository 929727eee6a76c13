from django.urls import path

from tmpi_curation.reports.question import endpoints, views

pages = [
    path("activities/<int:activity_id>/", views.activity_report, name="peer_activity_report"),
    path("questions/<int:question_id>/", views.question_report, name="question_report"),
    path("questions/<int:question_id>/explanations/", views.explanations, name="explanations"),
]
api = [
    path("questions/", endpoints.Summaries.as_view(), name="api_reports"),
    path("questions/<int:question_id>/", endpoints.Report.as_view(), name="api_question_report"),
    path("questions/<int:question_id>/explanations/", endpoints.Explanations.as_view(), name="api_explanations"),
    path("questions/<int:question_id>/reasoning/", endpoints.QuestionReasoning.as_view(), name="api_reasoning"),
]
