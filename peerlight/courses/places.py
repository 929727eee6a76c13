"""Places on the roster that no account has taken yet.

An account's email is only what someone typed, so it never gives them a place. The place's personal link does, and so
does a teacher's word.
"""

from typing import Any

from django.contrib.auth import get_user_model
from django.core.mail import get_connection
from django.db import transaction
from django.db.models import ProtectedError, QuerySet
from django.utils.translation import gettext as _

from peerlight.courses import audit, mail
from peerlight.courses.adjustments import resend_grades
from peerlight.courses.errors import Refusal
from peerlight.courses.kinds import MAIL_LINKS
from peerlight.courses.models import Course, Invitation, Member
from peerlight.courses.models.courses import counted
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue


def open_links(course_id: int) -> QuerySet[Invitation]:
    links = Invitation.objects.filter(counted("member"), course=course_id, member__user=None)
    return links.select_related("member").order_by("member__name", "pk")


def claim(place: Member, user: Any) -> None:
    """For someone who has just used up the place's personal link."""
    if joined := Member.objects.filter(course=place.course_id, user=user).first():
        merge(place, joined)
    elif not Member.objects.filter(pk=place.pk, user=None).update(user=user):
        raise Refusal(_("This link has already been used."))


@transaction.atomic
def merge(place: Member, joined: Member) -> None:
    """The member who joined keeps their work, and takes on what the teacher had set for the place."""
    if joined.is_staff or not joined.is_active or joined.email or joined.student_number:
        raise Refusal(_("This link is for %(name)s, and your account has another place here.") % {"name": place.name})
    moved = place.extra_hours
    for rows, own in ((place.extensions, joined.extensions), (place.adjustments, joined.adjustments)):
        moved += rows.exclude(assignment__in=own.values("assignment")).update(member=joined)
    place.audit_entries.update(member=joined)
    audit.record(place.course_id, audit.Kind.MATCHED, member=joined, before=joined.name, after=place.name)
    joined.name, joined.email, joined.student_number = place.name, place.email, place.student_number
    joined.section_id = place.section_id or joined.section_id
    joined.extra_hours = max(joined.extra_hours, place.extra_hours)
    joined.save(update_fields=["name", "email", "student_number", "section", "extra_hours"])
    try:
        place.delete()
    except ProtectedError as error:
        raise Refusal(_("The place of %(name)s already holds work.") % {"name": place.name}) from error
    if moved:
        resend_grades(joined)


def possible_matches(course: Course) -> list[tuple[int, int]]:
    """The ids of a place and of a student who joined by the class's link, with an account under the place's email."""
    places = dict(open_links(course.pk).exclude(member__email="").order_by().values_list("member__email", "member"))
    field = get_user_model().get_email_field_name()
    if not places or not hasattr(get_user_model(), field):
        return []
    joined = course.members.filter(counted(), email="", student_number="", user__isnull=False).order_by("name", "pk")
    addresses = [((email or "").lower(), pk) for email, pk in joined.values_list(f"user__{field}", "pk")]
    return [(places[email], pk) for email, pk in addresses if email in places]


@transaction.atomic
def confirm_matches(course: Course, member_ids: set[int]) -> int:
    chosen = dict(match for match in possible_matches(course) if match[1] in member_ids)
    members = course.members.in_bulk([*chosen, *chosen.values()])
    for place_id, member_id in chosen.items():
        merge(members[place_id], members[member_id])
    return len(chosen)


def offer_place(course: Course, user: Any) -> None:
    """Mails the personal link to the roster's address, so that only that mailbox's owner can take the place."""
    if mail.is_set_up() and (email := mail.account_email(user)):
        send_links(course, open_links(course.pk).filter(member__email=email))


def send_links(course: Course, links: QuerySet[Invitation]) -> int:
    if not mail.is_set_up():
        raise Refusal(_("This site sends no email."))
    if queued := links.exclude(member__email="").update(is_to_be_mailed=True):
        enqueue(MAIL_LINKS, course.pk)
    return queued


def mail_links(job: Job) -> None:
    with get_connection() as connection:
        for link in open_links(int(job.scope)).filter(is_to_be_mailed=True).select_related("course"):
            assert link.member
            subject = _("Your place in %(course)s") % {"course": link.course}
            context = {"link": link, "url": mail.absolute(link.get_absolute_url())}
            mail.send(connection, link.member.email, subject, "peerlight/mail/personal_link.txt", context)
            Invitation.objects.filter(pk=link.pk).update(is_to_be_mailed=False)
