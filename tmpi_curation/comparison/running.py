"""Starting and stopping. A comparison's policies never change, and one that has stopped does not start again."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.grading import audit
from peerlight.courses.models import Course
from peerlight.courses.models.courses import new_token
from peerlight.jobs.queueing import enqueue
from tmpi_curation.comparison.wording import title_of
from tmpi_curation.kinds import REFIT_COURSE
from tmpi_curation.models import Comparison


@transaction.atomic
def start_comparison(course: Course, first_policy: str, second_policy: str) -> Comparison:
    if first_policy == second_policy:
        raise Refusal(_("Choose two different ways to compare."))
    if Comparison.running_in(course.pk):
        raise Refusal(_("A comparison is running already. Stop it before you start another."))
    comparison = course.comparisons.create(first_policy=first_policy, second_policy=second_policy, seed=new_token())
    _follow(comparison, audit.Kind.STUDY_STARTED)
    return comparison


@transaction.atomic
def stop_comparison(comparison: Comparison) -> None:
    """Reviews that were drawn keep their arms, and their votes still count."""
    if not comparison.stopped_at:
        comparison.stopped_at = timezone.now()
        comparison.save(update_fields=["stopped_at"])
        _follow(comparison, audit.Kind.STUDY_STOPPED)


def _follow(comparison: Comparison, change: str) -> None:
    Course.objects.filter(pk=comparison.course_id).update(runs_study=not comparison.stopped_at)
    audit.record(comparison.course_id, change, subject=title_of(comparison))
    enqueue(REFIT_COURSE, comparison.course_id)
