from django.urls import path

from peerlight.courses.privacy import endpoints, views

in_course = [
    path("my-data/", views.my_data, name="my_data"),
    path("my-data/download/", views.download_my_data, name="download_my_data"),
    path("settings/research/", views.research_export, name="research_export"),
    path("people/<int:member_id>/consent/", views.withdraw_for, name="withdraw_consents"),
]

in_course_api = [
    path("consent/", endpoints.Consent.as_view(), name="api_consent"),
    path("my-data/", endpoints.MyData.as_view(), name="api_my_data"),
    path("research/", endpoints.Research.as_view(), name="api_research"),
    path("members/<int:member_id>/consent/", endpoints.OthersConsent.as_view(), name="api_withdraw_consents"),
]

elsewhere = [
    path("site/students/", views.find_student, name="find_student"),
    path("site/students/<int:member_id>/erase/", views.erase_student, name="erase_student"),
    path("api/my-data/", endpoints.MembershipsWithData.as_view(), name="api_places_with_data"),
    path("api/site/students/<int:member_id>/", endpoints.Erasure.as_view(), name="api_erase_student"),
]
