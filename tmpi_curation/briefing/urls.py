from django.urls import include, path

from tmpi_curation.briefing import rest, views

in_reports = [
    path("briefings/<int:assignment_id>/", views.briefing, name="briefing"),
    path("quality/", views.question_quality, name="question_quality"),
    path("progress/", views.course_progress, name="course_progress"),
    path("students/", views.student_reports, name="student_reports"),
    path("students/<int:member_id>/", views.student_history, name="student_history"),
]
in_reports_api = [
    path("briefings/<int:assignment_id>/", rest.AssignmentBriefing.as_view(), name="api_briefing"),
    path("briefings/subscription/", rest.Subscription.as_view(), name="api_briefing_subscription"),
    path("questions/<int:question_id>/reasoning/", rest.QuestionReasoning.as_view(), name="api_reasoning"),
    path("quality/", rest.QuestionQuality.as_view(), name="api_question_quality"),
    path("progress/", rest.CourseProgress.as_view(), name="api_course_progress"),
    path("students/", rest.Students.as_view(), name="api_student_reports"),
    path("students/<int:member_id>/", rest.StudentHistory.as_view(), name="api_student_history"),
]
urlpatterns = [
    path("courses/<int:course_id>/reports/", include(in_reports)),
    path("api/courses/<int:course_id>/reports/", include(in_reports_api)),
]
