from functools import partial

from django.test import Client
from django.urls import reverse

from highlights.models import Highlight, Reading
from peerlight.courses.models import Course, Member
from peerlight.courses.writes.locks import hold_course, share_course
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.lti.models import LmsCourse
from tests.highlights.lesson import ICE, TEXT, Lesson
from tests.peerlight.lti.lms import Lms
from tests.peerlight.lti.school import School
from tests.races import acts
from tmpi_curation.kinds import REFIT_COURSE, REFIT_QUESTION


def test_jobs_that_are_asked_for_in_opposite_orders_do_not_deadlock(race):
    def queue(course_id, *kinds):
        with hold_course(course_id):
            for kind in kinds:
                enqueue(kind, 1)

    for _ in race(partial(queue, 1, REFIT_COURSE, REFIT_QUESTION), partial(queue, 2, REFIT_QUESTION, REFIT_COURSE)):
        assert Job.objects.count() == 2


def test_students_and_other_courses_do_not_wait_for_a_student(race, room):
    student, elsewhere = room.enrol(), Course.objects.create(title="Optics")
    runner = race.runners[0]

    def hold_elsewhere():
        with hold_course(elsewhere.pk):
            return "held"

    with share_course(room.course.pk, f"member {room.author.member.pk}"):
        runner.start(partial(student.answer, room.right, acts.TEXT))
        assert runner.future.result(60).status_code == 200
        runner.start(hold_elsewhere)
        assert runner.future.result(60) == "held"


def test_a_highlight_against_a_revision_lands_on_its_words(race, room):
    lesson, student = Lesson(room), room.enrol()
    key = "00000000-0000-4000-8000-000000000001"
    mark = acts.call(student, "put", "api_highlight", lesson.reading.pk, key, **lesson.place(ICE))
    revise = acts.call(room.teacher, "put", "api_reading", lesson.reading.pk, title="Nature", text=f"Read on. {TEXT}")
    for marked, revised in race(mark, revise):
        assert (marked.status_code, revised.status_code) == (200, 200)
        highlight = Highlight.objects.get()
        assert Reading.objects.get().text.content[highlight.start : highlight.end] == ICE


def test_two_first_launches_make_one_course_and_one_member(race):
    lms = Lms()
    try:
        school, clients = School(lms), (Client(), Client())
        launches = [
            partial(
                client.post, reverse("peerlight:lti_launch"), school.signed(client, custom={"peerlight_link": "course"})
            )
            for client in clients
        ]
        cookies = [client.cookies.output(attrs=[], header="", sep=";") for client in clients]
        for replies in race(
            *(partial(launch, HTTP_COOKIE=cookie) for launch, cookie in zip(launches, cookies, strict=True))
        ):
            assert [reply.status_code for reply in replies] == [302, 302]
            assert (LmsCourse.objects.count(), Course.objects.count(), Member.objects.count()) == (1, 1, 1)
    finally:
        lms.stop()
