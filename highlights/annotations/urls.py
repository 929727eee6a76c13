from django.urls import path

from highlights.annotations import endpoints, page_files, views

in_course = [
    path("readings/highlights/", views.my_highlights, name="my_highlights"),
    path("read/<int:activity_id>/", views.assigned_reading, name="assigned_reading"),
    path("readings/<int:reading_id>/", views.reading, name="reading"),
    path("readings/<int:reading_id>/pages/<str:name>", page_files.page_file, name="reading_page_file"),
]
in_course_api = [
    path("readings/<int:reading_id>/highlights/", endpoints.Highlights.as_view(), name="api_highlights"),
    path("readings/<int:reading_id>/highlights/<uuid:key>/", endpoints.OneHighlight.as_view(), name="api_highlight"),
]
