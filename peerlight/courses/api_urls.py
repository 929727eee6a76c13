from django.urls import URLPattern, URLResolver, include, path

from peerlight.courses.assignments import endpoints
from peerlight.courses.course import endpoints as courses
from peerlight.courses.grading import endpoints as grades
from peerlight.courses.people import endpoints as people
from peerlight.courses.people import merging_endpoints

in_assignment = [
    path("", endpoints.OneAssignment.as_view(), name="api_assignment"),
    path("activities/", endpoints.Activities.as_view(), name="api_activities"),
    path("activities/<int:activity_id>/", endpoints.OneActivity.as_view(), name="api_activity"),
    path("grades/", grades.Grades.as_view(), name="api_grades"),
    path("extensions/", grades.Extensions.as_view(), name="api_extensions"),
    path("extensions/<int:member_id>/", grades.OneExtension.as_view(), name="api_extension"),
    path("overrides/", grades.Overrides.as_view(), name="api_overrides"),
    path("overrides/<int:member_id>/", grades.OneOverride.as_view(), name="api_override"),
]
in_course: list[URLPattern | URLResolver] = [
    path("", courses.OneCourse.as_view(), name="api_course"),
    path("members/", people.Members.as_view(), name="api_members"),
    path("members/<int:member_id>/", people.OneMember.as_view(), name="api_member"),
    path("members/<int:member_id>/merge/", merging_endpoints.Merging.as_view(), name="api_merge_member"),
    path("sections/", people.Sections.as_view(), name="api_sections"),
    path("sections/<int:section_id>/", people.OneSection.as_view(), name="api_section"),
    path("roster/", people.Roster.as_view(), name="api_roster"),
    path("assignments/", endpoints.Assignments.as_view(), name="api_assignments"),
    path("assignments/<int:assignment_id>/", include(in_assignment)),
    path("gradebook/", grades.CourseGrades.as_view(), name="api_gradebook"),
    path("gradebook/changes/", grades.AuditTrail.as_view(), name="api_audit_trail"),
    path("gradebook/export/", grades.GradebookExport.as_view(), name="api_export_gradebook"),
    path("answers/export/", grades.AnswersExport.as_view(), name="api_export_answers"),
]
urlpatterns = [
    path("", courses.Courses.as_view(), name="api_courses"),
    path("<int:course_id>/", include(in_course)),
]
