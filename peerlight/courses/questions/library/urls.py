from django.urls import include, path

from peerlight.courses.questions import endpoints as authoring
from peerlight.courses.questions.library import endpoints, file_views, views

pages = [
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
api = [
    path("questions/", authoring.Questions.as_view(), name="api_questions"),
    path("questions/<int:question_id>/", authoring.OneQuestion.as_view(), name="api_question"),
    path("questions/<int:question_id>/samples/", endpoints.Samples.as_view(), name="api_import_samples"),
    path("question-imports/", endpoints.Imports.as_view(), name="api_question_imports"),
    path("question-imports/<int:import_id>/", endpoints.Import.as_view(), name="api_question_import"),
    path(
        "question-imports/<int:import_id>/questions/", endpoints.ImportedQuestions.as_view(), name="api_import_preview"
    ),
    path("question-export/", endpoints.Export.as_view(), name="api_export_questions"),
    path("library/", endpoints.Library.as_view(), name="api_library"),
]
urlpatterns = [
    path("courses/<int:course_id>/questions/", include(pages)),
    path("api/courses/<int:course_id>/", include(api)),
]
