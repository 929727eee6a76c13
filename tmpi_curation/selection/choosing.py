"""A course's choice of policy and ranking method."""

from collections.abc import Mapping

from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_COURSE
from tmpi_curation.models import CourseRanking


def choose_ranking(course_id: int, chosen: Mapping[str, str]) -> CourseRanking:
    """Reviews follow once the refit has rebuilt the shortlists."""
    settings, _ = CourseRanking.objects.update_or_create(course_id=course_id, defaults=chosen)
    enqueue(REFIT_COURSE, course_id)
    return settings
