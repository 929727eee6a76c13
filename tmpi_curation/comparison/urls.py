from django.urls import path

from tmpi_curation.comparison import endpoints, views

in_course = [
    path("settings/comparisons/", views.comparisons, name="comparisons"),
    path("settings/comparisons/<int:comparison_id>/", views.comparison, name="comparison"),
]
in_course_api = [
    path("comparisons/", endpoints.Comparisons.as_view(), name="api_comparisons"),
    path("comparisons/<int:comparison_id>/", endpoints.Findings.as_view(), name="api_comparison"),
    path("comparisons/<int:comparison_id>/stop/", endpoints.Stop.as_view(), name="api_stop_comparison"),
]
