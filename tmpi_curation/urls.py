from django.urls import include, path

from tmpi_curation.answering import draft_views, preview_views, views
from tmpi_curation.answering import endpoints as rest_student

in_course = [
    path("peer/<int:activity_id>/", views.question, name="peer_question"),
    path("peer/<int:activity_id>/draft/", draft_views.draft, name="peer_draft"),
    path("questions/<int:question_id>/preview/", preview_views.preview, name="peer_preview"),
]
in_course_api = [
    path("peer/<int:activity_id>/", rest_student.State.as_view(), name="api_peer_state"),
    path("peer/<int:activity_id>/draft/", rest_student.Draft.as_view(), name="api_peer_draft"),
    path("peer/<int:activity_id>/answer/", rest_student.Answer.as_view(), name="api_peer_answer"),
    path("peer/<int:activity_id>/vote/", rest_student.Vote.as_view(), name="api_peer_vote"),
    path("peer/<int:activity_id>/finish/", rest_student.Finish.as_view(), name="api_peer_finish"),
    path("peer/<int:activity_id>/sharing/", rest_student.Sharing.as_view(), name="api_peer_sharing"),
]
urlpatterns = [
    path("courses/<int:course_id>/", include(in_course)),
    path("api/courses/<int:course_id>/", include(in_course_api)),
    path("", include("tmpi_curation.scoring.urls")),
    path("", include("tmpi_curation.reports.urls")),
    path("", include("tmpi_curation.moderation.urls")),
    path("", include("tmpi_curation.live.urls")),
]
