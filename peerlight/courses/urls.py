from django.urls import include, path

from peerlight.courses.rest import courses as rest
from peerlight.courses.views import assignments, content, course, home, people, questions, site

in_course = [
    path("", course.course, name="course"),
    path("settings/", course.course_settings, name="course_settings"),
    path("people/", people.people, name="people"),
    path("people/invite/", people.invite, name="invite"),
    path("people/<int:member_id>/change/", people.change_member, name="change_member"),
    path("questions/", questions.questions, name="questions"),
    path("questions/new/", questions.new_question, name="new_question"),
    path("questions/<int:question_id>/", questions.question, name="question"),
    path("questions/<int:question_id>/edit/", questions.edit_question, name="edit_question"),
    path("questions/<int:question_id>/archive/", questions.archive_question, name="archive_question"),
    path("assignments/new/", assignments.edit_assignment, name="new_assignment"),
    path("assignments/<int:assignment_id>/", assignments.assignment, name="assignment"),
    path("assignments/<int:assignment_id>/continue/", assignments.continue_assignment, name="continue_assignment"),
    path("assignments/<int:assignment_id>/edit/", assignments.edit_assignment, name="edit_assignment"),
    path("assignments/<int:assignment_id>/add/", assignments.add_questions, name="add_questions"),
    path("assignments/<int:assignment_id>/write/", questions.new_question, name="write_question"),
    path("assignments/<int:assignment_id>/progress/", assignments.progress, name="progress"),
    path("activities/<int:activity_id>/arrange/", assignments.arrange_activity, name="arrange_activity"),
    path("images/<str:name>", content.image, name="image"),
    path("preview-text/", content.preview_text, name="preview_text"),
]
in_course_api = [
    path("assignments/", rest.Assignments.as_view(), name="api_assignments"),
    path("assignments/<int:assignment_id>/grades/", rest.Grades.as_view(), name="api_grades"),
]
urlpatterns = [
    path("", include("peerlight.courses.library.urls")),
    path("", include("peerlight.courses.privacy.urls")),
    path("", home.home, name="home"),
    path("join/<slug:token>/", people.join, name="join"),
    path("site/", site.all_courses, name="all_courses"),
    path("site/jobs/", site.jobs, name="jobs"),
    path("courses/new/", home.new_course, name="new_course"),
    path("courses/<int:course_id>/", include(in_course)),
    path("api/courses/", rest.Courses.as_view(), name="api_courses"),
    path("api/courses/<int:course_id>/", include(in_course_api)),
]
