import uuid
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from highlights.models import Highlight, Reading
from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.grading import adjustments
from peerlight.courses.models import Assignment, Attempt, AuditEntry, Member
from peerlight.courses.privacy.personal import erase_member
from settings.accounts.passwords import may_reset
from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS, Classroom, Person
from tests.peerlight.courses.people.test_class_lists import LIST, joined_by_class_link, preview, upload
from tests.peerlight.courses.term import finish, grade_of, update
from tmpi_curation.models import Explanation


def ask(room, member, other, **more):
    return room.teacher.api("post", "api_merge_member", member.pk, other=other.pk, **more)


def merge(room, member, other):
    done = ask(room, member, other, basis=ask(room, member, other).json()["basis"])
    assert done.status_code == 200, done.text
    return done.json()


@pytest.fixture
def twice(classroom):
    """Wrong from the second account, and afterwards right from the first."""
    first, second = classroom.enrol(name="Ana Silva"), classroom.enrol(name="ana s")
    for account, choice, text in ((second, classroom.wrong, WRONG_TEXTS[0]), (first, classroom.right, RIGHT_TEXTS[0])):
        account.answer(choice, text, shared=False)
        account.act("finish")
    return first, second


def test_the_preview_changes_nothing_and_the_merge_does_what_it_showed(classroom, twice):
    first, second = twice
    later = Assignment.objects.create(course=classroom.course, title="Week 2")
    finish(second, classroom.right, activity=add_questions(later, [classroom.question], "peer")[0])
    page = classroom.teacher.post("merge_member", first.member.pk, other=second.member.pk)
    shown = page.context["merge"]
    assert [row[1:] for row in shown.grades] == [(100, 50, 50), (None, 100, 100), (100, 75, 75)]
    assertContains(page, "Answered from both places")
    assert (grade_of(first).percent, second.get("course").status_code) == (100, 200)
    assert not AuditEntry.objects.filter(kind="merged").exists()

    classroom.teacher.post("merge_member", first.member.pk, other=second.member.pk, basis=shown.basis)
    assert (grade_of(first).percent, first.member.attempts.count(), second.get("course").status_code) == (50, 2, 404)
    assert (first.explanation.text, second.explanation.text) == (WRONG_TEXTS[0], RIGHT_TEXTS[0])
    changes = AuditEntry.objects.filter(kind="merged", actor=classroom.teacher.member, member=first.member)
    assert list(changes.exclude(assignment=None).order_by("pk").values_list("assignment", "before", "after")) == [
        (classroom.assignment.pk, 100, 50),
        (later.pk, None, 100),
    ]
    assertContains(classroom.teacher.get("audit_trail"), "from 100% to 50%")
    assertContains(second.get("download_my_data"), RIGHT_TEXTS[0])
    assertContains(second.client.post(classroom.course.invitations.get().get_absolute_url(), follow=True), "merged")
    assertNotContains(classroom.teacher.get("gradebook"), "ana s")
    classroom.work()


def test_a_grade_that_moved_since_the_preview_stops_the_merge(classroom, twice):
    first, second = (each.member for each in twice)
    basis = ask(classroom, first, second).json()["basis"]
    adjustments.adjust(classroom.assignment, second, 80, "Appeal")
    assert ask(classroom, first, second, basis=basis).status_code == 409
    assert Member.objects.get(pk=second.pk).is_active and grade_of(twice[0]).percent == 100
    adjustments.adjust(classroom.assignment, first, None, "Ill")
    assert "different grades by hand" in ask(classroom, first, second).json()["detail"]


def test_more_time_from_either_place_is_kept(classroom):
    first, second, now = classroom.enrol().member, classroom.enrol().member, timezone.now()
    update(classroom, due_at=now)
    adjustments.extend(classroom.assignment, first, now + timedelta(days=1))
    adjustments.extend(classroom.assignment, second, now + timedelta(days=2))
    adjustments.accommodate(second, 5)
    merge(classroom, first, second)
    first.refresh_from_db()
    assert (first.extensions.get().due_at, first.extra_hours) == (now + timedelta(days=2), 5)


