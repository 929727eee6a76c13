from django.urls import path

from peerlight.courses.assignments import due_views, endpoints, views

in_course = [
    path("assignments/<int:assignment_id>/", views.assignment, name="assignment"),
    path("assignments/<int:assignment_id>/continue/", views.continue_assignment, name="continue_assignment"),
    path("assignments/<int:assignment_id>/edit/", views.edit_assignment, name="edit_assignment"),
    path("assignments/<int:assignment_id>/restore/", views.restore_assignment, name="restore_assignment"),
    path("assignments/new/", views.edit_assignment, name="new_assignment"),
    path("activities/<int:activity_id>/arrange/", views.arrange_activity, name="arrange_activity"),
]

in_course_api = [
    path("assignments/", endpoints.Assignments.as_view(), name="api_assignments"),
    path("assignments/<int:assignment_id>/", endpoints.OneAssignment.as_view(), name="api_assignment"),
    path("assignments/<int:assignment_id>/activities/", endpoints.Activities.as_view(), name="api_activities"),
    path(
        "assignments/<int:assignment_id>/activities/<int:activity_id>/",
        endpoints.OneActivity.as_view(),
        name="api_activity",
    ),
]

elsewhere = [
    path("due/", due_views.due, name="due"),
]
