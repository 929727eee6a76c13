from django.urls import include, path

from peerlight.lti.views import choosing, course, launching, site, windows

in_course = [
    path("", course.overview, name="lti_course"),
    path("choose/", choosing.choose, name="lti_choose"),
    path("window/", windows.ticket, name="lti_ticket"),
    path("grades/<int:assignment_id>/", course.grades, name="lti_grades"),
]
urlpatterns = [
    path("lti/jwks/", launching.jwks, name="lti_jwks"),
    path("lti/login/<slug:slug>/", launching.login, name="lti_login"),
    path("lti/launch/", launching.launch, name="lti_launch"),
    path("lti/window/", windows.window, name="lti_window"),
    path("lti/register/<slug:invitation>/", site.register, name="lti_register"),
    path("site/lms/", site.platforms, name="lti_platforms"),
    path("site/lms/<int:platform_id>/", site.platform, name="lti_platform"),
    path("courses/<int:course_id>/lms/", include(in_course)),
]
