from django.urls import path

from peerlight.courses.questions import content_views, endpoints, views

in_course = [
    path("questions/new/", views.new_question, name="new_question"),
    path("questions/<int:question_id>/", views.question, name="question"),
    path("questions/<int:question_id>/edit/", views.edit_question, name="edit_question"),
    path("questions/<int:question_id>/archive/", views.archive_question, name="archive_question"),
    path("assignments/<int:assignment_id>/write/", views.new_question, name="write_question"),
    path("images/<str:name>", content_views.image, name="image"),
    path("preview-text/", content_views.preview_text, name="preview_text"),
]

in_course_api = [
    path("questions/", endpoints.Questions.as_view(), name="api_questions"),
    path("questions/<int:question_id>/", endpoints.OneQuestion.as_view(), name="api_question"),
]
