from django.urls import path

from tmpi_curation.live import beacon, endpoints, views

urlpatterns = [
    path("beacon/<str:token>", beacon.beacon, name="live_beacon"),
    path("live/<slug:token>/", views.join_live, name="join_live"),
    path("courses/<int:course_id>/live/", views.live, name="live"),
    path("courses/<int:course_id>/live/projector/", views.projector, name="live_projector"),
    path("courses/<int:course_id>/live/ask/<int:question_id>/", views.ask, name="ask_live"),
    path("courses/<int:course_id>/live/<int:activity_id>/", views.console, name="live_console"),
    path("api/courses/<int:course_id>/live/", endpoints.Current.as_view(), name="api_live"),
    path(
        "api/courses/<int:course_id>/live/<int:activity_id>/phase/",
        endpoints.RoundPhase.as_view(),
        name="api_live_phase",
    ),
]
