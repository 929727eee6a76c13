from django.urls import include, path
from django.views.i18n import set_language

from peerlight.courses import api_urls as rest
from peerlight.courses.api_tokens import views
from peerlight.courses.assignments import views as assignments
from peerlight.courses.course import home_views
from peerlight.courses.course import views as course
from peerlight.courses.grading import gradebook_views
from peerlight.courses.grading import views as grades
from peerlight.courses.people import class_list_views, merging_views
from peerlight.courses.people import views as people
from peerlight.courses.questions import content_views
from peerlight.courses.questions import views as questions
from peerlight.courses.site_admin import views as site

in_course = [
    path("", course.course, name="course"),
    path("settings/", course.course_settings, name="course_settings"),
    path("people/", people.people, name="people"),
    path("people/invite/", people.invite, name="invite"),
    path("people/sections/", people.sections, name="sections"),
    path("people/roster/", class_list_views.roster, name="roster"),
    path("people/roster/confirm/", class_list_views.confirm_roster, name="confirm_roster"),
    path("people/roster/links/", class_list_views.personal_links, name="personal_links"),
    path("people/roster/matches/", class_list_views.matches, name="matches"),
    path("people/<int:member_id>/", people.person, name="member"),
    path("people/<int:member_id>/change/", people.change_member, name="change_member"),
    path("people/<int:member_id>/merge/", merging_views.merge, name="merge_member"),
    path("questions/", questions.questions, name="questions"),
    path("questions/new/", questions.new_question, name="new_question"),
    path("questions/assign/", assignments.assign_questions, name="assign_questions"),
    path("questions/<int:question_id>/", questions.question, name="question"),
    path("questions/<int:question_id>/edit/", questions.edit_question, name="edit_question"),
    path("questions/<int:question_id>/archive/", questions.archive_question, name="archive_question"),
    path("assignments/new/", assignments.edit_assignment, name="new_assignment"),
    path("assignments/<int:assignment_id>/", assignments.assignment, name="assignment"),
    path("assignments/<int:assignment_id>/continue/", assignments.continue_assignment, name="continue_assignment"),
    path("assignments/<int:assignment_id>/edit/", assignments.edit_assignment, name="edit_assignment"),
    path("assignments/<int:assignment_id>/restore/", assignments.restore_assignment, name="restore_assignment"),
    path("assignments/<int:assignment_id>/add/", assignments.add_questions, name="add_questions"),
    path("assignments/<int:assignment_id>/write/", questions.new_question, name="write_question"),
    path("assignments/<int:assignment_id>/progress/", grades.progress, name="progress"),
    path("assignments/<int:assignment_id>/progress/<int:member_id>/", grades.student_grade, name="student_grade"),
    path("grades/", gradebook_views.gradebook, name="gradebook"),
    path("grades/changes/", gradebook_views.audit_trail, name="audit_trail"),
    path("grades/export/", gradebook_views.export_gradebook, name="export_gradebook"),
    path("grades/export/answers/", gradebook_views.export_answers, name="export_answers"),
    path("grades/attempts/<int:attempt_id>/", grades.attempt, name="attempt"),
    path("activities/<int:activity_id>/arrange/", assignments.arrange_activity, name="arrange_activity"),
    path("images/<str:name>", content_views.image, name="image"),
    path("preview-text/", content_views.preview_text, name="preview_text"),
]
urlpatterns = [
    path("", include("peerlight.courses.questions.library.urls")),
    path("", include("peerlight.courses.privacy.urls")),
    path("", include("peerlight.courses.copying.urls")),
    path("", home_views.home, name="home"),
    path("language/", set_language, name="set_language"),
    path("due/", views.due, name="due"),
    path("reminders/stop/<str:token>/", views.stop_reminders, name="stop_reminders"),
    path("account/tokens/", views.api_tokens, name="tokens"),
    path("join/<slug:token>/", people.join, name="join"),
    path("site/", site.all_courses, name="all_courses"),
    path("site/jobs/", site.jobs, name="jobs"),
    path("courses/new/", home_views.new_course, name="new_course"),
    path("courses/<int:course_id>/", include(in_course)),
    path("api/courses/", include(rest)),
]
