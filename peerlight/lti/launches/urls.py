from django.urls import path

from peerlight.lti.launches import views, window_views

in_course = [
    path("window/", window_views.ticket, name="lti_ticket"),
]

elsewhere = [
    path("lti/login/<slug:slug>/", views.login, name="lti_login"),
    path("lti/launch/", views.launch, name="lti_launch"),
    path("lti/window/", window_views.window, name="lti_window"),
]
