from django.urls import include, path

from peerlight.courses.library import assigning_views, endpoints, file_views, views

_questions = [
    path("", views.questions, name="questions"),
    path("assign/", assigning_views.assign_questions, name="assign_questions"),
    path("change/", views.change_questions, name="change_questions"),
    path("import/", file_views.import_questions, name="import_questions"),
    path("import/template/", file_views.question_template, name="question_template"),
    path("import/<int:import_id>/", file_views.question_import, name="question_import"),
    path("export/", file_views.export_questions, name="export_questions"),
    path("<int:question_id>/samples/", file_views.import_samples, name="import_samples"),
    path("library/", views.library, name="library"),
    path("library/<int:question_id>/", views.library_question, name="library_question"),
    path("library/<int:question_id>/images/<str:name>", views.library_image, name="library_image"),
]

in_course = [
    path("questions/", include(_questions)),
    path("assignments/<int:assignment_id>/add/", assigning_views.add_questions, name="add_questions"),
]

in_course_api = [
    path("questions/<int:question_id>/samples/", endpoints.Samples.as_view(), name="api_import_samples"),
    path("question-imports/", endpoints.Imports.as_view(), name="api_question_imports"),
    path("question-imports/<int:import_id>/", endpoints.Import.as_view(), name="api_question_import"),
    path(
        "question-imports/<int:import_id>/questions/", endpoints.ImportedQuestions.as_view(), name="api_import_preview"
    ),
    path("question-export/", endpoints.Export.as_view(), name="api_export_questions"),
    path("library/", endpoints.Library.as_view(), name="api_library"),
]
