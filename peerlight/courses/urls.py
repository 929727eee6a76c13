from django.urls import include, path

from peerlight.courses.acting import naming_the_actor
from peerlight.courses.rest import urls as rest
from peerlight.courses.views import (
    account,
    assignments,
    content,
    course,
    gradebook,
    grades,
    home,
    people,
    questions,
    roster,
    site,
)

in_course = [
    path("", course.course, name="course"),
    path("settings/", course.course_settings, name="course_settings"),
    path("people/", people.people, name="people"),
    path("people/invite/", people.invite, name="invite"),
    path("people/sections/", people.sections, name="sections"),
    path("people/roster/", roster.roster, name="roster"),
    path("people/roster/confirm/", roster.confirm_roster, name="confirm_roster"),
    path("people/roster/links/", roster.personal_links, name="personal_links"),
    path("people/roster/matches/", roster.matches, name="matches"),
    path("people/<int:member_id>/", people.person, name="member"),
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
    path("assignments/<int:assignment_id>/progress/", grades.progress, name="progress"),
    path("assignments/<int:assignment_id>/progress/<int:member_id>/", grades.student_grade, name="student_grade"),
    path("grades/", gradebook.gradebook, name="gradebook"),
    path("grades/changes/", gradebook.audit_trail, name="audit_trail"),
    path("grades/export/", gradebook.export_gradebook, name="export_gradebook"),
    path("grades/export/answers/", gradebook.export_answers, name="export_answers"),
    path("grades/attempts/<int:attempt_id>/", grades.attempt, name="attempt"),
    path("activities/<int:activity_id>/arrange/", assignments.arrange_activity, name="arrange_activity"),
    path("images/<str:name>", content.image, name="image"),
    path("preview-text/", content.preview_text, name="preview_text"),
]
urlpatterns = naming_the_actor(
    [
        path("", include("peerlight.courses.library.urls")),
        path("", include("peerlight.courses.privacy.urls")),
        path("", home.home, name="home"),
        path("due/", account.due, name="due"),
        path("reminders/stop/<str:token>/", account.stop_reminders, name="stop_reminders"),
        path("account/tokens/", account.api_tokens, name="tokens"),
        path("join/<slug:token>/", people.join, name="join"),
        path("site/", site.all_courses, name="all_courses"),
        path("site/jobs/", site.jobs, name="jobs"),
        path("courses/new/", home.new_course, name="new_course"),
        path("courses/<int:course_id>/", include(in_course)),
        path("api/courses/", include(rest)),
    ]
)
