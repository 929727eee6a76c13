from django.urls import path

from tmpi_curation.reports.course import endpoints, views

pages = [
    path("quality/", views.question_quality, name="question_quality"),
    path("progress/", views.course_progress, name="course_progress"),
    path("students/", views.student_reports, name="student_reports"),
    path("students/<int:member_id>/", views.student_history, name="student_history"),
]
api = [
    path("quality/", endpoints.QuestionQuality.as_view(), name="api_question_quality"),
    path("progress/", endpoints.CourseProgress.as_view(), name="api_course_progress"),
    path("students/", endpoints.Students.as_view(), name="api_student_reports"),
    path("students/<int:member_id>/", endpoints.StudentHistory.as_view(), name="api_student_history"),
]
