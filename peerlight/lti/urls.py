from django.urls import include, path

from peerlight.lti.grades import views as course
from peerlight.lti.launches import views as launching
from peerlight.lti.launches import window_views
from peerlight.lti.links import views
from peerlight.lti.registration import views as site

in_course = [
    path("", course.overview, name="lti_course"),
    path("choose/", views.choose, name="lti_choose"),
    path("window/", window_views.ticket, name="lti_ticket"),
    path("grades/<int:assignment_id>/", course.grades, name="lti_grades"),
]
urlpatterns = [
    path("lti/jwks/", launching.jwks, name="lti_jwks"),
    path("lti/login/<slug:slug>/", launching.login, name="lti_login"),
    path("lti/launch/", launching.launch, name="lti_launch"),
    path("lti/window/", window_views.window, name="lti_window"),
    path("lti/register/<slug:invitation>/", site.register, name="lti_register"),
    path("site/lms/", site.platforms, name="lti_platforms"),
    path("site/lms/<int:platform_id>/", site.platform, name="lti_platform"),
    path("courses/<int:course_id>/lms/", include(in_course)),
]
