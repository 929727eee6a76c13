from django.urls import path

from highlights.quizzes import endpoints, views

in_course = [
    path("quiz/<int:activity_id>/", views.quiz, name="quiz"),
    path("activities/<int:activity_id>/look-again/", views.look_again, name="look_again"),
    path("assignments/<int:assignment_id>/later-quiz/", views.later_quiz, name="later_quiz"),
]
in_course_api = [
    path("quiz/<int:activity_id>/", endpoints.Quiz.as_view(), name="api_quiz"),
    path("activities/<int:activity_id>/look-again/", endpoints.LookAgain.as_view(), name="api_look_again"),
]
