"""Following the LMS's roster, so that reports list who has not started and drop who has left."""

import time
from datetime import datetime

from django.core.cache import cache
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.api import save_members
from peerlight.courses.writes.locks import hold_course
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.lti.calls import services, transport
from peerlight.lti.errors import ServiceError
from peerlight.lti.grades.kinds import SEND_GRADES
from peerlight.lti.messages.claims import Fields, Person
from peerlight.lti.messages.vocabulary import ROSTER_SCOPE
from peerlight.lti.models import LmsCourse
from peerlight.lti.models.platforms import MAX_ID
from peerlight.lti.rosters.people import enrol

ROSTER_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
LEFT_ALONE_SECONDS = 300


def sync_course(job: Job) -> None:
    lms_course = LmsCourse.objects.filter(pk=int(job.scope), platform__is_enabled=True).first()
    if lms_course is None:
        return
    if lms_course.roster_url:
        asked_at = timezone.now()
        try:
            _apply(lms_course, _fetch_unless_hanging(lms_course, is_asked_for=not job.may_skip), asked_at)
            lms_course.roster_error = ""
        except ServiceError as error:
            lms_course.roster_error = str(error)
            job.report(1, str(error))
        lms_course.roster_checked_at = asked_at
        lms_course.save(update_fields=["roster_checked_at", "roster_error"])
    for assignment_id in set(lms_course.placements.exclude(assignment=None).values_list("assignment", flat=True)):
        enqueue(SEND_GRADES, assignment_id)


def _fetch_unless_hanging(lms_course: LmsCourse, *, is_asked_for: bool) -> dict[str, Person]:
    """An LMS that hangs would otherwise hold up the worker for one timeout in each of its courses, every night."""
    key, started = f"peerlight-lti-hanging-{lms_course.platform.slug}", time.monotonic()
    if not is_asked_for and (reason := cache.get(key)):
        raise ServiceError(reason)
    try:
        return _fetch(lms_course)
    except ServiceError as error:
        if error.is_outage and time.monotonic() - started >= transport.TIMEOUT_SECONDS:
            cache.set(key, str(error), LEFT_ALONE_SECONDS)
        raise


def _fetch(lms_course: LmsCourse) -> dict[str, Person]:
    """The whole roster or an error, since part of one would drop everybody else."""
    people: dict[str, Person] = {}
    for page in services.pages(lms_course.platform, ROSTER_SCOPE, lms_course.roster_url, ROSTER_TYPE):
        entries = Fields(page).raw.get("members")
        if not isinstance(entries, list):
            raise ServiceError(_("The LMS's answer is not a roster."))
        listed = (Person.from_roster(Fields(entry)) for entry in entries)
        people |= {person.subject: person for person in listed if person.role and 0 < len(person.subject) <= MAX_ID}
    if not people:
        raise ServiceError(_("The LMS's roster lists nobody."))
    return people


def _apply(lms_course: LmsCourse, listed: dict[str, Person], asked_at: datetime) -> None:
    with hold_course(lms_course.pk):
        changed = []
        for known in lms_course.people.select_related("member"):
            member, person = known.member, listed.pop(known.subject, None)
            if member.is_test or (known.launched_at and known.launched_at > asked_at):
                continue
            before = (member.name, member.role, member.is_active)
            member.is_active = person is not None
            if person:
                member.name = person.name or member.name
                # A launch knows better: Moodle's roster calls a non-editing teacher a learner.
                member.role = member.role if known.launched_at else str(person.role)
            if before != (member.name, member.role, member.is_active):
                changed.append(member)
        enrol(lms_course, list(listed.values()))
        save_members(lms_course.course, changed)
