from django.urls import include, path

from peerlight.lti.course import urls as course
from peerlight.lti.grades import urls as grades
from peerlight.lti.launches import urls as launches
from peerlight.lti.links import urls as links
from peerlight.lti.registration import urls as registration

_in_course = [*course.in_course, *links.in_course, *launches.in_course, *grades.in_course]

urlpatterns = [path("courses/<int:course_id>/lms/", include(_in_course)), *launches.elsewhere, *registration.elsewhere]
