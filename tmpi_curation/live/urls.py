from django.urls import path

from tmpi_curation.live import beacon, endpoints, views

in_course = [
    path("live/", views.live, name="live"),
    path("live/projector/", views.projector, name="live_projector"),
    path("live/ask/<int:question_id>/", views.ask, name="ask_live"),
    path("live/<int:activity_id>/", views.console, name="live_console"),
]
in_course_api = [
    path("live/", endpoints.Current.as_view(), name="api_live"),
    path("live/<int:activity_id>/phase/", endpoints.RoundPhase.as_view(), name="api_live_phase"),
]
elsewhere = [
    path("beacon/<str:token>", beacon.beacon, name="live_beacon"),
    path("live/<slug:token>/", views.join_live, name="join_live"),
]
