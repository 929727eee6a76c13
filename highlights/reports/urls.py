from django.urls import path

from highlights.reports import endpoints, views

in_course = [
    path("readings/evaluation/", views.evaluation, name="reading_evaluation"),
    path("read/<int:activity_id>/report/", views.assigned_report, name="assigned_report"),
    path("readings/<int:reading_id>/report/", views.reading_report, name="reading_report"),
    path("quiz/<int:activity_id>/report/", views.quiz_report, name="quiz_report"),
]
in_course_api = [
    path("readings/evaluation/", endpoints.Evaluation.as_view(), name="api_reading_evaluation"),
    path("readings/<int:reading_id>/report/", endpoints.Report.as_view(), name="api_reading_report"),
    path("quiz/<int:activity_id>/report/", endpoints.QuizReport.as_view(), name="api_quiz_report"),
]
