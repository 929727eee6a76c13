from django.urls import path

from highlights.revisions import endpoints, views

in_course = [
    path("readings/<int:reading_id>/passages/<int:number>/", views.edit_passage, name="edit_passage"),
    path("readings/<int:reading_id>/revisions/<int:revision_id>/", views.revision, name="reading_revision"),
]
in_course_api = [
    path("readings/<int:reading_id>/passages/", endpoints.AllPassages.as_view(), name="api_passages"),
    path("readings/<int:reading_id>/passages/<int:number>/", endpoints.OnePassage.as_view(), name="api_passage"),
    path("readings/<int:reading_id>/revisions/", endpoints.Revisions.as_view(), name="api_reading_revisions"),
    path(
        "readings/<int:reading_id>/revisions/<int:revision_id>/",
        endpoints.OneRevision.as_view(),
        name="api_reading_revision",
    ),
]
