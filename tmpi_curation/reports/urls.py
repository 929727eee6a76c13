from django.urls import include, path

from tmpi_curation.reports.briefing import views
from tmpi_curation.reports.course import endpoints as course_api
from tmpi_curation.reports.course import views as course
from tmpi_curation.reports.question import endpoints as question_api
from tmpi_curation.reports.question import views as question
from tmpi_curation.reports.validity import views as validity

pages = [
    path("", course.overview, name="reports"),
    path("briefings/<int:assignment_id>/", views.briefing, name="briefing"),
    path("activities/<int:activity_id>/", question.activity_report, name="peer_activity_report"),
    path("questions/<int:question_id>/", question.question_report, name="question_report"),
    path("questions/<int:question_id>/explanations/", question.explanations, name="explanations"),
    path("quality/", course.question_quality, name="question_quality"),
    path("progress/", course.course_progress, name="course_progress"),
    path("students/", course.student_reports, name="student_reports"),
    path("students/<int:member_id>/", course.student_history, name="student_history"),
    path("validity/", validity.validity, name="validity"),
    path("validity/plot.svg", validity.plot, name="validity_plot"),
]
api = [
    path("briefings/<int:assignment_id>/", course_api.AssignmentBriefing.as_view(), name="api_briefing"),
    path("briefings/subscription/", course_api.Subscription.as_view(), name="api_briefing_subscription"),
    path("questions/", course_api.Summaries.as_view(), name="api_reports"),
    path("questions/<int:question_id>/", question_api.Report.as_view(), name="api_question_report"),
    path("questions/<int:question_id>/explanations/", question_api.Explanations.as_view(), name="api_explanations"),
    path("questions/<int:question_id>/reasoning/", question_api.QuestionReasoning.as_view(), name="api_reasoning"),
    path("quality/", course_api.QuestionQuality.as_view(), name="api_question_quality"),
    path("progress/", course_api.CourseProgress.as_view(), name="api_course_progress"),
    path("students/", course_api.Students.as_view(), name="api_student_reports"),
    path("students/<int:member_id>/", course_api.StudentHistory.as_view(), name="api_student_history"),
]
urlpatterns = [
    path("courses/<int:course_id>/reports/", include(pages)),
    path("api/courses/<int:course_id>/reports/", include(api)),
]
