"""Who gets a briefing by mail, and when."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.mail import outbox
from peerlight.courses.models import Activity, Assignment, Member
from peerlight.courses.web.access import STAFF
from tmpi_curation.models.reports import BriefingMailing, BriefingSubscription

# After a longer outage the lecture is over, and a pile of old briefings would help nobody.
STILL_WANTED = timedelta(days=1)


def can_subscribe(member: Member) -> bool:
    """A site admin who is only visiting has no saved membership."""
    return bool(outbox.is_set_up() and member.pk and outbox.account_email(member.user))


def is_subscribed(member: Member) -> bool:
    return BriefingSubscription.objects.filter(member_id=member.pk or 0).exists()


def set_subscribed(member: Member, is_wanted: bool) -> None:
    if not is_wanted:
        BriefingSubscription.objects.filter(member_id=member.pk or 0).delete()
    elif can_subscribe(member):
        BriefingSubscription.objects.get_or_create(member=member)
    else:
        raise Refusal(_("Briefings can be mailed only if this site sends mail and your account has an address."))


def waiting_for(assignment: Assignment) -> QuerySet[Member]:
    return _waiting(
        assignment.pk, course=assignment.course_id, briefing_subscription__created_at__lte=assignment.due_at
    )


def assignments_to_mail() -> QuerySet[Assignment]:
    if not outbox.is_set_up():
        return Assignment.objects.none()
    now = timezone.now()
    has_questions = Exists(Activity.objects.filter(assignment=OuterRef("pk"), is_removed=False, question__isnull=False))
    waiting = _waiting(
        OuterRef(OuterRef("pk")), course=OuterRef("course"), briefing_subscription__created_at__lte=OuterRef("due_at")
    )
    due = Assignment.objects.filter(due_at__range=(now - STILL_WANTED, now), is_published=True, is_archived=False)
    return due.filter(has_questions, Exists(waiting))


def _waiting(assignment: Any, **conditions: object) -> QuerySet[Member]:
    sent = BriefingMailing.objects.filter(assignment=assignment, member=OuterRef("pk"))
    return Member.objects.filter(~Exists(sent), role__in=STAFF, is_active=True, **conditions)
