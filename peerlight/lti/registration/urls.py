from django.urls import path

from peerlight.lti.registration import views

elsewhere = [
    path("lti/jwks/", views.jwks, name="lti_jwks"),
    path("lti/register/<slug:invitation>/", views.register, name="lti_register"),
    path("site/lms/", views.platforms, name="lti_platforms"),
    path("site/lms/<int:platform_id>/", views.platform, name="lti_platform"),
]
