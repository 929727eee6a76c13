from django.urls import path

from peerlight.courses.privacy import endpoints, views

urlpatterns = [
    path("courses/<int:course_id>/my-data/", views.my_data, name="my_data"),
    path("courses/<int:course_id>/my-data/download/", views.download_my_data, name="download_my_data"),
    path("courses/<int:course_id>/settings/research/", views.research_export, name="research_export"),
    path("courses/<int:course_id>/people/<int:member_id>/consent/", views.withdraw_for, name="withdraw_consents"),
    path("site/students/", views.find_student, name="find_student"),
    path("site/students/<int:member_id>/erase/", views.erase_student, name="erase_student"),
    path("api/courses/<int:course_id>/consent/", endpoints.Consent.as_view(), name="api_consent"),
    path("api/courses/<int:course_id>/my-data/", endpoints.MyData.as_view(), name="api_my_data"),
    path("api/courses/<int:course_id>/research/", endpoints.Research.as_view(), name="api_research"),
    path(
        "api/courses/<int:course_id>/members/<int:member_id>/consent/",
        endpoints.OthersConsent.as_view(),
        name="api_withdraw_consents",
    ),
    path("api/my-data/", endpoints.PlacesWithData.as_view(), name="api_places_with_data"),
    path("api/site/students/<int:member_id>/", endpoints.Erasure.as_view(), name="api_erase_student"),
]
