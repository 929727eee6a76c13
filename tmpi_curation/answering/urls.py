from django.urls import path

from tmpi_curation.answering import draft_views, endpoints, preview_views, rewrite_views, views

in_course = [
    path("peer/<int:activity_id>/", views.question, name="peer_question"),
    path("peer/<int:activity_id>/draft/", draft_views.draft, name="peer_draft"),
    path("peer/<int:activity_id>/rewrite/", rewrite_views.rewrite, name="peer_rewrite"),
    path("questions/<int:question_id>/preview/", preview_views.preview, name="peer_preview"),
]
in_course_api = [
    path("peer/<int:activity_id>/", endpoints.State.as_view(), name="api_peer_state"),
    path("peer/<int:activity_id>/draft/", endpoints.Draft.as_view(), name="api_peer_draft"),
    path("peer/<int:activity_id>/answer/", endpoints.Answer.as_view(), name="api_peer_answer"),
    path("peer/<int:activity_id>/vote/", endpoints.Vote.as_view(), name="api_peer_vote"),
    path("peer/<int:activity_id>/finish/", endpoints.Finish.as_view(), name="api_peer_finish"),
    path("peer/<int:activity_id>/rewrite/", endpoints.Rewrite.as_view(), name="api_peer_rewrite"),
    path("peer/<int:activity_id>/sharing/", endpoints.Sharing.as_view(), name="api_peer_sharing"),
]
