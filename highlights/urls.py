from django.urls import include, path

from highlights.annotations import endpoints as rest_highlights
from highlights.annotations import views as reader
from highlights.quizzes import endpoints as rest_quizzes
from highlights.quizzes import views as quiz
from highlights.readings import assigning_views, views
from highlights.readings import endpoints as rest_readings
from highlights.reports import endpoints as rest_reports
from highlights.reports import views as reports

READING = "readings/<int:reading_id>/"

in_course = [
    path("readings/", views.readings, name="readings"),
    path("readings/new/", views.edit_reading, name="new_reading"),
    path("readings/uploads/<int:upload_id>/", views.upload, name="reading_upload"),
    path("readings/assign/", assigning_views.assign, name="assign_readings"),
    path("readings/evaluation/", reports.evaluation, name="reading_evaluation"),
    path("readings/highlights/", reader.my_highlights, name="my_highlights"),
    path("read/<int:activity_id>/", reader.assigned_reading, name="assigned_reading"),
    path("read/<int:activity_id>/report/", reports.assigned_report, name="assigned_report"),
    path(READING, reader.reading, name="reading"),
    path(f"{READING}edit/", views.edit_reading, name="edit_reading"),
    path(f"{READING}archive/", views.archive_reading, name="archive_reading"),
    path(f"{READING}questions/", assigning_views.reading_questions, name="reading_questions"),
    path(f"{READING}report/", reports.reading_report, name="reading_report"),
    path("quiz/<int:activity_id>/", quiz.quiz, name="quiz"),
    path("quiz/<int:activity_id>/report/", reports.quiz_report, name="quiz_report"),
    path("activities/<int:activity_id>/look-again/", quiz.look_again, name="look_again"),
    path("assignments/<int:assignment_id>/add-readings/", assigning_views.add_readings, name="add_readings"),
    path("assignments/<int:assignment_id>/later-quiz/", assigning_views.later_quiz, name="later_quiz"),
    path("questions/<int:question_id>/reading/", assigning_views.question_section, name="question_section"),
]
in_course_api = [
    path("readings/", rest_readings.Readings.as_view(), name="api_readings"),
    path("readings/uploads/", rest_readings.Uploads.as_view(), name="api_reading_uploads"),
    path("readings/uploads/<int:upload_id>/", rest_readings.OneUpload.as_view(), name="api_reading_upload"),
    path("readings/evaluation/", rest_reports.Evaluation.as_view(), name="api_reading_evaluation"),
    path("read/<int:activity_id>/", rest_quizzes.ReadingActivity.as_view(), name="api_assigned_reading"),
    path(READING, rest_readings.OneReading.as_view(), name="api_reading"),
    path(f"{READING}report/", rest_reports.Report.as_view(), name="api_reading_report"),
    path(f"{READING}highlights/", rest_highlights.Highlights.as_view(), name="api_highlights"),
    path(f"{READING}highlights/<uuid:key>/", rest_highlights.OneHighlight.as_view(), name="api_highlight"),
    path("quiz/<int:activity_id>/", rest_quizzes.Quiz.as_view(), name="api_quiz"),
    path("quiz/<int:activity_id>/report/", rest_reports.QuizReport.as_view(), name="api_quiz_report"),
    path("activities/<int:activity_id>/look-again/", rest_quizzes.LookAgain.as_view(), name="api_look_again"),
    path("questions/<int:question_id>/reading/", rest_readings.QuestionReading.as_view(), name="api_question_reading"),
]
urlpatterns = [
    path("courses/<int:course_id>/", include(in_course)),
    path("api/courses/<int:course_id>/", include(in_course_api)),
]
