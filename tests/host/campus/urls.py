from django.shortcuts import render
from django.urls import include, path

urlpatterns = [
    path("week/<int:activity>/", lambda request, activity: render(request, "week.html", {"activity": activity})),
    path("learn/together/", include("peerlight.urls")),
]
