"""Places on the roster that no account has taken yet.

An account's email is only what someone typed, so it never gives them a place. The place's personal link does, and so
does a teacher's word.
"""

from collections.abc import Sequence

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from peerlight.courses.errors import Refusal
from peerlight.courses.grading import audit
from peerlight.courses.grading.adjustments import resend_grades
from peerlight.courses.mail import outbox
from peerlight.courses.models import Adjustment, AuditEntry, Course, Extension, Invitation, Member
from peerlight.courses.models.courses import counted
from peerlight.jobs.kinds import JobKind
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue

MAIL_LINKS = JobKind(
    "personal-links",
    gettext_lazy("Email personal links"),
    "peerlight.courses.people.personal_links.mail_links",
    works_on="peerlight_courses.Course",
)


def open_links(course_id: int) -> QuerySet[Invitation]:
    links = Invitation.objects.filter(counted("member"), course=course_id, member__user=None)
    return links.select_related("member").order_by("member__name", "pk")


def claim(place: Member, user: AbstractBaseUser) -> None:
    """For someone who has just used up the place's personal link."""
    if joined := Member.objects.filter(course=place.course_id, user=user.pk).first():
        merge([(place, joined)])
    elif not Member.objects.filter(pk=place.pk, user=None).update(user=user.pk):
        raise Refusal(_("This link has already been used."))


@transaction.atomic
def merge(pairs: Sequence[tuple[Member, Member]]) -> None:
    """Each is a place and a member who joined. They keep their work, and take on what the teacher had set for it."""
    places = Member.objects.filter(pk__in=[place.pk for place, _joined in pairs])
    if worked := places.filter(attempts__isnull=False).first():
        raise Refusal(_("The place of %(name)s already holds work.") % {"name": worked.name})
    # Most places have none, and then cost no query of their own.
    tables = (Extension.objects, Adjustment.objects, AuditEntry.objects)
    with_history = {pk for rows in tables for pk in rows.filter(member__in=places).values_list("member", flat=True)}
    entries, regraded = [], []
    for place, joined in pairs:
        if joined.is_staff or not joined.is_active or joined.email or joined.student_number:
            problem = _("This link is for %(name)s, and your account has another place here.")
            raise Refusal(problem % {"name": place.name})
        if place.pk in with_history or place.extra_hours:
            move_history(place, joined)
            place.merged_places.update(merged_into=joined)
            regraded.append(joined)
        entries.append(
            audit.entry(place.course_id, audit.Kind.MATCHED, member=joined, before=joined.name, after=place.name)
        )
        joined.name, joined.email, joined.student_number = place.name, place.email, place.student_number
        joined.section_id = place.section_id or joined.section_id
        joined.extra_hours = max(joined.extra_hours, place.extra_hours)
    AuditEntry.objects.bulk_create(entries)
    save_all([joined for _place, joined in pairs], "name", "email", "student_number", "section", "extra_hours")
    places.delete()
    for joined in regraded:
        resend_grades(joined)


def save_all(members: Sequence[Member], *fields: str) -> None:
    """An upsert, since `bulk_update` takes many times as long."""
    Member.objects.bulk_create(members, 500, update_conflicts=True, unique_fields=["pk"], update_fields=fields)


def move_history(place: Member, joined: Member) -> None:
    """Entries about an account stay with that account's member."""
    for name in ("extensions", "adjustments", "reminders"):
        getattr(place, name).exclude(assignment__in=getattr(joined, name).values("assignment")).update(member=joined)
    place.audit_entries.exclude(kind__in=[audit.Kind.PASSWORD_LINK, audit.Kind.EMAIL]).update(member=joined)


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
    merge([(members[place_id], members[member_id]) for place_id, member_id in chosen.items()])
    return len(chosen)


def offer_place(course: Course, user: AbstractBaseUser) -> None:
    """Mails the personal link to the roster's address, so that only that mailbox's owner can take the place."""
    if outbox.is_set_up() and (email := outbox.account_email(user)):
        send_links(course, open_links(course.pk).filter(member__email=email))


def send_links(course: Course, links: QuerySet[Invitation]) -> int:
    if not outbox.is_set_up():
        raise Refusal(_("This site sends no email."))
    if queued := links.exclude(member__email="").update(is_to_be_mailed=True):
        enqueue(MAIL_LINKS, course.pk)
    return queued


def mail_links(job: Job) -> None:
    for link in open_links(int(job.scope)).filter(is_to_be_mailed=True).select_related("course", "member"):
        assert link.member
        subject = _("Your place in %(course)s") % {"course": link.course}
        context = {"link": link, "url": outbox.absolute(link.get_absolute_url())}
        with transaction.atomic():
            if Invitation.objects.filter(pk=link.pk).update(is_to_be_mailed=False):
                outbox.send(
                    link.member.email, subject, "peerlight/mail/personal_link.txt", context, recipient=link.member
                )
