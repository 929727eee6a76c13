from django.urls import path

from tmpi_curation.reports.briefing import endpoints, views

pages = [
    path("", views.overview, name="reports"),
    path("briefings/<int:assignment_id>/", views.briefing, name="briefing"),
]
api = [
    path("briefings/<int:assignment_id>/", endpoints.AssignmentBriefing.as_view(), name="api_briefing"),
    path("briefings/subscription/", endpoints.Subscription.as_view(), name="api_briefing_subscription"),
]
