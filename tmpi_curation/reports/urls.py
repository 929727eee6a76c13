from django.urls import include, path

from tmpi_curation.reports.briefing import urls as briefing
from tmpi_curation.reports.course import urls as course
from tmpi_curation.reports.question import urls as question
from tmpi_curation.reports.validity import urls as validity

in_course = [path("reports/", include(briefing.pages + question.pages + course.pages + validity.pages))]
in_course_api = [path("reports/", include(briefing.api + question.api + course.api))]
