from django.urls import include, path

from peerlight.courses.grading import endpoints, gradebook_views, views

in_course = [
    path("assignments/<int:assignment_id>/progress/", views.progress, name="progress"),
    path("assignments/<int:assignment_id>/progress/<int:member_id>/", views.student_grade, name="student_grade"),
    path("grades/", gradebook_views.gradebook, name="gradebook"),
    path("grades/changes/", gradebook_views.audit_trail, name="audit_trail"),
    path("grades/export/", gradebook_views.export_gradebook, name="export_gradebook"),
    path("grades/export/answers/", gradebook_views.export_answers, name="export_answers"),
    path("grades/attempts/<int:attempt_id>/", views.attempt, name="attempt"),
]

_in_assignment_api = [
    path("grades/", endpoints.Grades.as_view(), name="api_grades"),
    path("extensions/", endpoints.Extensions.as_view(), name="api_extensions"),
    path("extensions/<int:member_id>/", endpoints.OneExtension.as_view(), name="api_extension"),
    path("overrides/", endpoints.Overrides.as_view(), name="api_overrides"),
    path("overrides/<int:member_id>/", endpoints.OneOverride.as_view(), name="api_override"),
]

in_course_api = [
    path("assignments/<int:assignment_id>/", include(_in_assignment_api)),
    path("gradebook/", endpoints.CourseGrades.as_view(), name="api_gradebook"),
    path("gradebook/changes/", endpoints.AuditTrail.as_view(), name="api_audit_trail"),
    path("gradebook/export/", endpoints.GradebookExport.as_view(), name="api_export_gradebook"),
    path("answers/export/", endpoints.AnswersExport.as_view(), name="api_export_answers"),
]
