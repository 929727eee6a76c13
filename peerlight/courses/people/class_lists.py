"""Bringing a course's members in line with a class list. Uploading the same list again changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.events import members_changed
from peerlight.courses.mail import outbox
from peerlight.courses.models import Course, Invitation, Member, Role, Section
from peerlight.courses.models.courses import counted
from peerlight.courses.people import personal_links
from peerlight.courses.people.class_list_files import Entry, Skipped

BATCH = 500


@dataclass
class Plan:
    new: list[Entry] = field(default_factory=list)
    # Those who had left come back, and so are among these.
    changed: list[tuple[Member, Entry]] = field(default_factory=list)
    unchanged: int = 0
    # Rows that name a teacher or an assistant, who are left as they are.
    staff: list[Entry] = field(default_factory=list)
    # From earlier lists, and not on this one. Those who only joined by link are never among them.
    missing: list[Member] = field(default_factory=list)

    @property
    def changed_entries(self) -> list[Entry]:
        return [entry for _member, entry in self.changed]


def plan_class_list(course: Course, entries: list[Entry], skipped: Sequence[Skipped]) -> Plan:
    everyone = course.members.select_related("section").order_by("name", "pk").in_bulk()
    members = [member for member in everyone.values() if not member.merged_into_id]
    by_email = {member.email: member for member in members if member.email}
    # A student whose places were merged can still be listed under both emails.
    by_other_email = {each.email: everyone[each.merged_into_id] for each in everyone.values() if each.merged_into_id}
    by_other_email = {email: member for email, member in by_other_email.items() if email and email not in by_email}
    # IDs from D2L were once stored with the mark that it puts before them.
    by_number = {
        member.student_number.removeprefix("#").casefold(): member for member in members if member.student_number
    }
    staff = course.members.exclude(role=Role.STUDENT).select_related("user")
    staff_emails = {outbox.account_email(member.user) for member in staff} - {""}
    plan, listed = Plan(), set[Member]()

    def named_by(row: Entry | Skipped) -> set[Member]:
        found = by_email.get(row.email) or by_other_email.get(row.email), by_number.get(row.student_number.casefold())
        return {member for member in found if member}

    for entry in sorted(entries, key=lambda entry: entry.email in by_other_email):
        found = named_by(entry)
        if entry.email in by_other_email:
            if found <= listed:
                plan.unchanged += 1
                continue
            entry = entry._replace(email="")
        if len(found) > 1 or found & listed:
            problem = _("The email and the student ID of %(name)s belong to different people in this course.")
            raise Refusal(problem % {"name": entry.name})
        listed |= found
        member = found.pop() if found else None
        if member.is_staff if member else entry.email in staff_emails:
            plan.staff.append(entry)
        elif member is None:
            plan.new.append(entry)
        elif _differs(member, entry):
            plan.changed.append((member, entry))
        else:
            plan.unchanged += 1
    listed.update(*map(named_by, skipped))
    earlier = (member for member in members if member.email or member.student_number)
    plan.missing = [member for member in earlier if member.is_active and not member.is_staff and member not in listed]
    return plan


def _differs(member: Member, entry: Entry) -> bool:
    """An empty cell erases nothing."""
    held = (member.name, member.email, member.student_number, member.section.name.casefold() if member.section else "")
    given = entry._replace(section=entry.section.casefold())
    return not member.is_active or any(new and new != old for new, old in zip(given, held, strict=True))


@transaction.atomic
def apply_class_list(
    course: Course, entries: list[Entry], skipped: Sequence[Skipped], *, remove_missing: bool, send_links: bool
) -> Plan:
    plan = plan_class_list(course, entries, skipped)
    sections = _sections_for(course, [*plan.new, *plan.changed_entries])
    added = Member.objects.bulk_create([_fill(Member(course_id=course.pk), e, sections) for e in plan.new], BATCH)
    has_returns = any(not member.is_active for member, _entry in plan.changed)
    relinked = _withdraw_links(
        [member for member, entry in plan.changed if entry.email not in ("", member.email)], course
    )
    changed = [_fill(member, entry, sections) for member, entry in plan.changed]
    personal_links.save_all(changed, "name", "email", "student_number", "section", "is_active")
    links = [Invitation(course_id=course.pk, role=Role.STUDENT, member_id=member.pk) for member in (*added, *relinked)]
    Invitation.objects.bulk_create(links, BATCH)
    if send_links and links:
        personal_links.send_links(
            course, personal_links.open_links(course.pk).filter(pk__gte=min(link.pk for link in links))
        )
    removed = [member.pk for member in plan.missing] if remove_missing else []
    course.members.filter(counted(), pk__in=removed).update(is_active=False)
    if removed or has_returns:
        members_changed.send(course)
    return plan


def _withdraw_links(readdressed: list[Member], course: Course) -> list[Member]:
    """A link that went to a mistaken address must stop working. Returns those who now need another."""
    links = course.invitations.filter(member__in=readdressed)
    holders = set(links.values_list("member", flat=True))
    links.delete()
    return [member for member in readdressed if member.pk in holders]


def _sections_for(course: Course, entries: list[Entry]) -> dict[str, Section]:
    sections = {section.name.casefold(): section for section in course.sections.all()}
    for entry in entries:
        if entry.section and entry.section.casefold() not in sections:
            sections[entry.section.casefold()] = Section(course=course, name=entry.section)
    Section.objects.bulk_create([section for section in sections.values() if not section.pk], BATCH)
    return sections


def _fill(member: Member, entry: Entry, sections: dict[str, Section]) -> Member:
    member.name, member.is_active = entry.name, True
    member.email, member.student_number = entry.email or member.email, entry.student_number or member.student_number
    if entry.section:
        member.section_id = sections[entry.section.casefold()].pk
    return member
