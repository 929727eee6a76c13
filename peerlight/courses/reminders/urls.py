from django.urls import path

from peerlight.courses.reminders import views

elsewhere = [
    path("reminders/stop/<str:token>/", views.stop_reminders, name="stop_reminders"),
]
