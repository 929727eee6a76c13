from django.urls import path

from peerlight.courses.api_tokens import views

elsewhere = [
    path("account/tokens/", views.api_tokens, name="tokens"),
]
