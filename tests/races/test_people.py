"""Erasing, removing and enrolling people while they work."""

from functools import partial

import pytest
from django.contrib.auth.models import User

from peerlight import api
from peerlight.courses.models import Attempt, Member, Role
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.jobs.running import run_job
from tests.classroom import make_user
from tests.races import acts
from tmpi_curation.kinds import REFIT_COURSE
from tmpi_curation.models import Explanation, Reliability, Review


def assert_erased(student):
    assert not Member.objects.filter(pk=student.member.pk).exists()
    assert not Attempt.objects.filter(member=student.member.pk).exists()
    assert not Explanation.objects.filter(origin=Explanation.Origin.STUDENT, author=None).exists()
    assert not Explanation.objects.filter(text=acts.TEXT).exists()


def answering(room):
    student = room.enrol()
    return student, acts.answer(student, room.right)


def voting(room):
    student = acts.reviewing(room)
    return student, acts.vote(student)


def opening(room):
    student = room.enrol()
    return student, acts.look(student)


def drawing(room):
    student = room.enrol()
    acts.answer_on_page(student, room.other)()
    return student, acts.look(student)


@pytest.mark.parametrize("doing", [answering, voting, opening, drawing])
def test_a_student_who_is_erased_at_work_leaves_nothing(race, room, doing):
    (student, act), seen = doing(room), set()
    for reply, erased in race(act, acts.erase(student)):
        assert erased.status_code == 302
        assert_erased(student)
        assert not Review.objects.filter(own__author=None).exists()
        seen.add(reply.status_code)
    assert seen == {200, 404}


def test_two_admins_erase_one_student(race, room):
    student = acts.reviewing(room)
    for replies in race(acts.erase(student, with_account=""), acts.erase(student)):
        assert sorted(reply.status_code for reply in replies) in ([302, 302], [302, 404])
        assert_erased(student)
        if replies[0].status_code == 302:
            assert not User.objects.filter(pk=student.member.user_id).exists()


def test_a_vote_for_someone_who_is_being_erased_keeps_the_voters_answer(race, room):
    student, seen = acts.reviewing(room), set()
    for voted, _ in race(acts.vote(student), acts.erase(room.author)):
        assert_erased(room.author)
        seen.add((voted.status_code, acts.attempt_of(student).final_choice_id))
    assert seen == {(200, room.right), (409, None)}


def test_the_nightly_refit_outlives_an_erasure(race, room):
    student = acts.reviewing(room)
    acts.vote(student)()
    room.work()
    job = enqueue(REFIT_COURSE, room.course.pk)
    for _ in race(partial(run_job, job.pk), acts.erase(student)):
        assert Job.objects.get(pk=job.pk).state == Job.State.DONE
        assert not Reliability.objects.exists()


def test_an_answer_against_being_removed_is_stored_exactly_when_acknowledged(race, room):
    student, seen = room.enrol(), set()
    for answered, _ in race(acts.answer(student, room.right), partial(api.unenrol, room.course, student.member.user)):
        seen.add((answered.status_code, acts.has_answered(student)))
    assert seen == {(200, True), (404, False)}


def test_two_teachers_cannot_remove_each_other(race, room):
    one, other = room.teacher, room.enrol(Role.TEACHER)
    removals = (
        acts.call(by, "patch", "api_member", whom.member.pk, is_active=False)
        for by, whom in [(one, other), (other, one)]
    )
    for replies in race(*removals):
        assert sorted(reply.status_code for reply in replies) == [200, 404]
        assert room.course.members.filter(role=Role.TEACHER, is_active=True).count() == 1


def test_two_uploads_of_a_roster_add_a_student_once(race, room):
    students = [{"name": "Ada Moss", "student_number": "41", "section": "A"}]
    for replies in race(*(acts.call(room.teacher, "post", "api_roster", students=students) for _ in range(2))):
        assert sorted(reply.json()["new"] for reply in replies) == [0, 1]
        assert (room.course.members.filter(name="Ada Moss").count(), room.course.sections.count()) == (1, 1)


def test_a_host_enrols_someone_twice_at_once(race, room):
    enrol = partial(api.enrol, room.course, make_user())
    for one, other in race(enrol, enrol):
        assert one == other