def test_a_place_listed_twice_loses_its_link_and_stays_merged_through_uploads(classroom):
    both = "Name,Email,Student ID\nAna,old@example.org,7\nAna,new@example.org,\n"
    upload(classroom, both)
    place, joined = Member.objects.get(email="old@example.org"), Member.objects.get(email="new@example.org")
    link = place.personal_link.get_absolute_url()
    classroom.teacher.post("matches", member=joined_by_class_link(classroom, "new@example.org").member.pk)
    joined = Member.objects.get(email="new@example.org")
    assert merge(classroom, place, joined)["kept"] == joined.pk
    assert Client().get(link).status_code == 404
    for text in (both, "Name,Email\nAna,old@example.org\n"):
        assertContains(upload(classroom, text, remove_missing="on"), "Added: 0. Updated: 0. Removed: 0.")
    assert Member.objects.get(role="student", is_active=True, student_number="7") == joined


def test_a_merge_gives_a_teacher_no_way_into_an_account(classroom):
    victim, puppet, elsewhere = classroom.enrol().member, classroom.enrol(), Classroom()
    victim.user.set_password("a long password")
    victim.user.save()
    Member.objects.create(course=elsewhere.course, user=victim.user, name="Victim")
    reading = Reading.objects.create(course=classroom.course, title="Forces", sentences=[])
    Highlight.objects.create(member=victim, reading=reading, key=uuid.uuid4(), start=0, end=4, note="Private")
    merge(classroom, puppet.member, victim)
    assert not any(may_reset(room.teacher.member.user, victim.user) for room in (classroom, elsewhere))
    assert [each.note for each in puppet.member.highlights.all()] == [""]
    assertContains(Person(classroom, victim).get("download_my_data"), "Private")


@pytest.mark.parametrize(
    "difference", [{"student_number": "8"}, {"role": "assistant"}, {"has_taught": True}, {"user": None}], ids=str
)
def test_some_places_are_never_merged(classroom, difference):
    first, second = classroom.enrol().member, classroom.enrol().member
    Member.objects.filter(pk=first.pk).update(student_number="7")
    Member.objects.filter(pk=second.pk).update(**difference)
    assert (ask(classroom, first, second).status_code, ask(classroom, first, first).status_code) == (409, 409)


def test_a_consent_needs_both_places_and_either_account_can_withdraw_it(classroom, twice):
    first, second = twice

    def consents():
        return Member.objects.values_list("allows_reuse", "allows_research").get(pk=first.member.pk)

    first.post("my_data", allows_reuse="on", allows_research="on")
    second.post("my_data", allows_research="on")
    merge(classroom, first.member, second.member)
    assert consents() == (False, True)
    second.post("my_data", allows_reuse="on")
    assert consents() == (False, False)


def test_erasure_takes_both_places(classroom, twice):
    merge(classroom, *(each.member for each in twice))
    erase_member(twice[0].member)
    assert not (Member.objects.filter(role="student") or Attempt.objects.all() or Explanation.objects.exclude(text=""))


def test_a_place_that_is_let_back_in_is_its_own_again(classroom, twice):
    merge(classroom, *(each.member for each in twice))
    classroom.teacher.post("change_member", twice[1].member.pk, action="restore")
    erase_member(twice[0].member)
    assert twice[1].explanation.text == RIGHT_TEXTS[0]


@pytest.mark.parametrize(
    "row", ["Élève Un,one.example.org,007,A", "Élève Un,one@example.og,007,A", "Élève Un,one@example.org,7.1E+11,A"]
)
def test_a_student_whose_row_has_a_slip_is_still_listed(classroom, row):
    upload(classroom)
    later = LIST.replace("Élève Un,one@example.org,007,A", row)
    assertNotContains(preview(classroom, later), "No longer listed")
    upload(classroom, later, remove_missing="on")
    cells = dict(zip(("name", "email", "student_number", "section"), row.split(","), strict=True))
    result = classroom.teacher.api("post", "api_roster", students=[cells], preview=True).json()
    assert (result["new"], result["missing"]) == (0, [Member.objects.get(student_number="008").pk])
    assert Member.objects.filter(role="student", is_active=True).count() == 2
