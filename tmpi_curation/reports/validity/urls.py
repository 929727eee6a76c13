from django.urls import path

from tmpi_curation.reports.validity import views

pages = [
    path("validity/", views.validity, name="validity"),
    path("validity/plot.svg", views.plot, name="validity_plot"),
]
