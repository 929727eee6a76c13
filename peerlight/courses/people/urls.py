from django.urls import include, path

from peerlight.courses.people import class_list_views, endpoints, joining_views, merging_endpoints, merging_views, views

_people = [
    path("", views.people, name="people"),
    path("invite/", joining_views.invite, name="invite"),
    path("sections/", views.sections, name="sections"),
    path("roster/", class_list_views.class_list, name="roster"),
    path("roster/confirm/", class_list_views.confirm_class_list, name="confirm_roster"),
    path("roster/links/", class_list_views.send_personal_links, name="personal_links"),
    path("roster/matches/", class_list_views.matches, name="matches"),
    path("<int:member_id>/", views.person, name="member"),
    path("<int:member_id>/change/", views.change_member, name="change_member"),
    path("<int:member_id>/merge/", merging_views.merge, name="merge_member"),
]

in_course = [
    path("people/", include(_people)),
]

in_course_api = [
    path("members/", endpoints.Members.as_view(), name="api_members"),
    path("members/<int:member_id>/", endpoints.OneMember.as_view(), name="api_member"),
    path("members/<int:member_id>/merge/", merging_endpoints.Merging.as_view(), name="api_merge_member"),
    path("sections/", endpoints.Sections.as_view(), name="api_sections"),
    path("sections/<int:section_id>/", endpoints.OneSection.as_view(), name="api_section"),
    path("roster/", endpoints.ClassList.as_view(), name="api_roster"),
]

elsewhere = [
    path("join/<slug:token>/", joining_views.join, name="join"),
]
