from django.urls import path

from highlights.readings import assigning_views, endpoints, upload_endpoints, views

in_course = [
    path("readings/", views.readings, name="readings"),
    path("readings/new/", views.edit_reading, name="new_reading"),
    path("readings/uploads/<int:upload_id>/", views.upload, name="reading_upload"),
    path("readings/assign/", assigning_views.assign, name="assign_readings"),
    path("readings/<int:reading_id>/edit/", views.edit_reading, name="edit_reading"),
    path("readings/<int:reading_id>/archive/", views.archive_reading, name="archive_reading"),
    path("readings/<int:reading_id>/questions/", assigning_views.reading_questions, name="reading_questions"),
    path("assignments/<int:assignment_id>/add-readings/", assigning_views.add_readings, name="add_readings"),
    path("questions/<int:question_id>/reading/", assigning_views.question_section, name="question_section"),
]
in_course_api = [
    path("readings/", endpoints.Readings.as_view(), name="api_readings"),
    path("readings/uploads/", upload_endpoints.Uploads.as_view(), name="api_reading_uploads"),
    path("readings/uploads/<int:upload_id>/", upload_endpoints.OneUpload.as_view(), name="api_reading_upload"),
    path("read/<int:activity_id>/", endpoints.ReadingActivity.as_view(), name="api_assigned_reading"),
    path("readings/<int:reading_id>/", endpoints.OneReading.as_view(), name="api_reading"),
    path("questions/<int:question_id>/reading/", endpoints.QuestionReading.as_view(), name="api_question_reading"),
]
