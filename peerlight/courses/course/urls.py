from django.urls import path

from peerlight.courses.course import endpoints, home_views, views

in_course = [
    path("", views.course, name="course"),
    path("settings/", views.course_settings, name="course_settings"),
]

in_course_api = [
    path("", endpoints.OneCourse.as_view(), name="api_course"),
]

elsewhere = [
    path("", home_views.home, name="home"),
    path("courses/new/", home_views.new_course, name="new_course"),
    path("api/courses/", endpoints.Courses.as_view(), name="api_courses"),
]
